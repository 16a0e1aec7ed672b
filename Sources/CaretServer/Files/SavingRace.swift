import CaretText
import CaretWorkspace

/// The texts that a file held while an editor was saving it. It holds only values, so any thread may sort them out.
struct SavingRace: Sendable {
  struct Result: Sendable {
    /// What the editor wrote, if that has lost the text's mixed line ends.
    var flattened: ArraySlice<UInt8>?
    var needsSaving = false
    /// Which of the announced writes the editor wrote over, and what came of it.
    var landing: (writer: Int, AnnouncedWrite.Landing)?
  }

  /// Oldest first.
  let readings: [ArraySlice<UInt8>]
  /// The document's, when the save began.
  let firstRevision: Int
  let editorsText: Rope?
  /// What an earlier save has left, which is no news.
  let flattened: ArraySlice<UInt8>?
  let announced: [(content: AnnouncedWrite.Content, author: Author)]

  func cost(in document: Document) -> Int { readings.reduce(0) { $0 + $1.count + document.text.count } }

  /// Merges the last text that the editor wrote over. The value is nil if none of the readings is the editor's.
  func settle(for buffer: Buffer) throws -> (value: Result?, events: [Event]) {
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
      case (let change?, let writer) = document.fileChanged(to: readings[other], announced: announced.map(\.content))
    {
      let before = document.saved?.text
      let outcome = try document.commit(change.prepared(), by: writer.map { announced[$0].author })
      events = outcome.events
      result.landing = writer.map {
        ($0, AnnouncedWrite.Landing(from: before, in: document, conflicts: outcome.conflicts))
      }
    }
    document.fileHolds(written: written)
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
