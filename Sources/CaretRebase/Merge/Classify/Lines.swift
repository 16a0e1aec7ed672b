import CaretText

/// A text cut into lines. One more line end is added to it, so that the last line is like any other.
struct Lines {
  /// How far a search for a neighbouring line goes.
  static let reach = 400

  let bytes: [UInt8]
  /// The length of the text without the added line end.
  let length: Int
  let usualEnding: LineEnding?
  /// Where each line starts, and then where the last one ends.
  private let starts: [Int32]

  init(_ text: Rope) {
    var bytes: [UInt8] = []
    bytes.reserveCapacity(text.count + 2)
    text.forEachChunk(in: 0..<text.count) { bytes.append(contentsOf: $0) }
    usualEnding = text.usualLineEnding
    bytes += (bytes.last == .cr ? .cr : usualEnding ?? .lf).bytes
    var starts: [Int32] = [0]
    starts.reserveCapacity(text.lineCount + 1)
    bytes.withUnsafeBufferPointer { bytes in
      var offset = 0
      while let end = ByteScan.firstLineBreak(in: bytes, from: offset) {
        offset = end + (bytes[end] == .cr && end + 1 < bytes.count && bytes[end + 1] == .lf ? 2 : 1)
        starts.append(Int32(offset))
      }
    }
    self.bytes = bytes
    self.starts = starts
    length = text.count
  }

  var count: Int { starts.count - 1 }
  var all: Range<Int> { 0..<count }

  func start(of line: Int) -> Int { Int(starts[line]) }
  func range(of lines: Range<Int>) -> Range<Int> { start(of: lines.lowerBound)..<start(of: lines.upperBound) }
  subscript(lines: Range<Int>) -> ArraySlice<UInt8> { bytes[range(of: lines)] }
  subscript(line: Int) -> ArraySlice<UInt8> { self[line..<line + 1] }

  /// The line that holds a byte. It is found at once if it is `guess` or the next.
  func line(at offset: Int, guess: Int = 0) -> Int {
    for line in guess..<min(guess + 2, count) where start(of: line) <= offset && offset < start(of: line + 1) {
      return line
    }
    return starts.partitionPoint { $0 > offset } - 1
  }

  /// A line without the whitespace around it.
  func content(_ line: Int) -> ArraySlice<UInt8> {
    var (first, end) = (start(of: line), start(of: line + 1))
    while first < end && bytes[first].isWhitespace { first += 1 }
    while first < end && bytes[end - 1].isWhitespace { end -= 1 }
    return bytes[first..<end]
  }

  func isBlank(_ line: Int) -> Bool { content(line).isEmpty }
  /// Whether a line says enough not to be like another by chance, as `}`, `else:`, an underline or one word may be.
  func isTelling(_ line: Int) -> Bool {
    let text = content(line)
    return text.count >= 8 && text.contains(where: \.isLetter) && !text.allSatisfy(\.isLetter)
  }

  func areBlank(_ lines: Range<Int>) -> Bool { self[lines].allSatisfy(\.isWhitespace) }
  func indentation(_ line: Int) -> ArraySlice<UInt8> { self[line].prefix(while: \.isSpaceOrTab) }
  func depth(_ line: Int) -> Int { indentation(line).width }

  func firstWritten(in lines: Range<Int>) -> Int? { lines.prefix(Self.reach).first { !isBlank($0) } }
  func lastWritten(in lines: Range<Int>) -> Int? { lines.suffix(Self.reach).last { !isBlank($0) } }
  func written(above line: Int) -> Int? { lastWritten(in: 0..<line) }
  func written(from line: Int) -> Int? { firstWritten(in: line..<count) }

  /// Whether the next line that is not blank is indented further.
  func opensBlock(_ line: Int) -> Bool { written(from: line + 1).map { depth($0) > depth(line) } ?? false }

  /// Whether new lines belong to the line below them: they touch it, and they end in a comment or a decorator, or else
  /// touch no line above.
  func leadsOn(_ lines: Range<Int>) -> Bool {
    let isWritten = { (line: Int) in all.contains(line) && !isBlank(line) }
    guard let last = lines.last, isWritten(last), isWritten(last + 1) else { return false }
    return Comments.fills(content(last)) || content(last).first == UInt8(ascii: "@")
      || !(isWritten(lines.lowerBound - 1) && isWritten(lines.lowerBound))
  }

  /// The nearest line above that is indented less.
  func head(of line: Int) -> Int? {
    let own = depth(line)
    return own == 0 ? nil : (0..<line).suffix(Self.reach).last { !isBlank($0) && depth($0) < own }
  }

  /// How many more brackets the lines open than they close.
  func nesting(_ lines: Range<Int>) -> Nesting { Nesting(self[lines]) }
}

extension ArraySlice<UInt8> {
  /// How wide it is, as indentation.
  var width: Int { reduce(0) { $0 + ($1 == .tab ? 8 : 1) } }

  /// How many of its bytes are not whitespace.
  var ink: Int { reduce(0) { $1.isWhitespace ? $0 : $0 &+ 1 } }

  func equalsIgnoringWhitespace(_ other: ArraySlice<UInt8>) -> Bool {
    lazy.filter { !$0.isWhitespace }.elementsEqual(other.lazy.filter { !$0.isWhitespace })
  }

  /// A hash that whitespace, the kind of quote and a last comma or semicolon do not change.
  var essence: UInt64 {
    var text = self
    while let last = text.last, last.isWhitespace || last.isSeparator { text.removeLast() }
    return text.reduce(0) { hash, byte in
      byte.isWhitespace ? hash : (hash &+ UInt64(Folding.quote(byte)) &+ 1) &* Tokens.multiplier
    }
  }
}
