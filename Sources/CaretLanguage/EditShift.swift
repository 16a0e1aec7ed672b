import CaretText

/// Carries ranges across ordered edits.
struct EditShift {
  /// What each edit covers in the text before, and in the text after.
  private(set) var old: [Range<Int>] = []
  private(set) var new: [Range<Int>] = []

  init(_ edits: EditList) {
    var growth = 0
    edits.forEachEdit { range, text in
      old.append(range)
      new.append(range.lowerBound + growth..<range.lowerBound + growth + text.count)
      growth += text.count - range.count
    }
  }

  /// The ascending `ranges` that no edit overlaps or touches, where they now lie.
  func untouched(_ ranges: [Range<Int>]) -> [Range<Int>] {
    var next = 0
    return ranges.compactMap { range in
      while next < old.count && old[next].upperBound < range.lowerBound { next += 1 }
      if next < old.count && old[next].lowerBound <= range.upperBound { return nil }
      let growth = growth(before: next)
      return range.lowerBound + growth..<range.upperBound + growth
    }
  }

  /// `range`, grown over the edits that it touches.
  func stretched(_ range: Range<Int>) -> Range<Int> {
    let first = old.partitionPoint { $0.upperBound >= range.lowerBound }
    let end = old.partitionPoint { $0.lowerBound > range.upperBound }
    guard first < end else {
      return range.lowerBound + growth(before: first)..<range.upperBound + growth(before: first)
    }
    let start = min(range.lowerBound, old[first].lowerBound) + growth(before: first)
    return start..<max(range.upperBound, old[end - 1].upperBound) + growth(before: end)
  }

  private func growth(before index: Int) -> Int {
    index == 0 ? 0 : new[index - 1].upperBound - old[index - 1].upperBound
  }
}
