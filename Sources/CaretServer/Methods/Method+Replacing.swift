import CaretRPC
import CaretRebase
import CaretWorkspace

extension Method {
  static let replacing: [Method] = [
    .cancellable("caret/replace", replace),
    Method(name: "caret/discard", isRequest: true, handler: discard),
    .cancellable("caret/rebase", rebase),
  ]

  private static func replace(_ call: Call) throws -> Reply {
    let params = call.params
    let text = try params["text"].documentText()
    let baseText = try params["baseText"].given?.documentText()
    let baseRevision = try params["baseRevision"].given?.integer()
    let source = try params["source"].given?.string() ?? "replace"
    guard baseText == nil || baseRevision == nil else {
      throw params["baseText"].error("cannot be given with baseRevision")
    }
    let document = try call.acknowledgedDocument()
    let file = call.server.files[document]
    let encoding = try call.encoding(changing: file?.file.encoding ?? .utf8)
    let client = call.connection.id
    let serial = call.buffer(of: document)?.serial
    let cost = Replacement.cost(
      live: document.text.count, text: text.count, base: baseText?.count ?? baseRevision.map { _ in text.count })
    return call.replace(document, cost: cost, source: source) { document in
      let buffer = document.buffers.first { $0.serial == serial }
      let base =
        try baseRevision.map { try document.base($0, for: client) }
        ?? baseText.map { document.base(buffer?.adopting($0) ?? $0) }
      return document.replacement(with: buffer?.adopting(text) ?? text, from: base)
    } then: { answer in
      file?.want(encoding)
      return .now(answer)
    }
  }

  private static func discard(_ call: Call) throws -> Reply {
    let uri = try call.uri()
    let document = try call.acknowledgedDocument()
    let author = call.buffer(of: document)?.author ?? Author(call.connection.client)
    // A file that cannot be read must not keep abandoned typing alive.
    return try call.server.catchUp(withFileOf: document) {
      guard document.isOpen else { throw RPCError.unknownDocument(uri) }
      return call.server.update(document, cost: 3 * document.text.count) {
        try $0.discard(by: author)
      } then: {
        if let file = call.server.files[document], !document.hasUnsavedChanges { file.want(file.file.encoding) }
        return .now(["revision": .int(document.revision(for: author.client))])
      }
    }
  }

  /// Each selection is answered in its own place, even where two meet.
  private static func rebase(_ call: Call) throws -> Reply {
    let (old, new) = try (call.params["oldText"].documentText(), call.params["newText"].documentText())
    let (selections, encoding) = (call.params["selections"], call.connection.encoding)
    return .after(cost: old.count + new.count + selections.count * JSON.rangeSize) {
      let pairs = try selections.selections()
      let change = TextChange(from: Rope(old), to: new)
      let landed = pairs.map {
        let selection = change.before.selection($0, encoding).onGraphemeBoundaries(of: change.before, rounding: .right)
        return change.carry(selection).onGraphemeBoundaries(of: change.after, rounding: .right)
      }
      return [
        "selections": .selections(landed, in: change.after, encoding),
        "edits": .edits(change.addressableEdits, in: change.before, encoding),
      ] as JSON
    } then: {
      .now($0)
    }
  }
}

extension Call {
  /// Merges `text` in from `base`, and hands `finish` the answer that `caret/replace` gives.
  func replace(
    _ document: Document, with text: ArraySlice<UInt8>, from base: Snapshot?, source: String,
    then finish: @escaping (JSON) throws -> Reply = Reply.now
  ) -> Reply {
    let cost = Replacement.cost(live: document.text.count, text: text.count, base: base?.text.count)
    return replace(document, cost: cost, source: source, { $0.replacement(with: text, from: base) }, then: finish)
  }

  /// The diffs hold up nobody. Only the commit has the document to itself.
  fileprivate func replace(
    _ document: Document, cost: Int, source: String, _ make: @escaping @Sendable (Document) throws -> Replacement,
    then finish: @escaping (JSON) throws -> Reply = Reply.now
  ) -> Reply {
    let buffer = buffer(of: document)
    let author = buffer?.author ?? Author(connection.client)
    return server.study(document, cost: cost) {
      try make($0).prepared()
    } then: { prepared in
      guard document.isOpen else { throw RPCError.unknownDocument(try uri()) }
      return server.change(document, cost: document.cost(ofCommitting: prepared)) {
        let (conflicts, events) = try $0.commit(prepared, by: author, cause: .replacement(label: source))
        return (conflicts, events)
      } then: { conflicts in
        try finish([
          "revision": .int(document.revision(for: connection.id)),
          "conflicts": .conflicts(conflicts, in: document.text, encoding, as: buffer?.form),
        ])
      }
    }
  }
}
