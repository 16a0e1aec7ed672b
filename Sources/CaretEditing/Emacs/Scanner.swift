import CaretText

/// Reads a text a character at a time in either direction, with LF for every kind of line break.
final class Scanner {
  let text: Rope
  /// How many characters it has read.
  private(set) var work = 0
  private var chunk: (start: Int, bytes: [UInt8]) = (0, [])

  init(_ text: Rope) { self.text = text }

  /// The character on that side of `offset`, and its far end. Nil at the edge of the text.
  func step(from offset: Int, _ direction: Direction) -> (character: Unicode.Scalar, end: Int)? {
    let (held, sign) = direction == .forward ? (offset, 1) : (offset - 1, -1)
    guard held >= 0 && held < text.count else { return nil }
    work += 1
    if !chunk.bytes.indices.contains(held - chunk.start) { chunk = text.chunk(at: held) }
    let index = held - chunk.start
    let scalar = chunk.bytes.withUnsafeBufferPointer { $0.scalar(at: $0.scalarStart(at: index)) }
    guard scalar == "\n" || scalar == "\r" else { return (scalar, offset + sign * UTF8.width(scalar)) }
    return ("\n", offset + sign * (text.splitsCRLF(at: offset + sign) ? 2 : 1))
  }

  func character(at offset: Int, _ direction: Direction = .forward) -> Unicode.Scalar? {
    step(from: offset, direction)?.character
  }

  /// The far end of the characters on that side of `offset` that pass `test`.
  func skip(from offset: Int, _ direction: Direction, while test: (Unicode.Scalar) -> Bool) -> Int {
    var offset = offset
    while let (character, end) = step(from: offset, direction), test(character) { offset = end }
    return offset
  }

  /// All the characters around `offset` that pass `test`.
  func run(around offset: Int, of test: (Unicode.Scalar) -> Bool) -> Range<Int> {
    skip(from: offset, .backward, while: test)..<skip(from: offset, .forward, while: test)
  }

  /// The start of the line that is `distance` lines below that of `offset`. Beyond the text lie its ends.
  func lineStart(_ distance: Int = 0, from offset: Int) -> Int {
    work += 64
    return text.lineStart(text.line(at: offset) + distance)
  }
}

extension Unicode.Scalar {
  var isSpaceOrTab: Bool { self == " " || self == "\t" }
  var isSpaceTabOrBreak: Bool { isSpaceOrTab || self == "\n" }

  func isOne(of characters: String) -> Bool { characters.unicodeScalars.contains(self) }
}

extension Draft {
  /// Lends `body` a scanner of the text, and accounts for what it reads.
  func scanning<Value>(_ body: (Scanner) throws(EditingError) -> Value) throws(EditingError) -> Value {
    let scanner = Scanner(text)
    let value = try body(scanner)
    try charge(bytes: 8 * scanner.work)
    return value
  }
}
