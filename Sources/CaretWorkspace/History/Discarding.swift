import CaretEditing
import CaretRebase

/// The taking back of one client's unsaved changes. It holds only values, so the work may be done on any thread.
package struct Discarding: Sendable {
  let client: ClientID
  let live: Snapshot
  let saved: Rope?
  /// Nil if nobody else has unsaved changes, so that the file's text is the answer.
  let replay: Replay?
  let remembered: [Rope]

  /// The commits since the oldest unsaved change.
  struct Replay {
    let commits: ArraySlice<Commit>
    /// Those that came before them.
    var forgotten = ForgottenChanges()
    let authors: UnsavedAuthors
  }

  /// Roughly the bytes that preparing must read.
  package var cost: Int { 3 * live.text.count + 256 * (replay?.commits.count ?? 0) }

  package func prepared() -> Replacement.Prepared {
    let change = replay.map(takingBack) ?? TextChange(from: live.text, to: (saved ?? live.text).bytes[...])
    return Replacement.Prepared(
      incoming: change.after, live: live, merge: Merge(change: change), remembered: remembered)
  }

  private func takingBack(_ replay: Replay) -> TextChange {
    let first = replay.authors.revisions[client]?.lowerBound ?? .max
    let earlier = replay.forgotten.ofClient[client] ?? EditList()
    let undoing = replay.commits.undoing(after: earlier, endingIn: live.text, takingAlong: true) {
      $0.author?.client == client && $0.revision >= first
    }
    let own = TextChange(undoing, in: live.text)
    guard let saved else { return own }
    // Undoing everybody's changes gives the file, but for where those met a change on disk. There the file is right.
    let bare = live.text.applying(
      replay.commits.undoing(after: replay.forgotten.ofAll, endingIn: live.text, \.isByClient))
    guard bare != saved else { return own }
    let others = TextChange(from: bare, to: own.after.bytes[...]).edits
    let repairs = Merge(TextChange(from: bare, to: saved.bytes[...]), into: own.after, editedBy: others).change
    let isHeir = replay.authors.heir == client
    // Half of a move would lose text.
    guard isHeir || !repairs.map.hasMoves else { return own }
    let ownRepairs = isHeir ? repairs.edits : repairs.edits.onLines(changedBy: own)
    return TextChange(own.edits.composed(with: ownRepairs), in: live.text)
  }
}

extension EditList {
  /// Those of these edits of `change.after` that touch a line which the change touched.
  fileprivate func onLines(changedBy change: TextChange) -> EditList {
    let text = change.after
    let lines = change.edits.inverted(in: change.before).map {
      text.lineRange(at: $0.range.lowerBound).lowerBound..<text.lineRange(at: $0.range.upperBound).upperBound
    }
    return EditList(
      filter { edit in
        let index = lines.partitionPoint { $0.upperBound >= edit.range.lowerBound }
        return index < lines.count && lines[index].lowerBound <= edit.range.upperBound
      })
  }
}

extension Document {
  /// Whether another client that has the document open has unsaved changes in it.
  package func hasTyping(ofOthersThan client: ClientID) -> Bool {
    buffers.lazy.map(\.client.id).contains { [unsavedAuthors] in
      $0 != client && (unsavedAuthors.revisions[$0] != nil || unsavedAuthors.heir == $0)
    }
  }

  /// Prepare it, and hand the result to `commitDiscarding`.
  package func discarding(for client: ClientID) throws(WorkspaceError) -> Discarding {
    var replay: Discarding.Replay?
    if saved == nil || !unsavedAuthors.areOnly(client) {
      let since = unsavedAuthors.revisions.values.map { $0.lowerBound - 1 }.min() ?? revision
      if let commits = commits(since: since) {
        replay = Discarding.Replay(commits: commits, authors: unsavedAuthors)
      } else {
        let forgotten = unsavedAuthors.forgotten
        guard !forgotten.isGivenUp else { throw .changesForgotten }
        replay = Discarding.Replay(commits: history.commits[...], forgotten: forgotten, authors: unsavedAuthors)
      }
    }
    return Discarding(client: client, live: snapshot, saved: saved?.text, replay: replay, remembered: remembered)
  }

  package func commitDiscarding(_ prepared: Replacement.Prepared, by author: Author) throws(WorkspaceError) -> [Event] {
    let events = try commit(prepared, by: author, cause: .replacement(label: "discard"), makesHunks: false).events
    unsavedAuthors.remove(author.client)
    return events
  }
}
