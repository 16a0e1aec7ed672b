/// Converts many offsets to positions. Ascending offsets that lie close together cost only the bytes between them.
package struct PositionSweep {
  /// Past this many bytes, a search from the root is quicker than reading on.
  private static let longestWalk = 512

  private let text: Rope
  private let encoding: PositionEncoding
  private let hasCRsThatAreText: Bool
  private var offset = 0
  private var position = Position(line: 0, character: 0)
  private var chunk: (start: Int, bytes: [UInt8]) = (0, [])

  package init(_ text: Rope, _ encoding: PositionEncoding) {
    self.text = text
    self.encoding = encoding
    hasCRsThatAreText = text.hasCRs(thatAreTextIn: encoding)
  }

  /// `target` must not lie inside a CRLF.
  package mutating func position(at target: Int) -> Position {
    if hasCRsThatAreText { return text.position(at: target, encoding) }
    if target < offset || target - offset > Self.longestWalk {
      (offset, position) = (target, text.position(at: target, encoding))
    }
    var previous: UInt8 = 0
    while offset < target {
      if offset < chunk.start || offset >= chunk.start + chunk.bytes.count { chunk = text.chunk(at: offset) }
      let part = offset - chunk.start..<min(target - chunk.start, chunk.bytes.count)
      var (line, character) = (position.line, position.character)
      chunk.bytes.withUnsafeBufferPointer { [encoding] whole in
        let bytes = whole.view(part)
        var lineStart = 0
        while let end = ByteScan.firstLineBreak(in: bytes, from: lineStart) {
          if bytes[end] == .cr || (end > 0 ? bytes[end &- 1] : previous) != .cr { line &+= 1 }
          (lineStart, character) = (end &+ 1, 0)
        }
        for byte in bytes.view(lineStart..<bytes.count) where !byte.isContinuation {
          character &+= byte < 0x80 ? 1 : encoding.units(ofScalarWithLength: byte.scalarLength)
        }
        previous = bytes[bytes.count &- 1]
      }
      (offset, position) = (offset + part.count, Position(line: line, character: character))
    }
    return position
  }
}
