import CaretText

/// The texts that a file held while an editor was saving it. It holds only values, so any thread may sort them out.
package struct SavingRace: Sendable {
  package struct Result: Sendable {
    /// What the editor wrote, if that has lost the text's mixed line ends.
    package var flattened: ArraySlice<UInt8>?
    package var needsSaving = false
    /// What came of the announced write that the editor wrote over.
    package var landing: AnnouncedWrite.Landing?
  }

  /// Oldest first.
  let readings: [ArraySlice<UInt8>]
  /// The document's, when the save began.
  let firstRevision: Int
  let editorsText: Rope?
  /// What an earlier save has left, which is no news.
  let flattened: ArraySlice<UInt8>?
  let announced: [AnnouncedWrite]

  package init(
    readings: [ArraySlice<UInt8>], firstRevision: Int, editorsText: Rope?, flattened: ArraySlice<UInt8>?,
    announced: [AnnouncedWrite]
  ) {
    (self.readings, self.firstRevision, self.editorsText) = (readings, firstRevision, editorsText)
    (self.flattened, self.announced) = (flattened, announced)
  }

  package func cost(in document: Document) -> Int { readings.reduce(0) { $0 + $1.count + document.text.count } }

  /// Merges the last text that the editor wrote over. The value is nil if none of the readings is the editor's.
  package func settle(for buffer: Buffer) throws -> (value: Result?, events: [Event]) {
    let document = buffer.document
    let asEditors = readings.map { reading -> Snapshot? in
      let snapshot = document.base(buffer.adopting(reading))
      return snapshot.revision ?? -1 >= firstRevision || snapshot.text == editorsText ? snapshot : nil
    }
    guard let index = asEditors.lastIndex(where: { $0 != nil }), let written = asEditors[index] else {
      return (nil, [])
    }
    let revision = document.revision
    var result = Result()
    var events: [Event] = []
    if let other = asEditors[..<index].lastIndex(where: { $0 == nil }), readings[other] != flattened,
      let change = document.fileChanged(to: readings[other], isByGit: false, announced: announced).change
    {
      (result.landing, events) = try document.land(change.prepared())
    }
    events += document.fileHolds(written: written, by: buffer.client.session)
    result.flattened = written.text.isFlattened(in: readings[index]) ? readings[index] : nil
    result.needsSaving = result.flattened != nil || document.revision != revision
    return (result, events)
  }
}

extension Rope {
  /// Whether `written`, which has this text's lines, ends a few of them otherwise. To change most is to convert it.
  fileprivate func isFlattened(in written: ArraySlice<UInt8>) -> Bool {
    !equals(written) && 2 * abs(written.count - count) < lineCount
  }
}
