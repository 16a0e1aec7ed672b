import CaretText

/// Decides a merge by the rules, and again with more conflicts for as long as the audit finds fault with it.
struct Plan {
  /// The patches that merge a region; nil for a conflict.
  typealias Rules = (Versions, Region) -> [Patch]?

  /// Lines of one text whose changes are to be conflicts.
  struct Dispute {
    var version: Version
    var lines: Range<Int>
    /// Whether to spare the regions in which nothing was typed.
    var isOfTypingOnly = false
  }

  /// After this many revisions no move is followed, and after twice as many all changes are one conflict.
  private static let mostRevisions = 5
  /// Where more conflicts at a fault do not mend it, the next revision reaches this many times as far.
  private static let growth = 4

  private let versions: Versions
  private let rules: Rules
  private var disputes: [Dispute]
  /// The moves that count as a deletion here and new lines there.
  private var refused = Set<Int>()
  /// The whole text first.
  private var parts: [Decisions] = []
  private var revisions = 0
  /// How many lines around a fault are disputed with it.
  private var reach = 0

  private var moves: [Move] { versions.alignment(.incoming).moves }

  init(_ versions: Versions, rules: @escaping Rules, disputing disputes: [Dispute]) {
    self.versions = versions
    self.rules = rules
    self.disputes = disputes
    decide()
  }

  /// Ascending in the replacement, and disjoint.
  mutating func patches() -> [Patch] {
    while revisions <= 2 * Self.mostRevisions {
      var spoiled = Set<Int>()
      let own = parts.map { $0.patches(spoiling: &spoiled) }
      let conflicts = own[0].filter(\.isConflict)
      for move in parts.compactMap(\.move) {
        let first = conflicts.partitionPoint { $0.incoming.upperBound > moves[move].side.lowerBound }
        if first < conflicts.count && conflicts[first].incoming.cuts(moves[move].side) { spoiled.insert(move) }
      }
      let all = own.joined().sorted {
        ($0.incoming.lowerBound, $0.incoming.upperBound) < ($1.incoming.lowerBound, $1.incoming.upperBound)
      }
      let crossing = zip(all, all.dropFirst()).filter { $0.incoming.upperBound > $1.incoming.lowerBound }
      if spoiled.isEmpty && crossing.isEmpty { return all }
      if spoiled.isEmpty {
        revise(disputing: crossing.map { Dispute(version: .base, lines: $1.base) })
      } else {
        revisions += 1
        refused.formUnion(revisions < Self.mostRevisions ? spoiled : Set(moves.indices))
        decide()
      }
    }
    let all = Region(base: versions.base.all, live: versions.live.all, incoming: versions.incoming.all)
    let region =
      parts[0].regions.isEmpty ? all : parts[0].regions[0].joined(with: parts[0].regions[parts[0].regions.count - 1])
    return [Patch(incoming: region.incoming, base: region.base, content: .conflict(live: region.live))]
  }

  /// Makes conflicts at the faults. Returns false if there are none, or if all is one conflict already.
  ///
  /// - Parameter narrowly: whether to try the typing at a fault alone first.
  mutating func revise(for faults: [Audit.Fault], narrowly: Bool) -> Bool {
    guard !faults.isEmpty, revisions <= 2 * Self.mostRevisions else { return false }
    revise(
      disputing: faults.map { fault in
        let text = fault.version == .base ? versions.base : versions[fault.version == .live ? .live : .incoming]
        let last = max(fault.range.lowerBound, fault.range.upperBound - 1)
        return Dispute(version: fault.version, lines: text.line(at: fault.range.lowerBound)..<text.line(at: last) + 1)
      }, narrowly: narrowly)
    return true
  }

  /// Takes the smallest step that changes anything: the typing there, then all that changed there, then more around it.
  private mutating func revise(disputing new: [Dispute], narrowly: Bool = true) {
    revisions += 1
    if revisions == Self.mostRevisions && !moves.isEmpty {
      refused = Set(moves.indices)
      decide()
    }
    let isAnyTyped = { [self] (dispute: Dispute) in !open(at: dispute).isEmpty }
    var added = new.map { dispute in
      var narrow = dispute
      narrow.isOfTypingOnly = narrowly
      return isAnyTyped(narrow) ? narrow : dispute
    }
    while added.allSatisfy({ open(at: $0).isEmpty }) && reach < versions.base.count + versions.incoming.count {
      reach = (reach + 1) * Self.growth
      added = new.map { Dispute(version: $0.version, lines: $0.lines.lowerBound - reach..<$0.lines.upperBound + reach) }
    }
    disputes += added
    force(added)
  }

  private mutating func decide() {
    parts = Outline(versions, refusing: refused).parts.map { Decisions($0, versions, rules: rules) }
    force(disputes)
  }

  private mutating func force(_ disputes: [Dispute]) {
    for (part, region) in disputes.flatMap(open) { parts[part].dispute(region) }
  }

  /// The regions that a dispute would make conflicts of. Typing that a move carries is disputed where it went.
  private func open(at dispute: Dispute) -> [(part: Int, region: Int)] {
    parts.indices.flatMap { part in
      parts[part].regions(at: dispute.lines, of: dispute.version).filter { index in
        let region = parts[part].regions[index]
        return !parts[part].disputed.contains(index)
          && (!dispute.isOfTypingOnly || (region.typed != .none && region.carrier == nil))
      }.map { (part, $0) }
    }
  }
}
