import CICU

/// Boundaries of extended grapheme clusters, from ICU.
package enum Graphemes {
  /// How many bytes on each side of an offset are read. A cluster longer than this, or a longer row of flags, may
  /// be cut at a scalar inside it.
  package static let context = 512

  package static func isBoundary(in text: ByteView, at offset: Int) -> Bool {
    if offset <= 0 || offset >= text.count { return true }
    if text[offset].isContinuation { return false }
    if isPlain(text[offset]) && isPlain(text[text.scalarStart(at: offset - 1)]) {
      return text[offset] != .lf || text[offset - 1] != .cr
    }
    return boundary(in: text, after: text.scalarStart(at: offset - 1)) == offset
  }

  /// The first boundary past `offset`, which must lie before the end.
  package static func boundary(in text: ByteView, after offset: Int) -> Int {
    let next = offset + text[offset].scalarLength
    if next == text.count || (isPlain(text[offset]) && isPlain(text[next]) && text[offset] != .cr) { return next }
    return ask(text, around: offset) { caret_break_following(.grapheme, $0) } ?? next
  }

  /// The last boundary short of `offset`, which must lie after the start.
  package static func boundary(in text: ByteView, before offset: Int) -> Int {
    let previous = text.scalarStart(at: offset - 1)
    if isBoundary(in: text, at: previous) { return previous }
    return ask(text, around: offset) { caret_break_preceding(.grapheme, $0) } ?? previous
  }

  /// Whether a scalar with this first byte only ever joins a neighbour that is not plain, CRLF aside:
  /// all below U+0300, and the ideographs from U+4000 to U+9FFF.
  static func isPlain(_ lead: UInt8) -> Bool {
    lead < 0x80 || (0xC2..<0xCC).contains(lead) || (0xE4...0xE9).contains(lead)
  }

  private static func ask(_ text: ByteView, around offset: Int, _ query: (Int32) -> Int32) -> Int? {
    let start = text.scalarStart(at: max(0, offset - context))
    let window = text.view(start..<text.scalarStart(at: min(text.count, offset + context)))
    guard caret_break_set_text(.grapheme, window.baseAddress, Int32(window.count)) else { return nil }
    let found = query(Int32(offset - start))
    return found < 0 ? nil : start + Int(found)
  }
}

extension Rope {
  package func isGraphemeBoundary(at offset: Int) -> Bool {
    if offset <= 0 || offset >= count { return true }
    return withContext(around: offset) { text, start in Graphemes.isBoundary(in: text, at: offset - start) }
  }

  /// The first boundary past `offset`, or the end of the text.
  package func graphemeBoundary(after offset: Int) -> Int {
    guard offset < count else { return count }
    return withContext(around: offset) { text, start in start + Graphemes.boundary(in: text, after: offset - start) }
  }

  /// The last boundary short of `offset`, or the start of the text.
  package func graphemeBoundary(before offset: Int) -> Int {
    guard offset > 0 else { return 0 }
    return withContext(around: offset) { text, start in start + Graphemes.boundary(in: text, before: offset - start) }
  }

  /// `offset` if it is a boundary, else the edge of its cluster on that side. It also stays if that edge cannot be told
  /// within `Graphemes.context`, so that rounding again never moves it further.
  package func graphemeBoundary(at offset: Int, rounding side: Side) -> Int {
    if isGraphemeBoundary(at: offset) { return offset }
    let edge = side == .left ? graphemeBoundary(before: offset) : graphemeBoundary(after: offset)
    return isGraphemeBoundary(at: edge) ? edge : offset
  }

  /// Hands `body` the text around `offset` in one piece, and the offset where that piece starts.
  private func withContext<Result>(around offset: Int, _ body: (ByteView, Int) -> Result) -> Result {
    let reach = Graphemes.context + 8
    let wanted = max(0, offset - reach)..<min(count, offset + reach)
    var (start, bytes) = chunk(at: offset)
    if wanted.lowerBound < start || wanted.upperBound > start + bytes.count {
      start = scalarStart(at: wanted.lowerBound)
      bytes = self.bytes(in: start..<scalarStart(at: wanted.upperBound))
    }
    return bytes.withUnsafeBufferPointer { body($0, start) }
  }
}
