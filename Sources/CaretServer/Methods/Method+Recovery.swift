import CaretRPC
import CaretRebase
import CaretStorage
import CaretSystem
import CaretText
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
    let form = call.ownForm
    let name = call.buffer(of: document)?.fileName ?? "the file"
    guard let path = call.server.journaling.path(of: document), let journal = call.server.journaling.link.journal
    else { return .now(["texts": []]) }
    return .after(cost: nil) {
      // The merges come after the reading, which has the journal to itself.
      let found = (try? journal.read { try $0.unsavedTexts(of: path) }) ?? []
      return found.filter { !$0.isHeld(by: present) }.map { left -> JSON in
        [
          "id": .int(left.id), "time": .int(left.entry.origin.time),
          "notice": .string("\(name) has unsaved text from \(Dates.localTime(left.entry.origin.time))"),
          "author": left.entry.origin.author.map(JSON.string) ?? .null,
          "text": .document(left.recovered(over: present).change.after, as: form),
        ]
      }
    } then: {
      .now(["texts": .array($0)])
    }
  }

  private static func recover(_ call: Call) throws -> Reply {
    let document = try call.acknowledgedDocument()
    let present = document.snapshot
    return try call.readJournal { store, path, id in
      try store.unsavedText(id, of: path)
    } then: { left in
      .after(cost: left.text.count + present.text.count) {
        left.recovered(over: present.text)
      } then: { merge in
        call.replace(document, with: merge.change.after.bytes[...], from: present, source: "recover") { answer in
          let whole = try call.report(conflictsOf: merge, in: document, addingTo: answer)
          // The recovered text is stored as the document's before the old record of it goes.
          return try call.server.journaling.link.read {
            try? $0.dropUnsavedText(left.id)
          } then: { _ in
            .now(whole)
          }
        }
      }
    }
  }
}

extension Call {
  /// Makes hunks of the file's words that a recovery has left out. Others may have typed since the merge.
  fileprivate func report(conflictsOf merge: Merge, in document: Document, addingTo answer: JSON) throws -> JSON {
    var conflicts = merge.conflicts
    if !conflicts.isEmpty && merge.change.after != document.text {
      let since = TextChange(from: merge.change.after, to: document.text.bytes[...])
      for index in conflicts.indices { conflicts[index].range = since.carry(Selection(conflicts[index].range)).range }
    }
    server.publish(document.report(conflicts, cause: .replacement(label: "recover")))
    let own = JSON.conflicts(conflicts, in: document.text, encoding, as: ownForm)
    let all = try Field(own).elements() + Field(answer)["conflicts"].elements()
    return ["revision": .int(document.revision(for: connection.id)), "conflicts": .array(all.compactMap(\.value))]
  }
}

extension Field {
  /// From one time to another; nil if the clock was set back between them.
  func times() throws -> ClosedRange<Int>? {
    let start = try object()["from"].integer()
    let end = try self["to"].integer()
    return start <= end ? start...end : nil
  }
}
