import CICU
import CaretText

/// Columns in the order of the text, counted from the start of a row. `RowPlacer` says where they are drawn.
extension RowLayout {
  /// The display column of `offset` on its row, from zero.
  package func column(at offset: Int, in text: Rope, side: Side = .right) -> Int {
    column(at: offset, onRow: row(at: offset, in: text, side: side), in: text)
  }

  /// An `offset` before `row` counts as its start. It must not lie past the row's end.
  package func column(at offset: Int, onRow row: Range<Int>, in text: Rope) -> Int {
    let measured = max(row.lowerBound, min(offset, measuredEnd(of: row, in: text)))
    let column = advance(through: row.lowerBound..<measured, in: text, untilColumn: .max).column
    guard measured < offset else { return column }
    return column + text.position(at: offset, .utf32).character - text.position(at: measured, .utf32).character
  }

  /// The first position of `row` at or beyond `column`, else its last. The end of a wrapped row is the start of the
  /// next, so there the last position is the one before the last grapheme.
  package func offset(atColumn column: Int, onRow row: Range<Int>, in text: Rope) -> Int {
    let offset = offset(reachingColumn: column, onRow: row, in: text)
    guard offset == row.upperBound && isWrapped(row, in: text) else { return offset }
    // A row can start inside a cluster that is longer than `Graphemes.context`.
    return max(row.lowerBound, text.graphemeBoundary(before: offset))
  }

  /// The first position of `row` at or beyond `column`, else its end.
  func offset(reachingColumn column: Int, onRow row: Range<Int>, in text: Rope) -> Int {
    let measured = measuredEnd(of: row, in: text)
    let (offset, reached) = advance(through: row.lowerBound..<measured, in: text, untilColumn: column)
    guard reached < column && measured < row.upperBound else { return offset }
    var position = text.position(at: measured, .utf32)
    position.character += min(column - reached, row.count)
    return min(row.upperBound, text.graphemeBoundary(at: text.offset(at: position, .utf32), rounding: .right))
  }

  /// From here on, each scalar of `row` counts as one column.
  func measuredEnd(of row: Range<Int>, in text: Rope) -> Int {
    guard softWrap == nil && row.count > Self.sectionLength else { return row.upperBound }
    return text.graphemeBoundary(at: text.scalarStart(at: row.lowerBound + Self.sectionLength), rounding: .left)
  }

  private func advance(through range: Range<Int>, in text: Rope, untilColumn goal: Int) -> (offset: Int, column: Int) {
    text.bytes(in: range).withUnsafeBufferPointer { bytes in
      var offset = 0
      var column = 0
      while offset < bytes.count && column < goal {
        let cell = cell(in: bytes, at: offset, column: column)
        offset = cell.end
        column &+= cell.columns
      }
      return (range.lowerBound + offset, column)
    }
  }

  /// One grapheme as it is laid out.
  struct Cell {
    var end: Int
    var columns: Int
    /// Whether it stays on its row even past the margin.
    var isBlank: Bool
  }

  /// The grapheme at `offset`, if it starts in `column`. `bytes` hold no line break.
  @inline(__always) func cell(in bytes: ByteView, at offset: Int, column: Int) -> Cell {
    let (byte, next) = (bytes[offset], offset &+ 1)
    if byte == .tab { return Cell(end: next, columns: tabWidth - column % tabWidth, isBlank: true) }
    if byte < 0x80 && (next == bytes.count || bytes[next] < 0x80) {
      return Cell(end: next, columns: 1, isBlank: byte == .space)
    }
    return Self.unicodeCell(in: bytes, at: offset)
  }

  private static func unicodeCell(in bytes: ByteView, at start: Int) -> Cell {
    let first = bytes.scalar(at: start)
    let base = caret_scalar_cell(first.value)
    var end = start + bytes[start].scalarLength
    var joins = base.joins
    while joins != .byRule && end < bytes.count {
      joins = caret_scalar_cell(bytes.scalar(at: end).value).joins
      guard joins == .previous else { break }
      end += bytes[end].scalarLength
    }
    if joins == .byRule { end = start + Graphemes.boundary(in: bytes.view(start..<bytes.count), after: 0) }
    let second = start + bytes[start].scalarLength
    let asksForEmoji = second < end && bytes.scalar(at: second) == "\u{FE0F}"
    return Cell(end: end, columns: asksForEmoji ? 2 : Int(base.columns), isBlank: isBreakingBlank(first))
  }

  private static func isBreakingBlank(_ scalar: Unicode.Scalar) -> Bool {
    switch scalar {
    case " ", "\u{1680}", "\u{2000}"..."\u{2006}", "\u{2008}"..."\u{200B}", "\u{205F}", "\u{3000}": true
    default: false
    }
  }
}
