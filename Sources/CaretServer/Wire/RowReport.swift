import CaretLayout
import CaretRPC
import CaretText

/// Reads the rows that a client has laid out. Other positions are moved to the nearest that exists, but a break that
/// does not fit the text means that the client has laid out another.
struct RowReport: Sendable {
  let text: Rope
  let encoding: PositionEncoding

  /// Nil for none.
  func rows(_ fields: [Field]) throws -> OwnRows? {
    var rows: [OwnRows.Row] = []
    for field in fields {
      let (start, end) = try field.range()
      let (first, last) = try (offset(of: start, field["start"]), offset(of: end, field["end"]))
      guard end.line == start.line && first <= last else {
        throw field["end"].error("must lie on the line of the row's start, and not before it")
      }
      if let previous = rows.last?.range, first < previous.upperBound || first == previous.lowerBound {
        throw field["start"].error("must lie after the row before it")
      }
      let stops = try field["stops"].given?.elements().map { try stop($0, onLine: start.line, in: first..<last) }
      rows.append(OwnRows.Row(first..<last, stops: stops ?? []))
    }
    return rows.isEmpty ? nil : OwnRows(rows, in: text)
  }

  private func stop(_ field: Field, onLine line: Int, in row: Range<Int>) throws -> OwnRows.Stop {
    let character = try field.object()["character"]
    let offset = try offset(of: Position(line: line, character: character.integer()), character)
    guard row.encloses(offset..<offset) else { throw character.error("must lie on its row") }
    return OwnRows.Stop(distance: offset - row.lowerBound, x: try field["x"].scrollOffset())
  }

  private func offset(of position: Position, _ field: Field) throws -> Int {
    let offset = text.offset(at: position, encoding)
    guard text.position(at: offset, encoding) == position && text.isGraphemeBoundary(at: offset) else {
      throw field.error("must lie in the text, between two graphemes")
    }
    return offset
  }
}
