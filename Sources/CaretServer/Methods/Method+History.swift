import CaretRPC
import CaretRebase
import CaretStorage
import CaretSystem
import CaretText
import CaretWorkspace

extension Method {
  static let history: [Method] = [
    .cancellable("caret/history", entries),
    .cancellable("caret/entryText", entryText),
    .cancellable("caret/entryDiff", entryDiff),
    .cancellable("caret/restore", restore),
    .cancellable("caret/revert", revert),
    Method(name: "caret/forget", isRequest: true, handler: forget),
    Method(name: "caret/flushJournal", isRequest: true) { call in
      guard let journal = call.server.journaling.link.journal else { return .now(.null) }
      return .after(cost: nil, journal.flush) { .now(.null) }
    },
  ]

  private static func entries(_ call: Call) throws -> Reply {
    let limit = try call.params["limit"].given?.integer() ?? 1000
    return try call.readJournal {
      try $0.entries(under: $1, limit: limit)
    } then: { entries in
      .now(["entries": .array((entries ?? []).map { $0.json.adding(["row": .string($0.row)]) })])
    }
  }

  private static func entryText(_ call: Call) throws -> Reply {
    let form = call.ownForm
    return try call.readEntry {
      .now([
        "text": .document($0.after, as: form), "before": .document($0.before, as: form),
      ])
    }
  }

  private static func entryDiff(_ call: Call) throws -> Reply {
    let form = call.ownForm
    let name = try call.journalPath()?.components.last?.bytes ?? []
    return try call.readEntry { change in
      .after(cost: change.before.count + change.after.count) {
        LineDiff(change).unified(name: name)[...]
      } then: {
        .now(["diff": .text(form?.shown($0) ?? $0)])
      }
    }
  }

  /// What is typed while the entry is being read stays.
  private static func restore(_ call: Call) throws -> Reply {
    let document = try call.acknowledgedDocument()
    let present = document.snapshot
    return try call.readJournal { store, path, id in
      (text: try store.change(id, of: path).after, encoding: try store.encoding(at: id))
    } then: { text, encoding in
      call.replace(document, with: text.bytes[...], from: present, source: "restore") { answer in
        call.server.files[document]?.want(encoding)
        return .now(answer)
      }
    }
  }

  private static func revert(_ call: Call) throws -> Reply {
    let document = try call.acknowledgedDocument()
    return try call.readEntry {
      call.replace(document, with: $0.before.bytes[...], from: Snapshot(text: $0.after), source: "revert")
    }
  }

  private static func forget(_ call: Call) throws -> Reply {
    let path = try call.journalPath()
    let journaling = call.server.journaling
    for document in call.server.workspace.documents.values where path != nil && journaling.path(of: document) == path {
      journaling.leaveOut(document, because: "forgotten")
    }
    return try call.readJournal {
      try $0.forget($1)
    } then: { _ in
      .now(.null)
    }
  }
}

extension Call {
  /// How this connection holds the document, if it has that open.
  var ownForm: BufferForm? { (try? buffer())?.form }

  /// Runs `work` off the loop, with the path that the journal knows `uri` by. `finish` gets nil if there is no journal,
  /// or if that is no file.
  func readJournal<Value: Sendable>(
    _ work: @escaping @Sendable (JournalStore, FilePath) throws -> Value,
    then finish: @escaping (Value?) throws -> Reply
  ) throws -> Reply {
    guard let path = try journalPath() else { return try finish(nil) }
    return try server.journaling.link.read({ try work($0, path) }, then: finish)
  }

  /// The same for what `id` names, which must be there.
  func readJournal<Value: Sendable>(
    byID work: @escaping @Sendable (JournalStore, FilePath, Int) throws -> Value,
    then finish: @escaping (Value) throws -> Reply
  ) throws -> Reply {
    let id = try params["id"].integer()
    return try readJournal {
      try work($0, $1, id)
    } then: { value in
      guard let value else { throw JournalError.unknownEntry(id) }
      return try finish(value)
    }
  }

  fileprivate func readEntry(then finish: @escaping (TextChange) throws -> Reply) throws -> Reply {
    try readJournal(byID: { store, path, id in try store.change(id, of: path) }, then: finish)
  }

  fileprivate func journalPath() throws -> FilePath? {
    return try (try? document()).flatMap(server.journaling.path)
      ?? FileURI.path(of: uri()).map(server.lookout.canonical)
  }
}

extension JournalEntry {
  /// For a list in an editor.
  fileprivate var row: String {
    let who = origin.source + (origin.author.map { " (\($0))" } ?? "")
    let gap = String(repeating: " ", count: max(1, 29 - who.count))
    return "\(Dates.localTime(origin.time))  \(who)\(gap)+\(added) -\(removed)".asOneLine
  }

  package var json: JSON {
    [
      "id": .int(id), "time": .int(origin.time), "kind": .string(origin.kind.rawValue),
      "source": .string(origin.source),
      "author": origin.author.map(JSON.string) ?? .null, "session": origin.sessionLabel.map(JSON.string) ?? .null,
      "added": .int(added), "removed": .int(removed),
    ]
  }
}

extension JournalError: RPCFailure {
  var rpcError: RPCError {
    guard case .unknownEntry = self else { return .requestFailed(description, reason: "io") }
    return .requestFailed(description, reason: "unknownEntry")
  }
}
