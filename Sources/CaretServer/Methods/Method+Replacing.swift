import CaretRPC
import CaretRebase
import CaretWorkspace

extension Method {
  static let replacing: [Method] = [
    Method(name: "caret/replace", isRequest: true, handler: replace),
    Method(name: "caret/discard", isRequest: true, handler: discard),
    Method(name: "caret/rebase", isRequest: true, handler: rebase),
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
    let buffer = call.buffer(of: document)
    let base =
      try baseRevision.map { try document.base($0, for: call.connection.id) }
      ?? baseText.map { document.base(buffer?.adopting($0) ?? $0) }
    return call.replace(document, with: buffer?.adopting(text) ?? text, from: base, source: source)
  }

  private static func discard(_ call: Call) throws -> Reply {
    let uri = try call.uri()
    let document = try call.acknowledgedDocument()
    let author = call.buffer(of: document)?.author ?? Author(call.connection.client)
    // A file that cannot be read must not keep abandoned typing alive.
    call.server.files[document]?.refreshReportingFaults()
    let discarding = try document.discarding(for: author.client)
    return .after(cost: discarding.cost, discarding.prepared) { prepared in
      guard document.isOpen else { throw RPCError.unknownDocument(uri) }
      call.server.publish(try document.commitDiscarding(prepared, by: author))
      return .now(["revision": .int(document.revision(for: author.client))])
    }
  }

  /// Each selection is answered in its own place, even where two meet.
  private static func rebase(_ call: Call) throws -> Reply {
    let (old, new) = try (call.params["oldText"].documentText(), call.params["newText"].documentText())
    let (pairs, encoding) = (try call.params["selections"].selections(), call.connection.encoding)
    return .after(cost: old.count + new.count) {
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
    let buffer = buffer(of: document)
    let author = buffer?.author ?? Author(connection.client)
    let replacement = document.replacement(with: text, from: base)
    return .after(cost: replacement.cost, replacement.prepared) { prepared in
      guard document.isOpen else { throw RPCError.unknownDocument(try uri()) }
      let (conflicts, events) = try document.commit(prepared, by: author, cause: .replacement(label: source))
      server.publish(events)
      return try finish([
        "revision": .int(document.revision(for: connection.id)),
        "conflicts": .conflicts(conflicts, in: document.text, connection.encoding, lineEnding: buffer?.lineEnding),
      ])
    }
  }
}
