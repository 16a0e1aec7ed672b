import CaretRebase

/// What a document makes of its file's contents. Reading and writing the file is the owner's job.
extension Document {
  package var hasUnsavedChanges: Bool { saved.map { $0.revision != revision && $0.text != text } ?? !text.isEmpty }

  /// Notes that the file holds `contents`, and that whatever the document has besides was typed on that.
  package func fileHolds(_ contents: Rope) {
    fileHolds(written: contents == text ? snapshot : Snapshot(text: contents))
  }

  /// Notes that an earlier text of this document was written to the file.
  package func fileHolds(written: Snapshot) {
    saved = written
    savedAt = written.revision ?? revision
    filePast.begin(FilePast.Stay(disk: written, arrival: written), after: written, savedThrough: savedAt)
  }

  /// What to do about the file now holding `contents`: nothing, or a change to prepare and hand to `commit`.
  ///
  /// - Parameter base: the text that the writer made it from, if that is known.
  package func fileChanged(to contents: ArraySlice<UInt8>, from base: Snapshot? = nil) -> FileChange? {
    if saved?.text.equals(contents) == true { return nil }
    if let age = history.age(of: contents, within: revision - savedAt, before: text) {
      // An editor's save. An empty file may just as well be a writer that has yet to write.
      guard age == 0 || !contents.isEmpty else { return nil }
      fileHolds(written: Snapshot(text: history.text(age, before: text) ?? text, revision: revision - age))
      return nil
    }
    if contents.isEmpty && hasUnsavedChanges { return nil }
    if let stay = filePast.stays.last, stay.disk.revision == nil, stay.arrival.revision != revision, !hasUnsavedChanges
    {
      // The user has dropped all unsaved typing, so no return of the file may bring it back.
      fileHolds(text)
    }
    return change(ofFileTo: contents, from: base)
  }

  /// `author` is the writer, if that is known.
  package func commit(_ prepared: FileChange.Prepared, by author: Author?)
    throws(WorkspaceError) -> (conflicts: [Merge.Conflict], events: [Event])
  {
    let before = snapshot
    let incoming = prepared.replacement.incoming
    let outcome = try commit(prepared.replacement, by: author, cause: .disk)
    let disk = incoming == text ? snapshot : Snapshot(text: incoming)
    var stay = FilePast.Stay(disk: disk, arrival: snapshot)
    stay.hasLeftovers = prepared.hasLeftovers
    filePast.overtake(last: prepared.overtaken)
    filePast.begin(stay, after: before)
    saved = disk
    savedAt = revision
    guard revision != before.revision else { return outcome }
    for buffer in buffers { buffer.backlog.noteDiskChange(to: incoming) }
    return outcome
  }
}
