import CaretRebase
import CaretText

/// Carries the ranges of words across edits. An edit that only touches a word changes it.
extension Shifts {
  /// The ascending `ranges` that no edit overlaps or touches, where they now lie.
  func untouched(_ ranges: [Range<Int>]) -> [Range<Int>] {
    var next = 0
    return ranges.compactMap { range in
      while next < edited.count && edited[next].upperBound < range.lowerBound { next += 1 }
      if next < edited.count && edited[next].lowerBound <= range.upperBound { return nil }
      let growth = growth(before: next)
      return range.lowerBound + growth..<range.upperBound + growth
    }
  }

  /// `range`, grown over the edits that it touches.
  func stretched(_ range: Range<Int>) -> Range<Int> {
    let first = edited.partitionPoint { $0.upperBound >= range.lowerBound }
    let end = edited.partitionPoint { $0.lowerBound > range.upperBound }
    guard first < end else {
      return range.lowerBound + growth(before: first)..<range.upperBound + growth(before: first)
    }
    let start = min(range.lowerBound, edited[first].lowerBound) + growth(before: first)
    return start..<max(range.upperBound, edited[end - 1].upperBound) + growth(before: end)
  }
}
