import CaretRebase

/// A document's hunks, as a value.
package struct Review: Sendable {
  package static let hunkLimit = 1000
  /// More edits than this come from a diff, and are narrow already.
  private static let mostNarrowed = 10_000
  /// So many hunks are kept in `earlier`, with a list counting as 16 at least.
  private static let mostRemembered = 4096

  /// In the order of the text. Only a conflict overlaps another.
  package internal(set) var hunks: [Hunk] = [] { didSet { earlier = [] } }
  /// Rises when hunks begin or end, but not when they merely follow their text.
  package private(set) var generation = 0
  private(set) var nextID = 1
  /// The hunks before each of the last edits that touched one, for as long as nothing but editing has changed them.
  private var earlier: [(text: Rope, hunks: [Hunk])] = []

  /// The hunks after a client's edit. If that leads back to an earlier text, as an undo does, they are as they were then.
  func following(edit change: TextChange) -> Review {
    if let index = earlier.lastIndex(where: { $0.text == change.after }) {
      var result = self
      result.replaceAll(with: earlier[index].hunks)
      result.earlier = Array(earlier[..<index])
      return result
    }
    guard !hunks.isEmpty else { return self }
    let edited = change.edits.map(\.range)
    var result = following(change)
    result.earlier = hunks.contains { edited.touch($0.span) } ? remembering(change.before) : earlier
    return result
  }

  /// `rest`, which is what remains once some hunks of `text` are taken back, with the way back to this.
  func leaving(_ rest: Review, of text: Rope) -> Review {
    var result = rest
    result.earlier = remembering(text)
    return result
  }

  private func remembering(_ text: Rope) -> [(text: Rope, hunks: [Hunk])] {
    earlier.suffix(Self.mostRemembered / max(hunks.count, 16)) + [(text, hunks)]
  }

  /// The hunks after a change that makes none of its own.
  func following(_ change: TextChange) -> Review {
    guard !hunks.isEmpty else { return self }
    var result = self
    var edits = change.edits
    if edits.count <= Self.mostNarrowed {
      edits = edits.narrowed(in: change.before) { $0.range.count > 1 && $0.text.count > 1 }
    }
    result.hunks = Self.following(hunks, through: change, by: edits)
    if result.hunks.count != hunks.count { result.generation += 1 }
    result.restoreOrder()
    return result
  }

  static func following(_ hunks: [Hunk], through change: TextChange, by edits: EditList) -> [Hunk] {
    let only = edits.count == 1 ? edits.first : nil
    var next = 0
    var shift = 0
    return hunks.compactMap { hunk in
      if hunk.erasure != nil, let returned = only.flatMap({ hunk.returning(with: $0, in: change.after) }) {
        return returned
      }
      if change.map.hasMoves, let moved = hunk.moved(by: change) { return moved.withoutEqualPieces(in: change.after) }
      while next < edits.count, case let edit = edits[next], edit.range.upperBound < hunk.start {
        shift += edit.text.count - edit.range.count
        next += 1
      }
      let end = hunk.span.upperBound
      let touching = edits[next...].prefix { $0.range.lowerBound <= end }
      guard touching.isEmpty else { return hunk.following(touching, shift: shift, in: change) }
      var shifted = hunk
      shifted.start += shift
      return shifted
    }
  }

  /// Puts `hunks` in the place of all. Those with no id get one.
  mutating func replaceAll(with hunks: [Hunk]) {
    self.hunks = hunks
    generation += 1
    restoreOrder()
    for index in self.hunks.indices where self.hunks[index].id == 0 {
      self.hunks[index].id = nextID
      nextID += 1
    }
    if hunks.count > Self.hunkLimit { joinNearest(hunks.count - Self.hunkLimit) }
  }

  /// Joins that many hunks to the one before, those with the least text between first. Conflicts join only conflicts.
  private mutating func joinNearest(_ count: Int) {
    var joins: [(gap: Int, index: Int, previous: Int)] = []
    var last: [Bool: Int] = [:]
    for (index, hunk) in hunks.enumerated() {
      guard let previous = last.updateValue(index, forKey: hunk.kind == .conflict),
        case let gap = hunk.start - hunks[previous].span.upperBound, gap >= 0, hunk.untyped == nil,
        hunks[previous].untyped == nil
      else { continue }
      joins.append((gap, index, previous))
    }
    var pieces: [Int: [Edit]] = [:]
    var firsts: [Int: Int] = [:]
    for (_, index, previous) in joins.sorted(by: <).prefix(count).sorted(by: { $0.index < $1.index }) {
      let first = firsts[previous] ?? previous
      firsts[index] = first
      pieces[first, default: hunks[first].pieces] += hunks[index].pieces
      if hunks[index].kind == .undone { hunks[first].kind = .undone }
      (hunks[first].conflictKey, hunks[first].home) = (nil, nil)
    }
    for (first, all) in pieces { hunks[first].pieces = all }
    hunks = hunks.indices.filter { firsts[$0] == nil }.map { hunks[$0] }
  }

  /// Adds those that it does not have, and says whether there were any.
  @discardableResult mutating func adopt(_ returning: [Hunk]) -> Bool {
    let known = Dictionary(grouping: hunks, by: \.span)
    let new = returning.filter { hunk in known[hunk.span]?.contains { $0.pieces == hunk.pieces } != true }
    if !new.isEmpty { replaceAll(with: hunks + new) }
    return !new.isEmpty
  }

  mutating func remove(where isResolved: (Hunk) -> Bool) {
    if hunks.contains(where: isResolved) { replaceAll(with: hunks.filter { !isResolved($0) }) }
  }

  /// Ends the conflicts that have these keys, and says whether there were any.
  @discardableResult mutating func endConflicts(_ keys: Set<Int>) -> Bool {
    let earlier = generation
    if !keys.isEmpty { remove { $0.conflictKey.map(keys.contains) ?? false } }
    return generation != earlier
  }

  /// A conflict takes the place of an earlier one in its range, if that wanted the same.
  mutating func add(_ conflicts: [Merge.Conflict], source: String, in text: Rope, areOfFile: Bool = false) {
    guard !conflicts.isEmpty else { return }
    var earlier = hunks
    let new = conflicts.compactMap { conflict in
      var hunk = Hunk(
        kind: .conflict, source: source, pieces: [Edit(conflict.range, text: Array(conflict.incoming)[...])])
      if areOfFile { hunk.conflictKey = conflict.key }
      let first = earlier.partitionPoint { $0.start >= conflict.range.lowerBound }
      let inside = earlier.indices[first...].prefix { earlier[$0].start <= conflict.range.upperBound }
      for index in inside.reversed() where earlier[index].kind == .conflict {
        let old = earlier[index]
        let isBeside = old.span.isEmpty != conflict.range.isEmpty
        guard old.span.upperBound <= conflict.range.upperBound && !isBeside,
          old.other(in: text) == conflict.incoming
        else { continue }
        hunk.id = earlier.remove(at: index).id
      }
      return hunk.withoutEqualPieces(in: text)
    }
    replaceAll(with: earlier + new)
  }

  mutating func restoreOrder() {
    guard zip(hunks, hunks.dropFirst()).contains(where: { $0.start > $1.start }) else { return }
    hunks.sort { $0.start < $1.start }
  }
}
