import CaretText

/// Text that a view inserted and may replace next. It follows its own bytes through others' changes, so that replacing
/// it takes all that is left of it and nothing of theirs.
struct TrackedText: Sendable {
  /// What is left of it, first part first.
  private var parts: [Range<Int>]
  /// Where it stood, for when nothing is left.
  private var place: Int

  init(_ range: Range<Int>) {
    parts = range.isEmpty ? [] : [range]
    place = range.upperBound
  }

  /// At least one. A replacement goes in place of the first.
  var ranges: [Range<Int>] { parts.isEmpty ? [place..<place] : parts }

  var length: Int { parts.reduce(0) { $0 + $1.count } }

  mutating func carry(through change: TextChange) {
    place = change.land(caret: parts.last?.upperBound ?? place).selection.active
    parts = parts.flatMap(change.map.parts).map { $0.new..<$0.newEnd }
  }
}

extension Draft {
  /// Like `insert`, in place of text that others may have cut up.
  mutating func replace(tracked: [TrackedText], with pieces: [ArraySlice<UInt8>]) throws(EditingError) -> [Range<Int>] {
    let leftovers = tracked.flatMap { $0.ranges.dropFirst() }
    let texts = tracked.indices.map { pieces[$0 % pieces.count] } + leftovers.map { _ in [] }
    let placed = try insert(texts, count: 1, at: tracked.map { $0.ranges[0] } + leftovers)
    selections.removeLast(leftovers.count)
    primary = min(primary, selections.count - 1)
    return Array(placed.prefix(tracked.count))
  }
}
