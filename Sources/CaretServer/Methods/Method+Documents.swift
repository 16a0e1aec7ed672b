import CaretRPC
import CaretSystem
import CaretText
import CaretWorkspace

extension Method {
  static let documents: [Method] = [
    Method(name: "textDocument/didOpen", isRequest: false, handler: didOpen),
    Method(name: "textDocument/didChange", isRequest: false, handler: didChange),
    Method(name: "textDocument/didSave", isRequest: false, handler: didSave),
    .notification("textDocument/didClose") { $0.server.close(try $0.buffer()) },
    Method(name: "caret/open", isRequest: true, handler: open),
    .request("caret/text") { try $0.text(of: $0.acknowledgedDocument()) },
    Method(name: "caret/refresh", isRequest: true, handler: refresh),
    Method(name: "caret/save", isRequest: true, handler: save),
  ]

  private static func didOpen(_ call: Call) throws -> Reply {
    let item = try call.params["textDocument"].object()
    let text = try item["text"].documentText()
    let connection = call.connection
    return try Opening(
      call: call, uri: call.uri(), text: text, version: item["version"].given?.version() ?? 0,
      lineEnding: connection.client.takesOffers ? LineEnding(usualIn: text) ?? .lf : nil,
      watches: connection.options.watchesFiles
    ).perform { _ in .null }
  }

  private static func open(_ call: Call) throws -> Reply {
    let params = call.params
    let resumed = try params["resumes"].given?.times()
    return try Opening(
      call: call, uri: call.uri(), text: params["text"].given?.documentText(),
      baseText: params["baseText"].given?.documentText(),
      version: params["version"].given?.version() ?? 0, lineEnding: params["eol"].given?.lineEnding(),
      charset: params["encoding"].given?.charset(), watches: true,
      allowsJournal: params["journal"].given?.bool() ?? true
    ).perform { buffer in
      if let resumed { call.server.journaling.resume(buffer.document, after: resumed) }
      return call.text(of: buffer.document).adding(["file": call.server.files[buffer.document]?.form.json ?? .null])
    }
  }

  private static func didChange(_ call: Call) throws -> Reply {
    let buffer = try call.buffer()
    let entries = call.params["contentChanges"]
    let read: @Sendable () throws -> [ContentChange] = {
      try entries.elements().map { entry in
        ContentChange(range: try entry.object()["range"].given?.range(), text: try entry["text"].documentText())
      }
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
    return .after(cost: report.cost) {
      try report.prepared()
    } then: { prepared in
      call.server.update(buffer, cost: prepared.cost + buffer.lagCost) { try $0.commit(prepared, version: version) }
    }
  }

  private static func didSave(_ call: Call) throws -> Reply {
    let buffer = try call.buffer()
    let charset = try call.params["encoding"].given?.charset()
    // The save shows that the client has reported all that it did.
    if buffer.isHoldingReport { call.server.offers.settle(buffer) }
    guard let file = call.server.files[buffer.document] else { return .now(.null) }
    let text = try call.viewpoint(of: buffer).text
    return try file.endGuarding(for: buffer, holding: text) { outcome in
      charset.map(file.file.name)
      switch outcome {
      case .unwritten: return file.editorSaved(text, by: buffer.client.session)
      case .written: return try call.server.catchUp(withFileOf: buffer.document) { .now(.null) }
      case .needsSaving:
        return try file.save(file.request(through: buffer.uri, isSaving: true), for: call.connection.id) { _ in .null }
      }
    }
  }

  private static func refresh(_ call: Call) throws -> Reply {
    let isSaving = try call.params["saving"].given?.bool() ?? false
    let guards = try call.params["guard"].given?.bool()
    let document = try call.acknowledgedDocument()
    let file = try call.file(of: document)
    let buffer = call.buffer(of: document)
    let answer = { () -> JSON in
      [
        "revision": .int(document.revision(for: call.connection.id)), "unsaved": .bool(document.hasUnsavedChanges),
        "baseText": document.saved.map { .document($0.text, lineEnding: buffer?.lineEnding) } ?? .null,
        "file": file.form.json,
      ]
    }
    let refresh = {
      try file.refresh(file.request(through: call.uri(), isSaving: isSaving)) { _ in
        if guards == true { buffer.map(file.beginGuarding) }
        guard call.connection.options.isVisitor else { return .now(answer()) }
        return .now(
          answer().adding(["secret": .bool(call.server.secrets.hidesFromAgents(document, askedAs: try call.uri()))]))
      }
    }
    guard let guards, let buffer else { return try refresh() }
    return try file.endGuarding(for: buffer, holding: call.viewpoint(of: buffer).text) { outcome in
      guard outcome == .needsSaving && !guards else { return try refresh() }
      let request = try file.request(through: call.uri(), isSaving: true)
      return try file.save(request, for: call.connection.id) { _ in answer() }
    }
  }

  private static func save(_ call: Call) throws -> Reply {
    let document = try call.acknowledgedDocument()
    let file = try call.file(of: document)
    return try file.save(file.request(through: call.uri(), isSaving: true), for: call.connection.id) {
      ["revision": .int($0)]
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
    return ["revision": .int(revision), "text": .document(text, lineEnding: buffer(of: document)?.lineEnding)]
  }
}

extension Field {
  fileprivate func charset() throws -> Charset {
    guard let charset = Charset(known: try string()) else { throw error("names no encoding that ICU knows") }
    return charset
  }

  /// The line end itself, or its name.
  fileprivate func lineEnding() throws -> LineEnding {
    try LineEnding.allCases.first { value?.stringValue?.lowercased() == "\($0)" } ?? choice()
  }
}
