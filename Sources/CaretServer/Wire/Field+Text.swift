import CaretRPC
import CaretText

/// Reads positions and texts.
extension Field {
  package func position() throws -> Position {
    Position(line: try object()["line"].integer(), character: try self["character"].integer())
  }

  func range() throws -> (start: Position, end: Position) {
    (try object()["start"].position(), try self["end"].position())
  }

  func selections() throws -> [(anchor: Position, active: Position)] {
    try elements(atMost: SelectionSet.limit).map { (try $0.object()["anchor"].position(), try $0["active"].position()) }
  }

  /// A text that must fit in a document.
  func documentText() throws -> ArraySlice<UInt8> {
    let text = try text()
    guard text.count <= documentSizeLimit else {
      throw RPCError.requestFailed(
        "\(path) is over the limit of \(documentSizeLimit >> 20) MiB for a document", reason: "tooLarge")
    }
    return text
  }

  /// An editor's version of a document.
  func version() throws -> Int { try integer(in: Int.min...Int.max) }
}
