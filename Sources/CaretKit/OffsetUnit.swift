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
  let unit: OffsetUnit
  private var encoding: PositionEncoding { unit == .utf8 ? .utf8 : .utf16 }

  init(_ rope: Rope, _ unit: OffsetUnit) {
    self.rope = rope
    self.unit = unit
  }

  /// An offset inside a code point or a CRLF moves back to its start.
  func bytes(_ offset: Int) throws(CaretError) -> Int {
    let length = units(rope.count)
    guard (0...length).contains(offset) else { throw CaretError("offset \(offset) is outside the text, 0...\(length)") }
    let found = rope.offset(afterUnits: offset, encoding)
    return rope.splitsCRLF(at: found) ? found - 1 : found
  }

  func bytes(_ range: Range<Int>) throws(CaretError) -> Range<Int> {
    try bytes(range.lowerBound)..<bytes(range.upperBound)
  }

  func bytes(_ selection: Selection) throws(CaretError) -> Selection {
    Selection(anchor: try bytes(selection.anchor), active: try bytes(selection.active))
  }

  /// Refuses an offset that `bytes` would move.
  func exactBytes(_ offset: Int) throws(CaretError) -> Int {
    let found = try bytes(offset)
    guard units(found) == offset else { throw CaretError("offset \(offset) is inside a code point or a CRLF") }
    return found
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
