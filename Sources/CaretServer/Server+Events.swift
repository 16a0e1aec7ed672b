import CaretRPC
import CaretRebase
import CaretWorkspace

/// From what happens in the workspace to what clients are told.
extension Server {
  func handle(_ event: Workspace.Event) {
    switch event {
    case .edits(let member, let edits, let before, let source):
      notify(
        member, .didChange,
        [
          "revision": .int(member.document.revision), "source": .string(source),
          "edits": .edits(edits, in: before, member.encoding),
        ])
    case .fellBehind(let member): offerEdit(to: member)
    case .selections(let view, let isKnown):
      if !isKnown {
        notify(view, .didChangeSelections, view.selectionsJSON)
        resendDroppedScrolling(of: view)
      }
      spelling(of: view.document)?.refreshSoon()
    case .display(let view, let event): send(event, of: view)
    case .conflicts(let member, let conflicts): report(conflicts, to: member)
    case .documentClosed(let document):
      files.removeValue(forKey: ObjectIdentifier(document))?.close()
      stopSpelling(document)
    case .committed(let document, let change, let origin):
      spelling(of: document)?.follow(change, from: origin)
      updateSubscribersSoon()
    case .viewClosed(let view):
      (viewOptions[ObjectIdentifier(view)], subscriptions[ObjectIdentifier(view)]) = (nil, nil)
      updateSubscribersSoon()
    }
  }

  /// Adds `uri` and `version` to `params`.
  func notify(_ member: Member, _ message: ServerMessage, _ params: JSON) {
    let head: JSON = ["uri": .string(member.uri), "version": .int(member.sync.version)]
    connection(of: member)?.notify(message, head.adding(params))
  }

  /// Adds `uri`, `version` and `view` to `params`.
  func notify(_ view: View, _ message: ServerMessage, _ params: JSON) {
    notify(view.member, message, (["view": .string(view.name)] as JSON).adding(params))
  }

  private func report(_ conflicts: [Merge.Conflict], to member: Member) {
    guard let first = conflicts.first else { return }
    let document = member.document
    guard member.stock == nil else {
      let line = document.text.line(at: first.range.lowerBound) + 1
      let message =
        "caretd kept your text where another change disagreed with it: \(conflicts.count) in \(member.uri), the first on line \(line)"
      connection(of: member)?.notify(.showMessage, ["type": 2, "message": .string(message)])
      return
    }
    let list = JSON.conflicts(conflicts, in: document.text, member.encoding, lineEnding: member.lineEnding)
    notify(member, .didConflict, ["revision": .int(document.revision), "conflicts": list])
  }
}
