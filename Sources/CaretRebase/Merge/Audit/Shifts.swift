import CaretText

/// Where the edits of a change lie, before it and after.
package struct Shifts {
  package private(set) var edited: [Range<Int>] = []
  package private(set) var written: [Range<Int>] = []

  package init(_ edits: EditList) {
    var shift = 0
    edits.forEachEdit { range, text in
      edited.append(range)
      written.append(range.lowerBound + shift..<range.lowerBound + shift + text.count)
      shift += text.count - range.count
    }
  }

  /// A range of the text before, with all of each edit that it cuts.
  func covering(_ range: Range<Int>) -> Range<Int> { Self.carry(range, from: edited, to: edited) }

  /// What became of a range, with all of each edit that it cuts, and the insertions at its ends.
  func image(_ range: Range<Int>) -> Range<Int> { Self.carry(range, from: edited, to: written) }
  func origin(_ range: Range<Int>) -> Range<Int> { Self.carry(range, from: written, to: edited) }

  /// Where a byte lies afterwards, if no edit took it.
  func image(ofByte offset: Int) -> Int {
    offset + growth(before: edited.partitionPoint { $0.upperBound > offset })
  }

  /// By how much the edits before that one make the text grow.
  package func growth(before index: Int) -> Int {
    index == 0 ? 0 : written[index - 1].upperBound - edited[index - 1].upperBound
  }

  private static func carry(_ range: Range<Int>, from old: [Range<Int>], to new: [Range<Int>]) -> Range<Int> {
    let first = old.partitionPoint { $0.upperBound > range.lowerBound || $0.lowerBound >= range.lowerBound }
    let end = old.partitionPoint { $0.lowerBound >= range.upperBound && $0.upperBound > range.upperBound }
    let shift = { (count: Int) in count == 0 ? 0 : new[count - 1].upperBound - old[count - 1].upperBound }
    let wide = first < end ? range.hull(old[first]).hull(old[end - 1]) : range
    return wide.lowerBound + shift(first)..<wide.upperBound + shift(max(first, end))
  }
}
