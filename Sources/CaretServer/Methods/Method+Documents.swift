import CaretRPC
import CaretSystem
import CaretText
import CaretWorkspace

extension Method {
  static let documents: [Method] = [
    Method(name: "textDocument/didOpen", isRequest: false, handler: didOpen),
    Method(name: "textDocument/didChange", isRequest: false, handler: didChange),
    .notification("textDocument/didClose") { $0.server.close(try $0.buffer()) },
    Method(name: "caret/open", isRequest: true, handler: open),
    .request("caret/text") { try $0.text(of: $0.acknowledgedDocument()) },
  ]

  private static func didOpen(_ call: Call) throws -> Reply {
    let item = try call.params["textDocument"].object()
    let text = try item["text"].documentText()
    let connection = call.connection
    return try Opening(
      call: call, uri: call.uri(), text: text, version: item["version"].given?.version() ?? 0,
      form: BufferForm(lineEnd: connection.client.takesOffers ? LineEnding(usualIn: text) ?? .lf : nil),
      watches: connection.options.watchesFiles
    ).perform { _ in .null }
  }

  private static func open(_ call: Call) throws -> Reply {
    let params = call.params
    let resumed = try params["resumes"].given?.times()
    let text = try params["text"].given?.documentText()
    let claim = try BufferClaim(params)
    let eol = try params["eol"].given?.lineEnding()
    return try Opening(
      call: call, uri: call.uri(), text: text, base: params["baseText"].given.map { .given(try $0.documentText()) },
      version: params["version"].given?.version() ?? 0,
      form: claim?.form(for: text ?? []) ?? BufferForm(lineEnd: eol), claim: claim,
      charset: params["encoding"].given?.charset(), watches: true,
      allowsJournal: params["journal"].given?.bool() ?? true
    ).perform { buffer in
      if let resumed { call.server.journaling.resume(buffer.document, after: resumed) }
      let revision = buffer.document.revision(for: call.connection.id)
      let head: JSON = claim == nil ? call.text(of: buffer.document) : ["revision": .int(revision)]
      return head.adding(["file": call.server.files[buffer.document]?.form.json ?? .null])
    }
  }

  private static func didChange(_ call: Call) throws -> Reply {
    let buffer = try call.buffer()
    let entries = call.params["contentChanges"]
    let read: @Sendable () throws -> [ContentChange] = {
      try entries.elements().map { try $0.contentChange() }
    }
    return try .attempt {
      .after(cost: entries.count * JSON.rangeSize, read) { try receive($0, in: buffer, by: call) }
    } then: { result in
      // A client that is out of sync has been told so.
      if case .failure(let error) = result, error as? WorkspaceError != .outOfSync(uri: buffer.uri) {
        call.server.publish(buffer.loseSync())
      }
      return .now(try result.get())
    }
  }

  private static func receive(_ changes: [ContentChange], in buffer: Buffer, by call: Call) throws -> Reply {
    let version = try call.params["textDocument"]["version"].given?.version() ?? buffer.version
    try buffer.admit(changes)
    guard !buffer.client.takesOffers else {
      let document = buffer.document
      // Only the file can tell a reload, which must spare the others' typing, from an edit.
      let isInDoubt =
        document.hasTyping(ofOthersThan: buffer.client) && call.server.files[document]?.looksNew() == true
      return try call.server.catchUp(withFileOf: isInDoubt ? document : nil) {
        call.server.update(buffer, cost: changes.cost(in: document.text)) {
          try $0.receiveAmidOffers(changes, version: version)
        }
      }
    }
    let report = try buffer.report(changes, applied: call.applied())
    let check = try TextCheck(call.params["check"])
    return .after(cost: report.cost + (check?.cost(for: buffer.document.text) ?? 0)) {
      let prepared = try report.prepared()
      try check?.verify(prepared.text, prepared.holding)
      return prepared
    } then: { (prepared: EditorReport.Prepared) in
      call.server.update(buffer, cost: prepared.cost + buffer.lagCost) {
        try $0.commit(prepared, version: version)
      } then: {
        call.server.states.tell(of: buffer.document)
        return .now(.null)
      }
    }
  }
}

extension Call {
  /// The document, after taking note of `applied` if this connection has it open.
  func acknowledgedDocument() throws -> Document {
    let document = try document()
    if let buffer = buffer(of: document) { _ = try viewpoint(of: buffer) }
    return document
  }

  func file(of document: Document) throws -> DocumentFile {
    guard let file = server.files[document] else {
      throw RPCError.requestFailed("\(RPCError.quoted(try uri())) names no file on this machine", reason: "io")
    }
    return file
  }

  fileprivate func text(of document: Document) -> JSON {
    let (text, revision) = document.read(by: connection.id)
    return ["revision": .int(revision), "text": .document(text, as: buffer(of: document)?.form)]
  }
}
