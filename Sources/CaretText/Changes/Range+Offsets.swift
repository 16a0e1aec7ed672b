extension Range<Int> {
  @inlinable package func shifted(by distance: Int) -> Range { lowerBound + distance..<upperBound + distance }

  /// The smallest range that holds both.
  @inlinable package func hull(_ other: Range) -> Range {
    Swift.min(lowerBound, other.lowerBound)..<Swift.max(upperBound, other.upperBound)
  }

  /// Unlike `overlaps`, true for an empty range strictly inside the other.
  @inlinable package func cuts(_ other: Range) -> Bool {
    lowerBound < other.upperBound && other.lowerBound < upperBound
  }

  /// Whether they overlap or meet.
  @inlinable package func touches(_ other: Range) -> Bool {
    lowerBound <= other.upperBound && other.lowerBound <= upperBound
  }

  @inlinable package func encloses(_ other: Range) -> Bool {
    lowerBound <= other.lowerBound && other.upperBound <= upperBound
  }
}

extension [Range<Int>] {
  /// Whether any touches `range`. They must be in order.
  package func touch(_ range: Range<Int>) -> Bool {
    let index = partitionPoint { $0.upperBound >= range.lowerBound }
    return index < count && self[index].touches(range)
  }
}
