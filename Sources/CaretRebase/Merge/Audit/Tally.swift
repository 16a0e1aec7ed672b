/// Two tokens in a row.
struct Pair: Hashable {
  var first: UInt32
  var second: UInt32

  init(_ first: UInt32, _ second: UInt32) { (self.first, self.second) = (first, second) }
}

/// Counts what the four texts have at a place, and holds the result to two laws:
///
/// - **How often.** It has each token as often as both sides' edits together make it. A token that both added, or both
///   removed, may count once.
/// - **Where.** Each edit stands beside the old word that it stood beside in its own text, unless the other side parted
///   that word from its neighbour. Where the other side moved text, only a word with no blank between counts.
struct Tally {
  enum Entry: Hashable {
    case token(UInt32)
    /// A new case or normalization is cosmetic, but the old one must not come back.
    case spelling(UInt32)
    /// The replacement's are cosmetic. Typed ones are not.
    case decoration(UInt32)
    case neighbours(Pair)

    func hash(into hasher: inout Hasher) {
      switch self {
      case .token(let id), .decoration(let id): hasher.combine(id)
      case .spelling(let id): hasher.combine(~id)
      case .neighbours(let pair): hasher.combine(pair.first &* 31 &+ pair.second)
      }
    }
  }

  private struct Count {
    var all = Four.zero
    /// By each side.
    var added = Four.zero
    var removed = Four.zero

    /// For neighbours: on each side, whether the first and the second are words of the base.
    var isOld = Four { _ in (first: false, second: false) }
    /// For neighbours: whether no blank stands between them.
    var isTight = false

    func byBoth(_ gross: Four<Int>, sign: Int) -> Int {
      Version.sides.map { max(gross[$0.own], sign * (all[$0.own] - all.base)) }.min() ?? 0
    }
  }

  /// Stands for a word at either end of the text.
  private static let edge: UInt32 = 0

  private var counts: [Entry: Count] = [:]
  /// Whether each side moved any of this text.
  private var hasMoves = Four { _ in false }

  init() {}

  /// - Parameter edges: whether the readings start the texts, and whether they end them.
  init(
    _ readings: Four<Reading>, shifts: (live: Shifts, incoming: Shifts), edges: (start: Bool, end: Bool),
    hasMoves: Four<Bool>
  ) {
    self.hasMoves = hasMoves
    counts.reserveCapacity(2 * readings.live.tokens.count)
    let typed = readings.base.survivors(in: readings.live, by: shifts.live)
    let replaced = readings.base.survivors(in: readings.incoming, by: shifts.incoming)
    for version in Version.allCases {
      let isOld = version == .live ? typed.later : version == .incoming ? replaced.later : nil
      var previous = edges.start ? (id: Self.edge, isOld: true) : nil
      var isTight = false
      func follow(with word: (id: UInt32, isOld: Bool)) {
        defer { (previous, isTight) = (word, true) }
        guard let previous else { return }
        update(.neighbours(Pair(previous.id, word.id))) {
          $0.all[version] += 1
          $0.isTight = $0.isTight || isTight
          $0.isOld[version] = (previous.isOld, word.isOld)
        }
      }
      for (index, token) in readings[version].tokens.enumerated() {
        let count = { (count: inout Count) in
          count.all[version] += 1
          if isOld?[index] == false { count.added[version] += 1 }
          if version == .base && !typed.own[index] { count.removed.live += 1 }
          if version == .base && !replaced.own[index] { count.removed.incoming += 1 }
        }
        update(token.kind == .decoration ? .decoration(token.id) : .token(token.id), count)
        isTight = isTight && token.isAttached
        guard token.kind == .word else { continue }
        update(.spelling(token.spelling), count)
        follow(with: (token.id, isOld?[index] ?? true))
      }
      isTight = false
      if edges.end { follow(with: (Self.edge, true)) }
    }
  }

  mutating func add(_ other: Tally) {
    counts.merge(other.counts) { a, b in
      Count(
        all: a.all + b.all, added: a.added + b.added, removed: a.removed + b.removed,
        isOld: Four { a.all[$0] > 0 ? a.isOld[$0] : b.isOld[$0] }, isTight: a.isTight || b.isTight)
    }
    hasMoves = Four { hasMoves[$0] || other.hasMoves[$0] }
  }

  /// The entries that break a law.
  func amiss() -> Set<Entry> {
    var parted: (after: [Version: Set<UInt32>], before: [Version: Set<UInt32>]) = ([:], [:])
    for case (.neighbours(let pair), let count) in counts {
      for (side, _) in Version.sides {
        let isLost = count.all[side] < count.all.base
        if isLost || (count.all.result > 0 && isGained(pair.second, by: side)) {
          parted.after[side, default: []].insert(pair.first)
        }
        if isLost || (count.all.result > 0 && isGained(pair.first, by: side)) {
          parted.before[side, default: []].insert(pair.second)
        }
      }
    }
    let broken = counts.filter { entry, count in
      let all = count.all
      let isTooOften = all.surplus > 0 && all.surplus > count.byBoth(count.removed, sign: -1)
      switch entry {
      case .token:
        return isTooOften || (all.surplus < 0 && -all.surplus > count.byBoth(count.added, sign: 1))
      case .spelling:
        // A word that stands once before and after was not removed by the replacement, whatever the diff made of it.
        let isRevived = all.base == 1 && all.incoming == 1 && all.live == 0 && all.result > 0
        return isRevived || (isTooOften && all.base > 0)
      case .decoration: return all.live != all.base && all.incoming == all.base && all.result == all.base
      case .neighbours(let pair):
        return Version.sides.contains { own, other in
          guard all.result < all[own] - all.base, count.isTight || !hasMoves[other] else { return false }
          // A word that only moved is old too.
          let isOld = (
            first: count.isOld[own].first || !isGained(pair.first, by: own),
            second: count.isOld[own].second || !isGained(pair.second, by: own)
          )
          return (isOld.first || isOld.second)
            && !(isOld.first && parted.after[other, default: []].contains(pair.first))
            && !(isOld.second && parted.before[other, default: []].contains(pair.second))
        }
      }
    }
    return Set(broken.keys)
  }

  /// Whether two words stand side by side on neither side.
  func isSeam(_ pair: Pair) -> Bool { counts[.neighbours(pair)].map { $0.all.live + $0.all.incoming == 0 } ?? true }

  func wasAddedByBoth(_ word: UInt32) -> Bool { counts[.token(word)].map { $0.byBoth($0.added, sign: 1) > 0 } ?? false }

  private func isGained(_ word: UInt32, by side: Version) -> Bool {
    counts[.token(word)].map { $0.all[side] > $0.all.base } ?? false
  }

  private mutating func update(_ entry: Entry, _ change: (inout Count) -> Void) {
    change(&counts[entry, default: Count()])
  }
}
