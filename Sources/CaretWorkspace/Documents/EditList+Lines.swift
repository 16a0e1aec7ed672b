import CaretText

extension Edit {
  /// Whether it takes out and puts in nothing but whitespace.
  func isBlank(in before: Rope) -> Bool {
    text.allSatisfy(\.isWhitespace) && before.bytes(in: range).allSatisfy(\.isWhitespace)
  }
}

extension EditList {
  /// Whether they touch a line of `text` that the range touches.
  func meetsLines(of range: Range<Int>, in text: Rope) -> Bool {
    let lines = text.lineRange(at: range.lowerBound).hull(text.lineRange(at: range.upperBound))
    let next = partitionPoint { $0.range.upperBound >= lines.lowerBound }
    return next < count && self[next].range.lowerBound <= lines.upperBound
  }
}
