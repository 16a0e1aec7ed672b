import CaretRebase

/// Keeps a client without the extension up to date, one `Offer` at a time.
extension Buffer {
  /// The number of the offer that is open, if any.
  package var openOffer: Int? { state.offer?.number }
  package var isHoldingReport: Bool { state.offer?.report != nil }

  /// Takes the changes of a client that `takesOffers`, among which may be the offered edit.
  package func receiveAmidOffers(_ changes: [ContentChange], version: Int) throws(WorkspaceError) -> [Event] {
    var rest = changes[...]
    if let offer = state.offer {
      var text = offer.report?.text ?? backlog.seen
      while text != offer.target {
        guard let entry = rest.popFirst() else {
          advance(.reportHeld(Offer.Report(text: text, version: version)))
          return [.reported(original)]
        }
        text = try report([], of: text).change(of: text, by: entry).after
      }
      end(offer, wasApplied: true)
    }
    return try commit(report(rest, of: backlog.seen).prepared(), version: version) + [.reported(original)]
  }

  /// Ends the open offer, if any: the client has had time to report all that it did. Whichever text its own is nearer
  /// to, with the edit or without, is the one that it typed into. A refusal is believed, though a yes is not.
  package func settleOffer(wasRefused: Bool = false) throws(WorkspaceError) -> [Event] {
    guard let offer = state.offer else { return [] }
    guard let report = offer.report else {
      end(offer, wasApplied: false)
      return [.reported(original)]
    }
    let bytes = report.text.bytes[...]
    let distance = { TextChange(from: $0, to: bytes).edits.size }
    end(offer, wasApplied: !wasRefused && distance(offer.target) < distance(backlog.seen))
    return try receive(TextChange(from: backlog.seen, to: bytes), version: report.version) + [.reported(original)]
  }

  /// Offers what the client lacks once more, unless an offer is open.
  package func repeatOffer() -> [Event] {
    var events: [Event] = []
    makeOffer(adding: &events)
    return events
  }

  /// Offers all that the client lacks. A change on disk alone is not offered: the client reloads that by itself, and
  /// would get it twice.
  func makeOffer(adding events: inout [Event]) {
    guard state == .inStep, !client.appliesNothing, !backlog.lacksOnlyDiskChanges,
      let edits = missingEdits()?.delivery.shown
    else { return }
    own.offerCount += 1
    advance(.offerMade(Offer(number: own.offerCount, target: document.text, changeCount: backlog.sent)))
    events.append(.offered(original, edits, before: backlog.seen, number: own.offerCount))
  }

  private func end(_ offer: Offer, wasApplied: Bool) {
    advance(.offerEnded)
    if wasApplied { try? backlog.acknowledge(offer.changeCount) }
  }
}
