import CaretRPC
import CaretSystem
import CaretText
import CaretWorkspace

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

  func contentChange() throws -> ContentChange {
    let text = try object()["text"].documentText()
    if let (start, end) = try self["range"].given?.range() {
      return ContentChange(.range(start: start, end: end), text: text)
    }
    guard self["keepFirst"].isPresent else { return ContentChange(.whole, text: text) }
    guard text.last ?? .lf == .lf else { throw self["text"].error("must be whole lines, each with its LF") }
    return try ContentChange(
      .lines(
        keepFirst: self["keepFirst"].integer(), keepLast: self["keepLast"].integer(),
        hasFinalLineEnd: self["finalEol"].bool()),
      text: text)
  }

  func charset() throws -> Charset {
    guard let charset = Charset(known: try string()) else { throw error("names no encoding that ICU knows") }
    return charset
  }

  /// The line end itself, or its name.
  func lineEnding() throws -> LineEnding {
    try LineEnding.allCases.first { value?.stringValue?.lowercased() == "\($0)" } ?? choice()
  }

  /// An editor's version of a document.
  func version() throws -> Int { try integer(in: Int.min...Int.max) }
}
