import CaretRebase

/// How hunks outlast their document, and come back when the change that ended them is undone or never saved.
extension Document {
  /// Whether `hunksToKeep` has more than the document's own.
  package var keepsEndedHunks: Bool { !state.ledger.endings.isEmpty }

  /// All the hunks that its file may need again, for `KeptHunks(joining:)`. Any thread may work them out.
  ///
  /// - Parameter isClosing: then unreviewed changes are among them, and saved text that only the document still has.
  package func hunksToKeep(isClosing: Bool) -> (@Sendable () -> [KeptHunks])? {
    let (past, hunks) = (past, review.hunks.filter(\.kind.isLasting))
    // One that was typed in has been seen.
    let changes = isClosing ? review.hunks.filter { $0.kind == .change && $0.untyped == nil } : []
    let leftOut = isClosing ? past.ledger.unsaved.filter(\.wasSaved) : []
    guard keepsEndedHunks || !hunks.isEmpty || !changes.isEmpty || !leftOut.isEmpty else { return nil }
    return {
      past.ledger.endings.map(\.hunks.asEnded) + past.leftOut(leftOut)
        + KeptHunks.all(hunks + changes, in: past.live.text)
    }
  }

  /// Adds lasting hunks that were carried onto `then`, a text that this document has had.
  package func restore(_ kept: KeptHunks.Carried, from then: Snapshot) -> [Event] {
    var restored = kept.review
    if then.revision != revision { restored = restored.following(TextChange(from: then.text, to: text.bytes[...])) }
    // An editor that outlived the daemon may have taken their other side, and not saved yet.
    if hasUnsavedChanges { noteEnding(of: kept.ended, by: nil) }
    return review.adopt(restored.hunks) ? [.reviewed(original)] : []
  }

  /// Follows each change by a client. `earlier` is the review before it.
  func settleEndings(after transaction: Transaction, earlier: Review) {
    let hasEndedSome = review.generation != earlier.generation
    let remaining = hasEndedSome ? Set(review.hunks.map(\.id)) : []
    if let last = state.ledger.endings.last {
      let (isAllGone, isUndone) = (saved?.text == text, last.hunks.text == text)
      reopenHunks { isAllGone || (isUndone && $0.revision == last.revision) }
    }
    guard hasEndedSome else { return }
    let isByPerson = [.typing, .command, .review].contains(transaction.cause)
    let ended = earlier.hunks.filter { ($0.kind.isLasting || isByPerson) && !remaining.contains($0.id) }
    noteEnding(
      of: KeptHunks(keeping: ended, in: transaction.change.before), ids: Set(ended.map(\.id)),
      by: transaction.author?.session)
  }

  func reopenHunks(where isTakenBack: (Ledger.Ending) -> Bool) {
    let endings = state.ledger.endings
    for ending in endings.filter(isTakenBack) where ending.ids.isDisjoint(with: review.hunks.lazy.map(\.id)) {
      review.adopt(ending.hunks.carried(onto: text).hunks)
    }
    let rest = endings.filter { !isTakenBack($0) }
    if rest.count < endings.count { state.ledger.endings = rest }
  }

  private func noteEnding(of hunks: KeptHunks, ids: Set<Int> = [], by author: Session?) {
    guard !hunks.items.isEmpty else { return }
    let ending = Ledger.Ending(hunks: hunks, ids: ids, revision: revision, author: author)
    state.ledger.endings = state.ledger.endings.suffix(Review.hunkLimit - 1) + [ending]
  }
}
