import CaretText

extension LineDiff {
  /// An unchanged part of a line that is longer than this loses all but its ends.
  private static let longestUnchanged = 1000
  private static let keptAtEnds = 120

  /// For reading, not for `patch`: of a very long line it has only the parts around the changes.
  package init(abridging change: TextChange) {
    var (old, new, done): ([UInt8], [UInt8], Int) = ([], [], 0)
    var isAbridged = false
    for edit in change.edits + [Edit(change.before.count..<change.before.count, text: [])] {
      let lines = change.before.bytes(in: done..<edit.range.lowerBound)
        .split(separator: .lf, omittingEmptySubsequences: false)
      isAbridged = isAbridged || lines.contains { $0.count > Self.longestUnchanged }
      let same = Array(lines.map(Self.abridged).joined(separator: [.lf]))
      old += same + change.before.bytes(in: edit.range)
      new += same + edit.text
      done = edit.range.upperBound
    }
    self.init(isAbridged ? TextChange(from: Rope(old[...]), to: new[...]) : change)
  }

  private static func abridged(_ line: ArraySlice<UInt8>) -> ArraySlice<UInt8> {
    guard line.count > longestUnchanged else { return line }
    let middle = line.dropFirst(keptAtEnds).drop(while: \.isContinuation)
    let end = middle.suffix(keptAtEnds).drop(while: \.isContinuation)
    return line[..<middle.startIndex] + Array("[… \(middle.count - end.count) unchanged bytes …]".utf8) + end
  }
}
