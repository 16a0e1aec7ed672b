import CaretRPC
import CaretStorage
import CaretSystem
import CaretText
import CaretWorkspace

extension Method {
  static let saving: [Method] = [
    Method(name: "textDocument/didSave", isRequest: false, handler: didSave),
    Method(name: "caret/refresh", isRequest: true) { call in try call.checkingText { try refresh(call) } },
    Method(name: "caret/save", isRequest: true) { call in try call.checkingText { try save(call) } },
  ]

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
      case .unwritten: return try file.editorSaved(text, by: buffer.client.session)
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
    let isBrief = try call.params["brief"].given?.bool() ?? (buffer.map(call.server.states.tells) == true)
    let answer = { () -> JSON in
      [
        "revision": .int(document.revision(for: call.connection.id)), "unsaved": .bool(document.hasUnsavedChanges),
        "baseText": document.saved.flatMap { isBrief ? nil : .document($0.text, as: buffer?.form) } ?? .null,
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
    var request = try file.request(through: call.uri(), isSaving: true)
    request.encoding = try call.encoding(changing: file.file.wanted ?? file.file.encoding)
    request.expiry = try call.params["deadline"].given?.integer()
    if let expiry = request.expiry {
      let scheduler = call.server.scheduler
      request.deadline = scheduler.now + min(expiry - scheduler.date(), DocumentFile.patience)
    }
    if let ending = try call.params["eol"].given?.lineEnding() {
      let buffer = call.buffer(of: document)
      let form = buffer?.form ?? BufferForm()
      guard !form.crIsText || ending == .lf || (ending == .crlf && form.lineEnd != nil) else {
        throw RPCError.requestFailed("the editor would take those line ends for text", reason: "notText")
      }
      if !form.crIsText || form.lineEnd != nil {
        request.lineEnds = (ending, form, buffer?.author ?? Author(call.connection.client))
      }
    }
    return try file.save(request, for: call.connection.id) { ["revision": .int($0)] }
  }
}

extension Call {
  /// What `encoding` and `bom` in these params make of a file's encoding; nil if neither is given.
  func encoding(changing present: FileEncoding) throws -> FileEncoding? {
    let (charset, isMarked) = try (params["encoding"].given?.charset(), params["bom"].given?.bool())
    guard charset != nil || isMarked != nil else { return nil }
    let keepsMark = present.hasByteOrderMark && (charset ?? present.charset) == present.charset
    return FileEncoding(charset ?? present.charset, isMarked: isMarked ?? keepsMark)
  }
}
