import CaretSystem
import CaretText

/// Something that happened to an open document.
package enum JournalRecord: Sendable {
  /// Starts its recording, or starts it again after a fault. Other records are ignored without one.
  case opened(FilePath, text: Rope, JournalEntry.Origin)
  case changed(EditList, to: Rope, JournalEntry.Origin)
  /// The rights of a remote file come with it, since asking for them could hang the journal.
  case fileHolds(Rope, FileEncoding?, remoteRights: Rights? = nil)
  /// All changes so far are saved.
  case saved
  case renamed(to: FilePath)
  /// The file has its earlier name again, besides its new one. An `opened` record with that name follows.
  case copied(to: FilePath)
  /// An editor has come back with a buffer that had every change of these times.
  case resumed(ClosedRange<Int>)
  /// An editor has gone without closing it, and may come back with the present text.
  case left
  /// They are worked out by the thread that writes.
  case hunks(@Sendable () -> StoredHunks)
  case closed(keepingUnsaved: Bool)
  /// Ends its recording, and erases the file's history.
  case forgotten
}

/// A record, and the number of its document.
typealias NumberedRecord = (document: Int, record: JournalRecord)

/// The journal as its one daemon has it open.
final class Recorder {
  let store: JournalStore
  private let settings: JournalSettings
  /// By the number of the document.
  private var recordings: [Int: Recording] = [:]
  private var nextPruning = (time: Int.min, bytesWritten: 0)

  /// The documents whose records are being stored.
  private var busy: Set<Int> = []

  /// The caller must hold the `RecordingLock`.
  ///
  /// - Parameter queue: where later records wait. Long work takes the quick ones from there.
  init(_ settings: JournalSettings, queue: Locked<[NumberedRecord]>, clock: @escaping () -> Int) throws {
    self.settings = settings
    store = try JournalStore(creatingIn: settings.folder, isRemote: FileSystem.isRemote(settings.folder))
    try store.database.run("UPDATE unsaved SET is_open = 0 WHERE is_open = 1")
    store.meanwhile = { [unowned self] in try put(queue.withLock { takeQuick(from: &$0) }, now: clock()) }
  }

  /// After a fault it is of no more use.
  func write(_ records: [NumberedRecord], now: Int) throws {
    var rest = records
    try put(takeQuick(from: &rest), now: now)
    try put(rest, now: now)
    try pruneIfDue(now: now)
  }

  func pruneIfDue(now: Int) throws {
    guard now >= nextPruning.time || store.bytesWritten >= nextPruning.bytesWritten else { return }
    try store.prune(to: settings, now: now)
    nextPruning = (now + Dates.hour, store.bytesWritten + settings.mostBytes / 32)
  }

  /// The records of those documents that are short, and have only been edited or saved.
  private func takeQuick(from records: inout [NumberedRecord]) -> [NumberedRecord] {
    var slow = busy
    for (document, record) in records {
      let size: Int? =
        switch record {
        case .changed(_, let text, _), .fileHolds(let text, _, _): text.count
        case .saved, .hunks: 0
        default: nil
        }
      if max(size ?? .max, recordings[document]?.text.count ?? .max) > JournalStore.mostQuickBytes {
        slow.insert(document)
      }
    }
    defer { records.removeAll { !slow.contains($0.document) } }
    return records.filter { !slow.contains($0.document) }
  }

  private func put(_ records: [NumberedRecord], now: Int) throws {
    guard !records.isEmpty else { return }
    let documents = Set(records.map(\.document))
    busy.formUnion(documents)
    defer { busy.subtract(documents) }
    var forgotten: [FilePath] = []
    try store.database.transaction(writing: true) {
      // Each takes the place of those before it.
      var hunks: [Int: (recording: Recording, stored: @Sendable () -> StoredHunks)] = [:]
      for (document, record) in records {
        let recording = recordings[document]
        switch record {
        case .opened(let path, let text, let origin):
          try recording?.close(keepingUnsaved: false)
          recordings[document] = try Recording(of: path, text: text, origin: origin, in: store)
        case .changed(let edits, let after, let origin): try recording?.change(by: edits, to: after, origin: origin)
        case .fileHolds(let contents, let encoding, let rights):
          try recording?.fileHolds(contents, encoding: encoding, remoteRights: rights)
        case .saved: try recording?.markSaved()
        case .renamed(let path): try recording?.rename(to: path)
        case .copied(let path): try recording?.copyHistory(to: path)
        case .resumed(let times): try recording?.dropOffers { times.contains($0.entry.origin.time) }
        case .left: try recording?.keepBase()
        case .hunks(let stored): hunks[document] = recording.map { ($0, stored) }
        case .forgotten:
          hunks[document] = nil
          recordings.removeValue(forKey: document).map { forgotten.append($0.path) }
        case .closed(let keepingUnsaved):
          try recordings.removeValue(forKey: document)?.close(keepingUnsaved: keepingUnsaved)
        }
      }
      for document in documents.sorted() {
        try recordings[document]?.flush()
        if let (recording, stored) = hunks[document] {
          try store.store(store.aside(recording.text.count, stored), of: recording.path, time: now)
          // A project may record a step late, as after a restart. These hunks come after it, and must not follow it again.
          try store.markStepsSeen(of: recording.path)
        }
      }
    }
    for path in forgotten { try store.forget(path) }
  }
}
