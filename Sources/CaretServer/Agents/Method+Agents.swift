import CaretRPC
import CaretStorage
import CaretSystem
import CaretText
import CaretWorkspace

extension Method {
  /// For an agent that works on the live text.
  static let agents: [Method] = [
    .cancellable("caret/write") { try Writing($0).perform() },
    Method(name: "caret/editors", isRequest: true, handler: editors),
    .cancellable("caret/reveal", reveal),
  ]

  /// In milliseconds: how often a reveal looks whether the typing has paused.
  private static let typingCheck = 100

  private static func editors(_ call: Call) throws -> Reply {
    let server = call.server
    let files = server.workspace.documents.values
      .filter { server.files[$0] != nil && server.isEdited($0) && server.secrets[$0] == nil }
      .sorted { $0.location.uri < $1.location.uri }
      .map { OpenFileSummary($0, server.lookout) }
    let encoding = call.connection.encoding
    return .after(cost: nil) {
      files.filter { !$0.isSecret }.map { $0.json(encoding) }
    } then: {
      .now(["files": .array($0)])
    }
  }

  private static func reveal(_ call: Call) throws -> Reply {
    let ends = try call.params["range"].range()
    let waits = try call.params["wait"].given?.bool() ?? false
    let document = try call.file(of: call.acknowledgedDocument()).document
    let range = document.text.selection(ends, call.connection.encoding).range
    let deadline = call.server.scheduler.now + (waits ? 2 * Ledger.typingPause : 0)
    return show(range, of: document.revision, in: document, by: deadline, on: call.server)
  }

  /// `range` is in the text of that `revision`.
  private static func show(
    _ range: Range<Int>, of revision: Int, in document: Document, by deadline: Int, on server: Server
  ) -> Reply {
    let watched = document.buffers.filter { !$0.views.isEmpty }
    let idle = watched.filter { !$0.isBeingTypedIn }
    if idle.count < watched.count && server.scheduler.now < deadline {
      return .pause(milliseconds: typingCheck) { show(range, of: revision, in: document, by: deadline, on: server) }
    }
    let since = EditList.composing(ArraySlice(document.commits(since: revision)?.map(\.edits) ?? []))
    let text = document.text
    let ends = [range.lowerBound, range.upperBound].map { place in
      let shift = since.prefix { $0.range.upperBound <= place }.reduce(0) { $0 + $1.text.count - $1.range.count }
      return text.scalarStart(at: min(place + shift, text.count))
    }
    let moved = Selection(anchor: ends[0], active: ends[1]).onGraphemeBoundaries(of: text, rounding: .right).range
    server.publish(idle.flatMap(\.views).flatMap { $0.show(moved) })
    return .now(["shown": .int(idle.count), "typing": .int(watched.count - idle.count)])
  }
}

extension Server {
  /// Whether anybody but a visitor has it open.
  func isEdited(_ document: Document) -> Bool {
    document.buffers.contains { connection(of: $0)?.options.isVisitor != true }
  }

  func editedDocument(at location: Location) -> Document? {
    workspace.document(at: location).flatMap { isEdited($0) ? $0 : nil }
  }
}
