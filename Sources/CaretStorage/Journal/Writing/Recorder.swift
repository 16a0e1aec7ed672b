import CaretSystem
import CaretText

/// Something that happened to an open document.
package enum JournalRecord: Sendable {
  /// Starts its recording, or starts it again after a fault. Other records are ignored without one.
  case opened(FilePath, text: Rope, JournalEntry.Origin)
  case changed(EditList, to: Rope, JournalEntry.Origin)
  case fileHolds(Rope, FileEncoding?)
  /// All changes so far are saved.
  case saved
  case renamed(to: FilePath)
  /// The file has its earlier name again, besides its new one. An `opened` record with that name follows.
  case copied(to: FilePath)
  /// An editor has come back with a buffer that had every change of these times.
  case resumed(ClosedRange<Int>)
  /// They are worked out by the thread that writes.
  case hunks(@Sendable () -> StoredHunks)
  case closed(keepingUnsaved: Bool)
}

/// The journal as its one daemon has it open.
final class Recorder {
  let store: JournalStore
  private let settings: JournalSettings
  /// By the number of the document.
  private var recordings: [Int: Recording] = [:]
  private var nextPruning = (time: Int.min, bytesWritten: 0)

  /// The caller must hold the `RecordingLock`.
  init(_ settings: JournalSettings) throws {
    self.settings = settings
    store = try JournalStore(creatingIn: settings.folder)
    try store.database.run("UPDATE unsaved SET is_open = 0 WHERE is_open")
  }

  /// Stores all of them or none. After a fault it is of no more use.
  func write(_ records: [(document: Int, record: JournalRecord)], now: Int) throws {
    try store.database.transaction(writing: true) {
      // Each takes the place of those before it.
      var hunks: [Int: (recording: Recording, stored: () -> StoredHunks)] = [:]
      for (document, record) in records {
        let recording = recordings[document]
        switch record {
        case .opened(let path, let text, let origin):
          try recording?.close(keepingUnsaved: false)
          recordings[document] = try Recording(of: path, text: text, origin: origin, in: store)
        case .changed(let edits, let after, let origin): try recording?.change(by: edits, to: after, origin: origin)
        case .fileHolds(let contents, let encoding): try recording?.fileHolds(contents, encoding: encoding)
        case .saved: try recording?.markSaved()
        case .renamed(let path): try recording?.rename(to: path)
        case .copied(let path): try recording?.copyHistory(to: path)
        case .resumed(let times): try recording?.dropOffers { times.contains($0.entry.origin.time) }
        case .hunks(let stored): hunks[document] = recording.map { ($0, stored) }
        case .closed(let keepingUnsaved):
          try recordings.removeValue(forKey: document)?.close(keepingUnsaved: keepingUnsaved)
        }
      }
      for document in Set(records.map(\.document)).sorted() {
        try recordings[document]?.flush()
        if let (recording, stored) = hunks[document] { try store.store(stored(), of: recording.path, time: now) }
      }
    }
    guard now >= nextPruning.time || store.bytesWritten >= nextPruning.bytesWritten else { return }
    try store.prune(to: settings, now: now)
    nextPruning = (now + Dates.hour, store.bytesWritten + settings.mostBytes / 32)
  }
}
