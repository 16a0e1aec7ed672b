import CaretRebase

/// What a document makes of its file's contents. Reading and writing the file is the owner's job.
extension Document {
  /// What the file held when it was last seen; nil if there is no file.
  package var saved: Snapshot? { state.ledger.newest?.file }
  package var hasUnsavedChanges: Bool { saved.map { $0.revision != revision && $0.text != text } ?? !text.isEmpty }

  /// It may have some while the file has its text: a file that took typing in by itself, as in a stash, may let go of it again.
  package var hasUnsavedLayers: Bool { !state.ledger.unsaved.isEmpty }

  var past: Past { Past(ledger: state.ledger, history: history, live: snapshot, now: clock()) }

  /// Notes that the file holds `contents`, with all that `author` had typed. Whatever the document has besides stands on it.
  @discardableResult package func fileHolds(_ contents: Rope, by author: Session? = nil) -> [Event] {
    let age =
      contents == text ? 0 : history.age(of: contents.bytes[...], within: revision - state.fileSeenAt, before: text)
    return fileHolds(
      written: Snapshot(text: age == 0 ? text : contents, revision: age.map { revision - $0 }), by: author)
  }

  /// Notes that an earlier text of this document was written to the file.
  @discardableResult package func fileHolds(written: Snapshot, by author: Session? = nil) -> [Event] {
    let earlier = saved?.text
    state.ledger.save(written, by: author, document: snapshot, time: clock())
    state.fileSeenAt = written.revision ?? revision
    // An editor that is behind may reload what another has saved.
    if written.revision == revision { for buffer in buffers { buffer.backlog.noteDiskChange(to: text) } }
    return [.saved(original, from: earlier, to: written.text), .fileHolds(original)]
  }

  /// Takes in what was done to the file before this document began, so that it is guarded as if it had been done here.
  ///
  /// - Parameters:
  ///   - saved: changes of the last minutes.
  ///   - unsaved: the changes that the opener's text has and the file lacks, each by its author.
  package func remember(saved: [Ledger.Change], unsaved: [Ledger.Change]) {
    state.ledger.remember(saved: saved, unsaved: unsaved, document: snapshot)
    // Text that none of them explains was saved once, so that no discard may take it.
    guard hasUnsavedChanges, let author = unsaved.last?.author, case let past = past,
      let explained = past.carry(past.steps(past.ledger.unsaved), onto: past.file.bytes[...])?.change.after,
      explained != text
    else { return }
    state.ledger.add(
      Ledger.Layer(
        authors: [author], isTyped: true, before: Snapshot(text: explained), after: snapshot, time: clock(),
        wasSaved: true))
    state.ledger.replaceUnsaved(with: state.ledger.unsaved, document: snapshot)
  }

  /// What to do about the file now holding `contents`: nothing more, or a change to prepare and hand to `commit`.
  package func fileChanged(
    to contents: ArraySlice<UInt8>, parent: FileChange.Parent = .guessed, by author: Author? = nil
  )
    -> (change: FileChange?, events: [Event])
  {
    if saved?.text.equals(contents) == true { return (nil, []) }
    if author != .git, let age = history.age(of: contents, within: revision - state.fileSeenAt, before: text) {
      // An editor's save. An empty file may just as well be a writer that has yet to write.
      guard age == 0 || !contents.isEmpty else { return (nil, []) }
      return (
        nil, fileHolds(written: Snapshot(text: history.text(age, before: text) ?? text, revision: revision - age))
      )
    }
    if contents.isEmpty && hasUnsavedChanges { return (nil, []) }
    if revision > state.fileSeenAt && !hasUnsavedChanges {
      // The user has taken all unsaved typing out again, so no return of the file may bring it back.
      state.ledger.replaceUnsaved(with: [], document: snapshot)
    } else if author != .git && hasUnsavedLayers && !hasUnsavedChanges {
      // The file has taken in all that was unsaved. Only git lets go of that again; to any other writer it is saved.
      state.ledger.save(snapshot, by: nil, document: snapshot, time: clock())
    }
    return (
      FileChange(text: contents, parent: parent, author: author, past: past, remembered: remembered, review: review), []
    )
  }

  package func commit(_ prepared: FileChange.Prepared) throws(WorkspaceError) -> (
    conflicts: [Merge.Conflict], events: [Event]
  ) {
    let (earlier, file) = (saved ?? Snapshot(text: Rope()), prepared.replacement.incoming)
    let firstRevision = revision
    var outcome = try commit(prepared.replacement, by: prepared.author, cause: .disk)
    if review.endConflicts(prepared.obsolete) { outcome.events.append(.reviewed(original)) }

    prepared.backFrom.map { state.ledger.carryBack(from: $0) }
    var version = Ledger.Version(
      file: file == text ? snapshot : Snapshot(text: file), time: clock(), holds: prepared.holds)
    version.isByGit = prepared.author == .git
    let agent = version.isByGit ? nil : prepared.author?.session
    // What an agent wrote is guarded like saved typing, and its conflicts last until somebody resolves them.
    version.conflicts = agent == nil ? prepared.conflicts : []
    version.document = version.conflicts.isEmpty && (prepared.keepsDistance || agent != nil) ? snapshot : nil
    let complete = prepared.complete.map { Snapshot(text: $0) }
    if let agent {
      let layer = Ledger.Layer(
        authors: [agent], isTyped: false, before: earlier, after: complete ?? version.file, time: version.time)
      version.holds.insert(state.ledger.add(layer))
    }
    if let complete {
      state.ledger.add(
        Ledger.Layer(
          authors: [], isTyped: false, before: version.file, after: complete, time: version.time, wasSaved: true))
    }
    state.ledger.add(version)
    state.fileSeenAt = revision
    if revision != firstRevision { for buffer in buffers { buffer.backlog.noteDiskChange(to: file) } }
    outcome.events.append(.fileHolds(original))
    return outcome
  }

  /// Whether a declared write has left saved text out of the file.
  package var owesFile: Bool { state.ledger.unsaved.contains(where: \.authors.isEmpty) }

  /// The file's text with that text in it again. Write it, and call `fileHolds(owed:)`.
  package var owedText: Rope {
    let past = past
    return past.carry(past.steps(past.ledger.unsaved.filter(\.authors.isEmpty)), onto: past.file.bytes[...])?.change
      .after ?? past.file
  }

  package func fileHolds(owed: Rope) -> [Event] {
    let earlier = saved?.text
    let holds = state.ledger.layers.filter(\.authors.isEmpty).reduce(into: state.ledger.newest?.holds ?? []) {
      $0.insert($1.id)
    }
    state.ledger.add(
      Ledger.Version(
        file: owed == text ? snapshot : Snapshot(text: owed), time: clock(), holds: holds, document: snapshot))
    return [.saved(original, from: earlier, to: owed), .fileHolds(original)]
  }
}
