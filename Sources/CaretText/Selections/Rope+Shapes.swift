/// The shapes that a selection may have, read with no knowledge of the language.
extension Rope {
  func word(startingAt start: Int) -> Range<Int>? {
    guard !characterClass(before: start).isWord else { return nil }
    var end = start
    while characterClass(at: end).isWord && end - start <= TextChange.longestWord { end += 1 }
    return end > start && end - start <= TextChange.longestWord ? start..<end : nil
  }

  func word(endingAt end: Int) -> Range<Int>? {
    var start = end
    while characterClass(before: start).isWord && end - start <= TextChange.longestWord { start -= 1 }
    return word(startingAt: start).flatMap { $0.upperBound == end ? $0 : nil }
  }

  /// How many blanks lie between `offset` and an end of its line; nil if anything else does.
  func blanks(from offset: Int, step: Int) -> Int? {
    let first = step < 0 ? offset - 1 : offset
    let count = (0..<TextChange.longestWord).first { characterClass(at: first + $0 * step) != .blank }
    return count.flatMap { characterClass(at: first + $0 * step) == .lineBreak ? $0 : nil }
  }

  /// Where the statement that starts at `start` ends: after the `;` or `}` that leaves no bracket open, or at the end of
  /// a line under which nothing is indented. What follows a `}` on its line, such as `else`, belongs to it.
  func statementEnd(from start: Int) -> Int? {
    let text = bytes(in: (start..<count).prefix(TextChange.longestStatement))
    let column = start - lineStart(line(at: start))
    let indentation = bytes(in: (start - column..<start).prefix(TextChange.longestWord)).prefix(while: \.isSpaceOrTab)
      .count
    var (depth, end, isQuoted) = (0, 0, false)
    for (index, byte) in text.enumerated() {
      if byte.isLineBreak {
        isQuoted = false
        guard depth == 0, end > 0 else { continue }
        let next = text[(index + 1)...].prefix(while: \.isWhitespace)
        let isDeeper = next.reversed().prefix(while: \.isSpaceOrTab).count > indentation
        let opensBlock = next.endIndex < text.count && text[next.endIndex] == UInt8(ascii: "{")
        if text[end - 1] == UInt8(ascii: "}") || !(isDeeper || opensBlock) { return start + end }
      } else if byte == UInt8(ascii: "\"") && (index == 0 || text[index - 1] != UInt8(ascii: "\\")) {
        isQuoted.toggle()
      }
      guard !byte.isWhitespace else { continue }
      if !isQuoted { depth += byte.nesting }
      let isComment = depth == 0 && end > 0 && text[end - 1] == UInt8(ascii: "}") && byte == UInt8(ascii: "/")
      if depth < 0 || isComment { return end > 0 ? start + end : nil }
      end = index + 1
      if depth == 0 && !isQuoted && byte == UInt8(ascii: ";") { return start + end }
    }
    return depth == 0 && start + text.count == count ? start + end : nil
  }
}
