import CaretText

/// A text cut into lines. One more line end is added to it, so that the last line is like any other.
struct Lines {
  /// How far a search for a neighbouring line goes.
  static let reach = 400
  /// How far one for the head or the end of a block goes.
  static let longestBlock = 4000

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
    let ending = text.usualLineEnding
    bytes += (bytes.last == .cr ? .cr : ending ?? .lf).bytes
    self.init(endedLines: bytes, length: text.count, usualEnding: ending, count: text.lineCount)
  }

  /// Of bytes that end in a line end already.
  init(endedLines bytes: [UInt8], length: Int? = nil, usualEnding: LineEnding? = nil, count: Int = 0) {
    self.usualEnding = usualEnding
    var starts: [Int32] = [0]
    starts.reserveCapacity(count + 1)
    bytes.withUnsafeBufferPointer { bytes in
      var offset = 0
      while let end = ByteScan.firstLineBreak(in: bytes, from: offset) {
        offset = end + (bytes[end] == .cr && end + 1 < bytes.count && bytes[end + 1] == .lf ? 2 : 1)
        starts.append(Int32(offset))
      }
    }
    self.bytes = bytes
    self.starts = starts
    self.length = length ?? bytes.count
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
    bytes[bytes.withUnsafeBufferPointer { $0.trimmed(range(of: line..<line + 1)) }]
  }

  func isBlank(_ line: Int) -> Bool { areBlank(line..<line + 1) }
  func isTelling(_ line: Int) -> Bool { self[line].isTelling }
  func areBlank(_ lines: Range<Int>) -> Bool {
    bytes.withUnsafeBufferPointer { $0[range(of: lines)].allSatisfy(\.isWhitespace) }
  }
  func indentation(_ line: Int) -> ArraySlice<UInt8> { self[line].prefix(while: \.isSpaceOrTab) }
  func depth(_ line: Int) -> Int {
    bytes.withUnsafeBufferPointer { $0[start(of: line)...].prefix(while: \.isSpaceOrTab).width }
  }

  func firstWritten(in lines: Range<Int>) -> Int? { lines.prefix(Self.reach).first { !isBlank($0) } }
  func lastWritten(in lines: Range<Int>) -> Int? { lines.suffix(Self.reach).last { !isBlank($0) } }
  func written(above line: Int) -> Int? { lastWritten(in: 0..<line) }
  func written(from line: Int) -> Int? { firstWritten(in: line..<count) }

  func differsOnlyInLayout(at lines: Range<Int>, from old: Lines, at oldLines: Range<Int>) -> Bool {
    old.bytes.withUnsafeBufferPointer { before in
      bytes.withUnsafeBufferPointer {
        Whitespace.isOnlyLayout(from: before, at: old.range(of: oldLines), to: $0, at: range(of: lines))
      }
    }
  }

  /// How many more brackets the lines open than they close.
  func nesting(_ lines: Range<Int>) -> Nesting { Nesting(self[lines]) }
}

extension Sequence<UInt8> {
  /// How wide it is, as indentation. A tab counts as eight.
  var width: Int { reduce(0) { $0 &+ ($1 == .tab ? 8 : 1) } }
}

extension ArraySlice<UInt8> {
  var isTelling: Bool { withUnsafeBufferPointer { $0.view($0.trimmed($0.indices)).isTelling } }
  var fingerprint: UInt64 { withUnsafeBufferPointer(\.fingerprint) }

  /// How many of its bytes are not whitespace.
  package var visibleCount: Int { reduce(0) { $1.isWhitespace ? $0 : $0 &+ 1 } }

  func equalsIgnoringWhitespace(_ other: ArraySlice<UInt8>) -> Bool {
    lazy.filter { !$0.isWhitespace }.elementsEqual(other.lazy.filter { !$0.isWhitespace })
  }
}

extension ByteView {
  private static var shortestTelling: Int { 8 }

  /// Some bytes without the whitespace around them.
  func trimmed(_ range: Range<Int>) -> Range<Int> {
    var (first, end) = (range.lowerBound, range.upperBound)
    while first < end && self[first].isWhitespace { first &+= 1 }
    while first < end && self[end &- 1].isWhitespace { end &-= 1 }
    return first..<end
  }

  /// Whether a trimmed line says enough not to be like another by chance, as `}`, `else:`, an underline or one word may be.
  var isTelling: Bool { count >= Self.shortestTelling && contains(where: \.isLetter) && !allSatisfy(\.isLetter) }

  /// A hash that whitespace, the kind of quote and a last comma or semicolon do not change.
  var fingerprint: UInt64 {
    var end = count
    while end > 0 && (self[end &- 1].isWhitespace || self[end &- 1].isSeparator) { end &-= 1 }
    return view(0..<end).reduce(0) { hash, byte in
      byte.isWhitespace ? hash : (hash &+ UInt64(Folding.quote(byte)) &+ 1) &* Tokens.multiplier
    }
  }
}
