import CaretRebase

/// How a document's hunks begin and end.
extension Document {
  /// Which of a hunk's texts is to stay.
  package enum Choice: String, CaseIterable, Sendable {
    case current, other
  }

  /// Ends the chosen hunks. Swapping their texts makes no new ones.
  package func resolve(using choice: Choice, by author: Author, where isChosen: (Hunk) -> Bool)
    throws(WorkspaceError) -> [Event]
  {
    let chosen = review.hunks.filter(isChosen)
    let ids = Set(chosen.map(\.id))
    var rest = review
    var total: TextChange?
    // Hunks that overlap take turns: changes first, since each holds the live side of the conflicts in it.
    while choice == .other, case let turn = rest.hunks.filter({ ids.contains($0.id) }).apart, !turn.isEmpty {
      let change = TextChange(EditList(turn.sortedPieces), in: total?.after ?? text)
      let taken = Set(turn.map(\.id))
      rest.remove { taken.contains($0.id) }
      rest = rest.following(change)
      total = total?.composed(with: change) ?? change
    }
    rest.remove { ids.contains($0.id) }
    let events = try commit(
      Transaction(
        change: total ?? TextChange(EditList(), in: text), author: author, cause: .replacement(label: "review"),
        review: rest))
    if events.isEmpty { review.remove { ids.contains($0.id) } }
    return events + [.reviewed(self)]
  }

  /// Makes hunks of conflicts, and tells every client of them.
  package func report(_ conflicts: [Merge.Conflict], cause: Cause, by author: Author? = nil) -> [Event] {
    guard !conflicts.isEmpty else { return [] }
    review.add(conflicts, source: cause.label(of: author), in: text)
    return buffers.flatMap { $0.report(conflicts) } + [.reviewed(self)]
  }

  /// Ends the conflicts that the file made while it was away from `incoming`.
  func fileGoes(to incoming: Rope) -> [Event] {
    guard let first = departures.note(from: saved?.text, to: incoming, nextID: review.nextID) else { return [] }
    let generation = review.generation
    review.remove { $0.kind == .conflict && $0.source == Cause.disk.label && $0.id >= first }
    return review.generation == generation ? [] : [.reviewed(self)]
  }

  var reviewing: Reviewing {
    let typing = SavedTyping(in: history, savedThrough: savedThrough, saves: filePast.saves, now: clock)
    return Reviewing(review: review, typing: typing)
  }

  /// The hunks after `merge`, which is the prepared one with what was typed meanwhile.
  func review(after merge: Merge, of prepared: Replacement.Prepared, source: String) -> Review {
    var result: Review
    if let ready = prepared.review, ready.generation == review.generation {
      result = ready.result
      if prepared.live.revision != revision {
        result = result.following(TextChange(merge.adjustments, in: prepared.merge.change.after))
      }
    } else {
      result = reviewing.after(merge.change)
    }
    for index in result.hunks.indices where result.hunks[index].source == nil { result.hunks[index].source = source }
    return result
  }

  /// Adds lasting hunks that were carried onto `then`, a text that this document has had.
  package func restore(_ kept: KeptHunks.Carried, from then: Snapshot) -> [Event] {
    var restored = kept.review
    if then.revision != revision { restored = restored.following(TextChange(from: then.text, to: text.bytes[...])) }
    // An editor that outlived the daemon may have taken their other side, and not saved yet.
    if hasUnsavedChanges { noteEnding(of: kept.ended, by: nil) }
    return review.adopt(restored.hunks) ? [.reviewed(self)] : []
  }
}

/// What a replacement needs to make its hunks on any thread.
struct Reviewing: Sendable {
  let review: Review
  let typing: SavedTyping?

  func after(_ change: TextChange) -> Review { review.replacing(by: change, over: typing) }
}

extension [Hunk] {
  /// As many as do not overlap, and conflicts only if there is nothing else.
  fileprivate var apart: [Hunk] {
    let changes = filter { $0.kind != .conflict }
    var result: [Hunk] = []
    for hunk in changes.isEmpty ? self : changes where hunk.start >= result.last?.span.upperBound ?? 0 {
      result.append(hunk)
    }
    return result
  }
}
