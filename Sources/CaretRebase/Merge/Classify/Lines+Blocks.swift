import CaretText

/// Blocks and statements, as indentation shows them.
///
///     if late:              a head, and the start of a statement
///         warn()            in its block
///     else:                 continues the statement
///         wait()
extension Lines {
  /// A line that starts with one of these words continues the statement above.
  private static let continuations = words("else elif elsif except catch finally rescue ensure")
  /// So does one of these, unless it is called or assigned.
  private static let ends = words("end fi done esac")

  /// Whether the next line that is not blank is indented further.
  func opensBlock(_ line: Int) -> Bool { written(from: line + 1).map { depth($0) > depth(line) } ?? false }

  /// Whether its depth means something. A comment in column 0 may lie in any block.
  func isCode(_ line: Int) -> Bool { !isBlank(line) && !Comments.fills(self[line]) }
  func code(from line: Int) -> Int? { (line..<count).prefix(Self.reach).first(where: isCode) }

  /// Whether it is a `[name]`, under which lines lie without being indented.
  func isSection(_ line: Int) -> Bool {
    bytes[start(of: line)] == UInt8(ascii: "[") && content(line).last == UInt8(ascii: "]")
      && !content(line).contains { $0.isSeparator || $0 == UInt8(ascii: "(") }
  }

  /// Whether it starts an item of a list, as in YAML or Markdown.
  func isItem(_ line: Int) -> Bool {
    let start = content(line).prefix(2)
    return start.count == 2 && start.last == .space && "-*+".utf8.contains(start[start.startIndex])
  }

  /// The nearest line above that is indented less.
  func head(of line: Int) -> Int? { head(above: line, depth: depth(line)) }

  /// The first line of the head whose block a line of that depth would lie in, at that place.
  func head(above line: Int, depth own: Int) -> Int? {
    own == 0 ? nil : (0..<line).suffix(Self.longestBlock).last { depth($0) < own && isCode($0) }.map(firstLine)
  }

  /// The first line of a head that ends in a line such as `):` or `{`.
  func firstLine(ofHead line: Int) -> Int {
    guard endsHead(line) else { return line }
    return (0..<line).suffix(Self.reach).last { depth($0) <= depth(line) && isCode($0) } ?? line
  }

  /// The lines under a head; with none, all lines.
  func block(under head: Int?) -> Range<Int> {
    guard let head else { return all }
    // A brace on a line of its own may be indented under its head.
    let mayBeBraced = content(head).last.map { $0.isLetter || $0 == UInt8(ascii: ")") } == true
    let brace = code(from: head + 1).flatMap { mayBeBraced && content($0) == [UInt8(ascii: "{")] ? $0 : nil }
    let outer = depth(brace ?? head)
    let first = (head + 1..<count).prefix(Self.reach).first { isCode($0) && depth($0) <= outer }
    let start = first.flatMap { endsHead($0) && opensBlock($0) ? $0 + 1 : nil } ?? head + 1
    return start..<((start..<count).prefix(Self.longestBlock).first { isCode($0) && depth($0) <= outer } ?? count)
  }

  /// Whether a statement of that depth could start before a line, and cut no other in two.
  func isBoundary(before line: Int, depth own: Int) -> Bool {
    code(from: line).map { depth($0) < own || (depth($0) == own && !continuesStatement($0)) } ?? true
  }

  /// Whether it is a comment or a decorator, which belongs to the line below.
  func leads(_ line: Int) -> Bool {
    all.contains(line)
      && (Comments.fills(content(line)) || content(line).first == UInt8(ascii: "@")
        || content(line).starts(with: "*/".utf8)
        || (content(line).starts(with: "/*".utf8) && content(line).last == UInt8(ascii: "/")))
  }

  /// Whether new lines belong to the line below them: they touch it, and they end in a comment or a decorator, or else
  /// touch no line above.
  func leadsOn(_ lines: Range<Int>) -> Bool {
    let isWritten = { (line: Int) in all.contains(line) && !isBlank(line) }
    guard let last = lines.last, isWritten(last), isWritten(last + 1) else { return false }
    return leads(last) || !(isWritten(lines.lowerBound - 1) && isWritten(lines.lowerBound))
  }

  func continuesStatement(_ line: Int) -> Bool {
    let text = content(line)
    let word = text.prefix(while: \.isASCIIWordByte)
    let isName = text[word.endIndex...].first { !$0.isSpaceOrTab }.map("(=:[".utf8.contains) ?? false
    return text.first?.nesting == -1 || text == [UInt8(ascii: "{")]
      || Self.continuations.contains(word) || (Self.ends.contains(word) && !isName)
  }

  private func endsHead(_ line: Int) -> Bool {
    content(line).first.map { $0 == UInt8(ascii: ")") || $0 == UInt8(ascii: "]") } == true
      || content(line) == [UInt8(ascii: "{")]
  }
}
