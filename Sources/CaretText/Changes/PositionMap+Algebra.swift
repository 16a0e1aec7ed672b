extension PositionMap {
  /// The map that keeps `parts`, which may come in any order but must be disjoint in both texts.
  package init(keeping parts: [Segment], oldLength: Int, newLength: Int) {
    let sorted = parts.filter { $0.length > 0 }.sorted { $0.old < $1.old }
    self.init([Segment(old: 0, new: 0, length: 0)] + sorted + [Segment(old: oldLength, new: newLength, length: 0)])
  }

  /// From the new text to the old.
  package var reversed: PositionMap {
    PositionMap(
      keeping: segments.map { Segment(old: $0.new, new: $0.old, length: $0.length) }, oldLength: newLength,
      newLength: oldLength)
  }

  /// One map that does what this one and then `next` do, and that still knows what moved.
  package func composed(with next: PositionMap) -> PositionMap {
    var result = [Segment(old: 0, new: 0, length: 0)]
    result.reserveCapacity(segments.count + next.segments.count + 1)
    var first = 0
    for segment in segments {
      let middle = segment.new..<segment.newEnd
      let isFirst = { $0 < next.segments.count && next.segments[$0].oldEnd > middle.lowerBound }
      if !isFirst(first) || (first > 0 && isFirst(first - 1)) {
        first = next.segments.partitionPoint { $0.oldEnd > middle.lowerBound }
      }
      var index = first
      // A pin of either map is kept if it lies strictly inside a segment of the other.
      while index < next.segments.count, case let other = next.segments[index], other.old < middle.upperBound {
        let part = middle.clamped(to: other.old..<other.oldEnd)
        result.keep(
          Segment(
            old: segment.old + part.lowerBound - segment.new, new: other.new + part.lowerBound - other.old,
            length: part.count))
        index += 1
      }
    }
    result.keep(Segment(old: oldLength, new: next.newLength, length: 0))
    return PositionMap(result)
  }
}

extension [PositionMap.Segment] {
  /// Adds a segment, as part of the last one if it continues that in both texts.
  package mutating func keep(_ segment: Element) {
    if let last, last.oldEnd == segment.old, last.newEnd == segment.new {
      self[count - 1].length += segment.length
    } else {
      append(segment)
    }
  }
}
