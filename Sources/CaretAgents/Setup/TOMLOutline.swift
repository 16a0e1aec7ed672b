import CaretClient
import CaretText

/// Where the headings and keys of a TOML text lie. It checks their syntax, but not numbers, dates or escapes.
struct TOMLOutline {
  struct Statement {
    /// From the top of the file, so a key's path starts with that of its heading.
    let path: [String]
    /// Whole lines, with the last one's line end.
    let lines: Range<Int>
    /// Nil for a heading.
    let value: Range<Int>?
    /// Those in the value, with escapes as they are written.
    let strings: [String]
  }

  private static let depthLimit = 64

  private(set) var statements: [Statement] = []
  private var rest: ArraySlice<UInt8>
  private let text: [UInt8]
  private var offset: Int { rest.startIndex }

  init(_ text: [UInt8]) throws {
    (self.text, rest) = (text, text[...])
    guard !text.contains(0), String(utf8: text).utf8.elementsEqual(text) else { throw Failure("it is not UTF-8 text") }
    _ = take("\u{FEFF}")
    var table: [String] = []
    var defined: Set<[String]> = []
    while !rest.isEmpty {
      let start = offset
      skipBlanks()
      if takeLineEnd() { continue }
      var (path, value, strings) = (table, Range<Int>?.none, [String]())
      if take("[") {
        let isArray = take("[")
        table = try key()
        path = table
        try require(take(isArray ? "]]" : "]"))
        if isArray { defined = defined.filter { !$0.starts(with: table) } }
      } else {
        path += try key()
        try require(take("="))
        skipBlanks()
        let first = offset
        strings = try self.value(depth: 0)
        value = first..<offset
      }
      try require(defined.insert(path).inserted, or: "repeats a key")
      skipBlanks()
      try require(takeLineEnd())
      statements.append(Statement(path: path, lines: start..<offset, value: value, strings: strings))
    }
  }

  private mutating func key() throws -> [String] {
    var parts: [String] = []
    repeat {
      skipBlanks()
      parts.append(try string() ?? word(or: "_-"))
      skipBlanks()
    } while take(".")
    return parts
  }

  private mutating func value(depth: Int) throws -> [String] {
    try require(depth < Self.depthLimit, or: "is nested too deeply")
    if let string = try string() { return [string] }
    guard let close = take("[") ? "]" : take("{") ? "}" : nil else {
      let word = try word(or: "_-+.:")
      try require(
        ["true", "false", "inf", "nan"].contains(word) || word.utf8.prefix(1).allSatisfy("+-0123456789".utf8.contains))
      // A blank may part a date from its time.
      if word.utf8.count == 10, rest.dropFirst(3).first == UInt8(ascii: ":"), take(" ") {
        _ = try self.word(or: "-+.:")
      }
      return []
    }
    var strings: [String] = []
    repeat {
      skipBlankLines()
      if take(close) { return strings }
      if close == "}" {
        _ = try key()
        try require(take("="))
        skipBlanks()
      }
      strings += try value(depth: depth + 1)
      skipBlankLines()
    } while take(",")
    try require(take(close))
    return strings
  }

  private mutating func string() throws -> String? {
    guard let quote = ["\"\"\"", "'''", "\"", "'"].first(where: { take($0) }) else { return nil }
    let (start, isLong) = (offset, quote.count == 3)
    // A long string may end in one or two quotes of its own.
    while !rest.starts(with: quote.utf8) || (isLong && rest.dropFirst().starts(with: quote.utf8)) {
      try require(rest.first.map { isLong || !$0.isLineBreak } == true)
      rest = rest.dropFirst(quote.first == "\"" && rest.first == UInt8(ascii: "\\") ? 2 : 1)
    }
    defer { _ = take(quote) }
    return String(utf8: text[start..<offset])
  }

  /// Of ASCII letters, digits and those marks.
  private mutating func word(or marks: String) throws -> String {
    let word = rest.prefix { ($0 < 0x80 && $0.isWordByte) || marks.utf8.contains($0) }
    try require(!word.isEmpty)
    rest = rest.dropFirst(word.count)
    return String(utf8: word)
  }

  private mutating func take(_ token: String) -> Bool {
    guard rest.starts(with: token.utf8) else { return false }
    rest = rest.dropFirst(token.utf8.count)
    return true
  }

  /// With a comment before it. The end of the text is one too.
  private mutating func takeLineEnd() -> Bool {
    if take("#") { rest = rest.drop { !$0.isLineBreak } }
    return take("\n") || take("\r\n") || rest.isEmpty
  }

  private mutating func skipBlanks() { rest = rest.drop(while: \.isSpaceOrTab) }

  private mutating func skipBlankLines() {
    repeat { skipBlanks() } while !rest.isEmpty && takeLineEnd()
  }

  private func require(_ holds: Bool, or fault: String = "is not valid TOML") throws {
    guard holds else { throw Failure("line \(text[..<offset].count { $0 == .lf } + 1) \(fault)") }
  }
}
