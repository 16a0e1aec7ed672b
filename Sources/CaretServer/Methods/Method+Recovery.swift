import CaretRPC
import CaretRebase
import CaretStorage
import CaretWorkspace

extension Method {
  static let recovery: [Method] = [
    Method(name: "caret/recoverable", isRequest: true, handler: recoverable),
    Method(name: "caret/recover", isRequest: true, handler: recover),
    Method(name: "caret/declineRecovery", isRequest: true) { call in
      try call.readJournal(byID: { try $0.dropUnsavedText($0.unsavedText($2, of: $1).id) }, then: { .now(.null) })
    },
  ]

  /// Editors ask at every opening, so a journal that cannot be read has nothing to offer. They have been told why.
  private static func recoverable(_ call: Call) throws -> Reply {
    let document = try call.acknowledgedDocument()
    let present = document.text
    let lineEnding = call.ownLineEnding
    guard let path = call.server.journaling.path(of: document), let journal = call.server.journaling.link.journal
    else { return .now(["texts": []]) }
    return .after(cost: nil) {
      let found = (try? journal.read { try $0.unsavedTexts(of: path, missingFrom: present) }) ?? []
      return found.map { left -> JSON in
        [
          "id": .int(left.id), "time": .int(left.entry.origin.time),
          "author": left.entry.origin.author.map(JSON.string) ?? .null,
          "text": .document(left.merged(into: present).change.after, lineEnding: lineEnding),
        ]
      }
    } then: {
      .now(["texts": .array($0)])
    }
  }

  private static func recover(_ call: Call) throws -> Reply {
    let document = try call.acknowledgedDocument()
    return try call.readJournal { store, path, id in
      try store.unsavedText(id, of: path)
    } then: { left in
      call.replace(document, with: left.text.bytes[...], from: Snapshot(text: left.base), source: "recover") { answer in
        // The recovered text is stored as the document's before the old record of it goes.
        try call.server.journaling.link.read {
          try? $0.dropUnsavedText(left.id)
        } then: { _ in
          .now(answer)
        }
      }
    }
  }
}
