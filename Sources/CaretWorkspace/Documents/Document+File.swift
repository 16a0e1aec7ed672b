import CaretText

/// What a document makes of its file's contents. Reading and writing the file is the owner's job.
extension Document {
  package var hasUnsavedChanges: Bool { saved.map { $0.revision != revision && $0.text != text } ?? !text.isEmpty }

  /// Notes that the file holds `contents`, and that the document has all of it that it should.
  package func fileHolds(_ contents: Rope) {
    saved = contents == text ? snapshot : Snapshot(text: contents)
    savedAt = revision
  }

  /// Notes that an earlier text of this document was written to the file.
  package func fileHolds(written: Snapshot) {
    saved = written
    savedAt = written.revision ?? revision
  }

  /// What to do about the file now holding `contents`: nothing, or a replacement to prepare and hand to `commitFile`.
  package func fileChanged(to contents: ArraySlice<UInt8>) -> Replacement? {
    if saved?.text.equals(contents) == true { return nil }
    if let age = history.age(of: contents, within: revision - savedAt, before: text) {
      // An editor's save. An empty file may just as well be a writer that has yet to write.
      guard age == 0 || !contents.isEmpty else { return nil }
      fileHolds(written: Snapshot(text: history.text(age, before: text) ?? text, revision: revision - age))
      return nil
    }
    if contents.isEmpty && hasUnsavedChanges { return nil }
    return replacement(with: contents, from: saved ?? Snapshot(text: Rope()))
  }

  package func commitFile(_ prepared: Replacement.Prepared) throws(WorkspaceError) -> [Event] {
    let before = revision
    let events = try commit(prepared, by: nil, cause: .disk).events
    fileHolds(prepared.incoming)
    guard revision != before else { return events }
    for buffer in buffers { buffer.backlog.noteDiskChange(to: prepared.incoming) }
    return events
  }
}
