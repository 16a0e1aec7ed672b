/// Reads small parts of a rope, quickly when they lie close together.
package struct RopeReader {
  private let text: Rope
  private var chunk: (start: Int, bytes: [UInt8]) = (0, [])

  package init(_ text: Rope) { self.text = text }

  mutating func splitsCRLF(at offset: Int) -> Bool {
    offset > 0 && offset < text.count && byte(at: offset - 1) == .cr && byte(at: offset) == .lf
  }

  /// Adds to `edits` one that puts `part` of this text in place of `range`.
  package mutating func copy(_ part: Range<Int>, over range: Range<Int>, into edits: inout EditList) {
    seek(part.lowerBound)
    guard part.upperBound <= chunk.start + chunk.bytes.count else {
      return edits.append(range, copying: part, of: text)
    }
    let start = chunk.start
    chunk.bytes.withUnsafeBufferPointer {
      edits.append(range, view: $0.view(part.lowerBound - start..<part.upperBound - start))
    }
  }

  private mutating func byte(at offset: Int) -> UInt8 {
    seek(offset)
    return chunk.bytes[offset - chunk.start]
  }

  private mutating func seek(_ offset: Int) {
    if offset < chunk.start || offset >= chunk.start + chunk.bytes.count { chunk = text.chunk(at: offset) }
  }
}
