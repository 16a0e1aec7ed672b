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
    let rows = try fields.map(row)
    do {
      return try OwnRows(checking: rows, in: text)
    } catch {
      let field =
        switch error.part {
        case .start: fields[error.row]["start"]
        case .end: fields[error.row]["end"]
        case .stop(let index): try fields[error.row]["stops"].elements()[index]["character"]
        }
      throw field.error(error.problem)
    }
  }

  private func row(_ field: Field) throws -> OwnRows.Row {
    let (start, end) = try field.range()
    let (first, last) = try (offset(of: start, field["start"]), offset(of: end, field["end"]))
    guard first <= last else { throw field["end"].error("must not lie before the row's start") }
    let stops = try field["stops"].given?.elements().map { stop in
      let character = try stop.object()["character"]
      let offset = try offset(of: Position(line: start.line, character: character.integer()), character)
      return OwnRows.Stop(distance: offset - first, x: try stop["x"].scrollOffset())
    }
    return OwnRows.Row(first..<last, stops: stops ?? [])
  }

  private func offset(of position: Position, _ field: Field) throws -> Int {
    let offset = text.offset(at: position, encoding)
    guard text.position(at: offset, encoding) == position else {
      throw field.error("must lie in the text, between two graphemes")
    }
    return offset
  }
}
