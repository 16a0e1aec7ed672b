import CaretEditing
import CaretRebase

/// From the client to the document. If any of this fails, call `loseSync`.
extension Buffer {
  /// Refuses changes that are measured in a text which the daemon does not know.
  package func admit(_ changes: [ContentChange]) throws(WorkspaceError) {
    guard state.isOutOfSync else { return }
    guard changes.contains(where: \.isWhole) else { throw .outOfSync(uri: uri) }
    advance(.wholeTextCame)
  }

  /// A change of the client's could not be taken, so its text is no longer known.
  package func loseSync() -> [Event] {
    advance(.changeFailed)
    return [.outOfSync(original)]
  }

  /// The client's report of changes that it made after applying that many of the daemon's (nil: all).
  package func report(_ changes: [ContentChange], applied: Int?) throws(WorkspaceError) -> EditorReport {
    let count = applied ?? backlog.sent
    // A whole text must get through however far the client has strayed.
    let isWhole = changes.contains(where: \.isWhole)
    try backlog.acknowledge(isWhole ? min(max(count, backlog.acknowledged), backlog.sent) : count)
    return report(changes[...], of: backlog.seen)
  }

  package func commit(_ report: EditorReport.Prepared, version: Int) throws(WorkspaceError) -> [Event] {
    // Only a flood of other changes, while the report was being prepared, moves what the client is known to have.
    let change =
      report.change.before.isIdentical(to: backlog.seen)
      ? report.change : TextChange(from: backlog.seen, to: report.change.after.bytes[...])
    if report.holding != holding { own.holding = report.holding }
    return try receive(change, version: version, recall: report.recall)
  }

  func report(_ changes: ArraySlice<ContentChange>, of text: Rope) -> EditorReport {
    EditorReport(
      text: text, changes: changes, holding: holding, usual: document.lineEnding,
      remembered: changes.contains(where: \.isWhole) ? document.remembered : [])
  }

  /// Commits the client's own change of `backlog.seen`, and sends again what that made it drop.
  func receive(_ change: TextChange, version: Int, recall: Recall? = nil) throws(WorkspaceError) -> [Event] {
    try document.checkRoom(forGrowth: change.edits.growth)
    var recall = backlog.isCaughtUp ? recall : nil
    var next = backlog
    var (transformed, isReload, conflicts) = next.receive(change, version: version, isExtension: holding.isExtension)
    // An editor without the extension has no other way to say that it gave up its unsaved typing.
    let discards = client.takesOffers && (isReload || mayErase(with: change)) && next.seen == document.saved?.text
    let discarding = discards ? try? Discarding(client.session, in: document.past) : nil
    if let kept = discarding?.merge.change.after {
      transformed = TextChange(from: document.text, to: kept.bytes[...])
      next.restart(lacking: TextChange(from: next.seen, to: kept.bytes[...]))
    }
    // A reload that began by erasing took the text from under everybody's carets.
    if isReload && !transformed.edits.isEmpty { recall = Recall(document.remembered, after: transformed) }
    try document.checkRoom(forGrowth: transformed.after.count - document.text.count)
    backlog = next
    own.recentConflicts.removeAll { $0.after <= next.acknowledged }
    var events = try document.commit(Transaction(change: transformed, author: author, cause: .typing, recall: recall))
    resendDropped(typedAt: change.edits.first?.range.lowerBound ?? 0, adding: &events)
    if !conflicts.isEmpty { events += document.report(conflicts, cause: next.lastCause ?? .disk) }
    if let discarding { events += document.finish(discarding, by: author) }
    return events
  }

  /// Whether the change, were it a reload, would take another editor's typing along. Erasing that key by key is meant.
  private func mayErase(with change: TextChange) -> Bool {
    guard let first = change.edits.first, document.hasTyping(ofOthersThan: client) else { return false }
    let isErasedScalar = { first.range.count == change.before.byte(at: first.range.lowerBound)?.scalarLength }
    return !(change.edits.isOneKey && (first.range.isEmpty || isErasedScalar()))
  }
}
