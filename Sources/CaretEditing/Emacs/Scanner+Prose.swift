import CaretText

/// Emacs's paragraphs, which blank lines part, and its sentences, which end before two spaces or a line break.
///
/// Each question reads only as far as its answer.
extension Scanner {
  /// Whether only blanks lie between `offset` and the end of its line.
  func isBlankToLineEnd(_ offset: Int) -> Bool {
    character(at: skip(from: offset, .forward) { $0.isSpaceOrTab || $0 == "\u{C}" }) ?? "\n" == "\n"
  }

  /// The start of the first line with text, from the line of `offset` on; else the end of the text.
  func firstTextLine(from offset: Int) -> Int { firstLine(from: lineStart(from: offset)) { !isBlankToLineEnd($0) } }

  /// The start of the blank line after the paragraph; else the end of the text.
  func paragraphEnd(after offset: Int) -> Int { firstLine(from: firstTextLine(from: offset), where: isBlankToLineEnd) }

  /// The empty line before the paragraph if there is one; else its own first line.
  func paragraphStart(before offset: Int) -> Int {
    guard let (previous, before) = step(from: offset, .backward) else { return 0 }
    var line = lineStart(from: before)
    if previous == "\n" && line == before && !isBlankToLineEnd(offset) { return line }
    while line > 0 && isBlankToLineEnd(line) { line = lineStart(-1, from: line) }
    while line > 0 {
      let above = lineStart(-1, from: line)
      if isBlankToLineEnd(above) { return character(at: above) == "\n" ? above : line }
      line = above
    }
    return 0
  }

  /// Nil at the end of a text whose last line has no line break.
  func sentenceEnd(after start: Int) -> Int? {
    var (offset, floor) = (start, start)
    if let (character, next) = step(from: start, .forward), character == "\n", !isBlankToLineEnd(lineStart(from: start))
    {
      floor = next
    }
    while let (character, next) = step(from: offset, .forward) {
      if character == "\n" && offset > floor {
        let endsParagraph = isBlankToLineEnd(next) && !isBlankToLineEnd(lineStart(from: offset))
        if endsParagraph || next == text.count { return offset }
      }
      if let end = stop(at: offset, within: text.count)?.end { return end }
      offset = next
    }
    return start < text.count || character(at: start, .backward) == "\n" ? offset : nil
  }

  /// At the start of the text, the first sentence starts after the indentation.
  func sentenceStart(before end: Int) -> Int? {
    guard end > 0 else {
      let first = skip(from: 0, .forward, while: \.isSpaceTabOrBreak)
      return lineStart(from: first) == 0 ? first : nil
    }
    var (offset, limit) = (end, end)
    var firstText: Int?
    while let (character, previous) = step(from: offset, .backward) {
      if character == "\n", let firstText, isBlankToLineEnd(lineStart(from: previous)) { return firstText }
      offset = previous
      if !character.isSpaceTabOrBreak { firstText = offset }
      guard let next = stop(at: offset, within: limit)?.next else { continue }
      // The caret is at the start of a sentence already, so it goes to the one before.
      guard next == end else { return next }
      limit = offset
    }
    return firstText ?? 0
  }

  /// If a sentence ends with the stop at `offset` and nothing past `limit` is needed to tell: where its closing marks
  /// end, and where the next one starts.
  private func stop(at offset: Int, within limit: Int) -> (end: Int, next: Int)? {
    guard let (mark, after) = step(from: offset, .forward), mark.isStop || mark.isWideStop else { return nil }
    let end = min(limit, skip(from: after, .forward, while: mark.isStop ? \.isCloser : \.isWideStop))
    if mark.isStop {
      var reach = end
      if let (first, next) = step(from: end, .forward), first != "\n" {
        guard first.isSentenceSpace || first == "\t" else { return nil }
        reach = next
        if first != "\t", let (second, last) = step(from: next, .forward), second != "\n" {
          guard second.isSentenceSpace else { return nil }
          reach = last
        }
      }
      guard reach <= limit else { return nil }
    }
    return (end, min(limit, skip(from: end, .forward) { $0.isSpaceTabOrBreak || $0.isSentenceSpace }))
  }

  private func firstLine(from start: Int, where test: (Int) -> Bool) -> Int {
    var line = start
    while line < text.count && !test(line) { line = lineStart(1, from: line) }
    return line
  }
}

extension Unicode.Scalar {
  /// A mark that ends a sentence if enough space follows.
  var isStop: Bool { self == "." || self == "?" || self == "!" || self == "…" || self == "‽" }
  /// One that needs no space.
  var isWideStop: Bool { !isASCII && isOne(of: "。．？！") }
  /// What may stand between a stop and that space.
  var isCloser: Bool { isOne(of: "\"')]}”’»›") }

  fileprivate var isSentenceSpace: Bool { self == " " || self == "\u{A0}" }
}
