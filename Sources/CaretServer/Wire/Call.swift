import CaretRPC
import CaretStorage
import CaretText
import CaretWorkspace

/// One call of a method: who made it, and with what.
struct Call {
  private static let longestURI = 16 << 10

  let server: Server
  let connection: Connection
  let params: Field

  /// `uri`, or LSP's `textDocument.uri`.
  func uri() throws -> String {
    try (params["textDocument"].isPresent ? params["textDocument"]["uri"] : params["uri"]).string(
      atMost: Self.longestURI)
  }

  /// The document, whoever has it open.
  func document() throws -> Document {
    let uri = try uri()
    guard let document = connection.members[uri]?.document ?? server.workspace.documents[FileURI.key(of: uri)] else {
      throw RPCError.unknownDocument(uri)
    }
    return document
  }

  /// This connection's opening of the document.
  func member() throws -> Member {
    let uri = try uri()
    guard let member = try connection.members[uri] ?? member(of: document()) else {
      throw RPCError.requestFailed("this connection has not opened \(RPCError.quoted(uri))", reason: "unknownDocument")
    }
    return member
  }

  /// Under the spelling in these params, if there are several.
  func member(of document: Document) -> Member? {
    (try? uri()).flatMap { connection.members[$0] } ?? document.members.first { $0.client == connection.id }
  }

  /// The view, which starts now if this is its first use. Also takes note of `applied`.
  func view() throws -> View {
    let member = try member()
    let name = try viewName()
    _ = try viewpoint(of: member)
    return try member.view(named: name)
  }

  func viewName() throws -> String { try params["view"].given?.string() ?? "main" }

  func applied() throws -> Int? { try params["applied"].given?.integer() }

  /// The text that the positions in these params are measured in.
  func viewpoint(of member: Member) throws -> Viewpoint { try member.viewpoint(applied: applied()) }

  /// Where each pair of positions in these params lies in the document's present text.
  func selections(_ pairs: [(Position, Position)], of member: Member) throws -> [Selection] {
    let viewpoint = try viewpoint(of: member)
    return viewpoint.catchUp(pairs.map { viewpoint.text.selection($0, member.encoding) })
  }

  /// Where a `{line, character}` in these params lies in the document's present text.
  func offset(_ field: Field, of member: Member) throws -> Int {
    let position = try field.position()
    return try selections([(position, position)], of: member)[0].active
  }

  /// Where a `{start, end}` in these params lies in the document's present text.
  func range(_ field: Field, of member: Member) throws -> Range<Int> {
    try selections([field.range()], of: member)[0].range
  }
}

extension Rope {
  func selection(_ pair: (Position, Position), _ encoding: PositionEncoding) -> Selection {
    let anchor = offset(at: pair.0, encoding)
    return Selection(anchor: anchor, active: pair.0 == pair.1 ? anchor : offset(at: pair.1, encoding))
  }
}
