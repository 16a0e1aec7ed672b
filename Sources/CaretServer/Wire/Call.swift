import CaretEditing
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
  /// Runs the handler once more from its start.
  var again: (() throws -> Reply)?

  /// The same call, as if one part of its params were all of them.
  func with(_ params: Field) -> Call { Call(server: server, connection: connection, params: params, again: again) }

  func run(_ method: Method) throws -> Reply {
    try method.handler(Call(server: server, connection: connection, params: params) { try run(method) })
  }

  /// `uri`, or LSP's `textDocument.uri`.
  func uri() throws -> String {
    try (params["textDocument"].isPresent ? params["textDocument"]["uri"] : params["uri"]).string(
      atMost: Self.longestURI)
  }

  /// The document, whoever has it open.
  func document() throws -> Document {
    let uri = try uri()
    let own = connection.buffers[Location(uri)]?.document
    guard let document = own ?? server.editedDocument(at: server.location(of: uri)) else {
      throw RPCError.unknownDocument(uri)
    }
    return document
  }

  /// This connection's buffer of the document.
  func buffer() throws -> Buffer {
    let uri = try uri()
    guard let buffer = try connection.buffers[Location(uri)] ?? buffer(of: document()) else {
      throw RPCError.requestFailed("this connection has not opened \(RPCError.quoted(uri))", reason: "unknownDocument")
    }
    return buffer
  }

  /// Under the spelling in these params, if there are several.
  func buffer(of document: Document) -> Buffer? {
    (try? uri()).flatMap { connection.buffers[Location($0)] }
      ?? document.buffers.first { $0.client.id == connection.id }
  }

  /// The view, which starts now if this is its first use. Also takes note of `applied`.
  func view() throws -> View {
    let buffer = try buffer()
    let name = try viewName()
    _ = try viewpoint(of: buffer)
    let count = buffer.views.count
    let view = try buffer.view(named: name)
    if buffer.views.count > count { connection.newView = view }
    return view
  }

  /// Runs an action that changes no text on the editor of `view`, and tells everybody what it did.
  func update(_ view: View, _ action: (inout Editor) throws -> Editor.Update) throws {
    server.publish(try view.update(action))
  }

  /// The same for an action that may be long, which must be the first thing that its handler changes. The answer is the
  /// view, and what `more` adds to it.
  func act(
    on view: View, cost: Int, _ action: @escaping @Sendable (inout Editor) throws -> Editor.Update,
    adding more: @escaping () -> JSON = { [:] }
  ) -> Reply {
    server.update(view, cost: cost, again: again) {
      try $0.update(action)
    } then: {
      .now(view.json.adding(more()))
    }
  }

  /// The same for an action that says itself what the answer adds to the view.
  func act(
    on view: View, cost: Int, _ action: @escaping @Sendable (inout Editor) throws -> (Editor.Update, more: JSON)
  ) -> Reply {
    server.change(view, cost: cost, again: again) { view in
      var more = JSON.null
      let events = try view.update { editor in
        let result = try action(&editor)
        more = result.more
        return result.0
      }
      return (more, events)
    } then: {
      .now(view.json.adding($0))
    }
  }

  /// What this connection's positions in the document are measured in.
  var encoding: PositionEncoding { (try? buffer())?.encoding ?? connection.encoding }

  func viewName() throws -> String { try params["view"].given?.string() ?? "main" }

  func applied() throws -> Int? { try params["applied"].given?.integer() }

  /// The text that the positions in these params are measured in.
  func viewpoint(of buffer: Buffer) throws -> Viewpoint { try buffer.viewpoint(applied: applied()) }

  /// Where each pair of positions in these params lies in the document's present text.
  func selections(_ pairs: [(Position, Position)], of buffer: Buffer) throws -> [Selection] {
    try buffer.selections(pairs, applied: applied())
  }

  /// Where a `{line, character}` in these params lies in the document's present text.
  func offset(_ field: Field, of buffer: Buffer) throws -> Int {
    let position = try field.position()
    return try selections([(position, position)], of: buffer)[0].active
  }

  /// Where a `{start, end}` in these params lies in the document's present text.
  func range(_ field: Field, of buffer: Buffer) throws -> Range<Int> {
    try selections([field.range()], of: buffer)[0].range
  }
}

extension Buffer {
  /// Where each pair of positions lies in the document's present text, for a client that had applied that many changes.
  func selections(_ pairs: [(Position, Position)], applied: Int?) throws -> [Selection] {
    let viewpoint = try viewpoint(applied: applied)
    return viewpoint.catchUp(pairs.map { viewpoint.text.selection($0, encoding) })
  }

  /// Of reading that many positions, or pairs of them.
  func cost(ofPositions count: Int, applied: Int?) -> Int {
    count * 4 * Editor.stepCost + (applied == nil && !client.takesOffers ? 0 : lagCost)
  }
}

extension Rope {
  func selection(_ pair: (Position, Position), _ encoding: PositionEncoding) -> Selection {
    let anchor = offset(at: pair.0, encoding)
    return Selection(anchor: anchor, active: pair.0 == pair.1 ? anchor : offset(at: pair.1, encoding))
  }
}
