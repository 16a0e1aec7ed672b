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
    let (params, client, uri) = (call.params, call.connection.id, try call.uri())
    let text = try params["text"].documentText()
    let baseText = try params["baseText"].given?.documentText()
    let baseRevision = try params["baseRevision"].given?.integer()
    let source = try params["source"].given?.string() ?? "replace"
    guard baseText == nil || baseRevision == nil else {
      throw params["baseText"].error("cannot be given with baseRevision")
    }
    let document = try call.acknowledgedDocument()
    let buffer = call.buffer(of: document)
    let author = buffer?.author ?? Author(call.connection.client)

    let base =
      try baseRevision.map { try document.base($0, for: client) }
      ?? baseText.map { document.base(buffer?.adopting($0) ?? $0) }
    let replacement = document.replacement(with: buffer?.adopting(text) ?? text, from: base)
    return .after(cost: replacement.cost, replacement.prepared) { prepared in
      guard document.isOpen else { throw RPCError.unknownDocument(uri) }
      let (conflicts, events) = try document.commit(prepared, by: author, cause: .replacement(label: source))
      call.server.publish(events)
      return .now([
        "revision": .int(document.revision(for: client)),
        "conflicts": .conflicts(conflicts, in: document.text, call.connection.encoding, lineEnding: buffer?.lineEnding),
      ])
    }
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
