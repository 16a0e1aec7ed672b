import CaretText

/// Lasting hunks that an unsaved change has ended, such as the taking of their other side. Until the file has that
/// change, they are the only record of their other text.
struct Ending: Sendable {
  /// In the text before the change.
  let kept: KeptHunks
  /// The revision that the change made.
  let revision: Int
  let client: ClientID?
}

/// How such hunks come back when the change is undone, discarded or never saved.
extension Document {
  package var hasEndings: Bool { !endings.isEmpty }

  /// All the hunks that its file may need again, for `KeptHunks(joining:)`.
  package var hunksToKeep: [KeptHunks] { endings.map(\.kept.asEnded) + [KeptHunks(keeping: review.hunks, in: text)] }

  /// Follows each commit. `earlier` is the review before it.
  func settleEndings(after transaction: Transaction, earlier: Review) {
    guard transaction.cause != .disk else { return }
    let hasEndedSome = review.generation != earlier.generation
    let remaining = hasEndedSome ? Set(review.hunks.map(\.id)) : []
    if hasEndings { takeBackEndings(after: transaction) }
    guard hasEndedSome else { return }
    let ended = earlier.hunks.filter { !remaining.contains($0.id) }
    noteEnding(of: KeptHunks(keeping: ended, in: transaction.change.before), by: transaction.author?.client)
  }

  func noteEnding(of kept: KeptHunks, by client: ClientID?) {
    guard !kept.items.isEmpty else { return }
    endings = endings.suffix(Review.hunkLimit - 1) + [Ending(kept: kept, revision: revision, client: client)]
  }

  private func takeBackEndings(after transaction: Transaction) {
    let isAllGone = saved?.text == text
    let discarder = transaction.cause == .replacement(label: "discard") ? transaction.author?.client : nil
    let undone = endings.last.flatMap { $0.kept.text == text ? $0.revision : nil }
    guard isAllGone || discarder != nil || undone != nil else { return }
    let isGone = { (ending: Ending) in
      isAllGone || ending.revision == undone || (discarder != nil && ending.client == discarder)
    }
    for ending in endings.filter(isGone) { review.adopt(ending.kept.carried(onto: text).hunks) }
    endings.removeAll(where: isGone)
  }
}
