@_exported import CaretRebase

/// What an offset counts, from the start of a text.
public enum OffsetUnit: Sendable {
  /// Bytes of UTF-8, as in `String.utf8`.
  case utf8
  /// Code units of UTF-16, as in `String.utf16` and `NSRange`.
  case utf16
}

/// A text whose offsets are given and taken in an embedder's unit.
struct MeasuredText {
  let rope: Rope
  private let encoding: PositionEncoding

  init(_ rope: Rope, _ unit: OffsetUnit) {
    self.rope = rope
    encoding = unit == .utf8 ? .utf8 : .utf16
  }

  /// An offset inside a code point or a CRLF moves back to its start.
  func bytes(_ offset: Int) throws(CaretError) -> Int {
    let length = units(rope.count)
    guard (0...length).contains(offset) else { throw CaretError("offset \(offset) is outside the text, 0...\(length)") }
    let found = rope.offset(afterUnits: offset, encoding)
    return rope.splitsCRLF(at: found) ? found - 1 : found
  }

  func units(_ offset: Int) -> Int { rope.units(upTo: offset, encoding) }

  func units(_ range: Range<Int>) -> Range<Int> { units(range.lowerBound)..<units(range.upperBound) }
}

extension String {
  /// Throws if it is too long for a document.
  func documentBytes() throws(CaretError) -> ArraySlice<UInt8> {
    guard utf8.count <= documentSizeLimit else { throw .textTooLarge }
    return ArraySlice(utf8)
  }
}
