import CaretRebase

/// The edit that a stock LSP client has been asked to apply.
///
/// Such a client may skip the edit and still answer that it applied it, and it reports the edit back reshaped and mixed
/// with typing. So one edit is in flight at a time, and the text that comes back decides what became of it.
package struct StockSync: Sendable {
  struct Flight {
    /// The client's text if it applies the edit.
    let target: Rope
    /// `SyncState.sent` when it left.
    let count: Int
    /// The client's text and version, if it has reported since. That is held back until the edit's fate is known.
    var report: (text: Rope, version: Int)?
  }

  var flight: Flight?
  var flightCount = 0

  var reported: Rope? { flight?.report?.text }
}

extension Member {
  package var hasEditInFlight: Bool { stock?.flight != nil }
  /// Tells one edit in flight from the next.
  package var flightNumber: Int { stock?.flightCount ?? 0 }
  package var isHoldingReport: Bool { stock?.reported != nil }

  /// The next edits to ask a stock client for, in `sync.seen`. A change on disk alone gives none: the client reloads
  /// that by itself, and would get it twice.
  package func launchEdit() -> EditList? {
    guard stock != nil, !hasEditInFlight, !isOutOfSync, !sync.lacksOnlyDiskChanges, let missing = sync.missing?.change
    else { return nil }
    let edits = missing.changesNothing ? EditList() : presenting(missing)
    guard !edits.isEmpty else {
      sync.dropInvisibleStep()
      return nil
    }
    stock?.flight = StockSync.Flight(target: document.text, count: sync.sent)
    stock?.flightCount += 1
    return edits
  }

  /// Takes a stock client's `didChange`.
  package func receiveStock(_ changes: [ContentChange], version: Int) throws(WorkspaceError) {
    var rest = changes[...]
    if let flight = stock?.flight {
      var text = flight.report?.text ?? sync.seen
      while text != flight.target {
        guard let entry = rest.popFirst() else {
          stock?.flight?.report = (text, version)
          return
        }
        text = try report([], of: text).change(of: text, by: entry).after
      }
      land(flight, applied: true)
    }
    try commit(report(rest, of: sync.seen).prepared(), version: version)
  }

  /// Ends the flight: the client has had time to report all that it did. Whichever text its own is nearer to, with the
  /// edit or without, is the one that it typed into.
  package func settleEdit() throws(WorkspaceError) {
    guard let flight = stock?.flight else { return }
    guard let (text, version) = flight.report else { return land(flight, applied: false) }
    let bytes = text.bytes[...]
    let distance = { TextChange(from: $0, to: bytes).edits.reduce(0) { $0 + $1.range.count + $1.text.count } }
    land(flight, applied: distance(flight.target) < distance(sync.seen))
    try receive(TextChange(from: sync.seen, to: bytes), version: version)
  }

  private func land(_ flight: StockSync.Flight, applied: Bool) {
    stock?.flight = nil
    if applied { try? sync.acknowledge(flight.count) }
  }
}
