import CaretSystem

/// A daemon's journal. The loop adds records, which costs no I/O; `flush` and `read` are for other threads.
///
/// Nothing is opened before the first flush. A fault ends every recording, and the next `opened` record tries again.
package final class Journal: Sendable {
  private struct State {
    var lock: RecordingLock?
    var recorder: Recorder?
  }

  package let settings: JournalSettings
  private let clock: @Sendable () -> Int
  private let queue = Locked<[NumberedRecord]>([])
  private let faults = Locked<[String]>([])
  private let state = Locked(State())

  package init(_ settings: JournalSettings, clock: @escaping @Sendable () -> Int = { Dates.now }) {
    self.settings = settings
    self.clock = clock
  }

  package func add(_ record: JournalRecord, of document: Int) { queue.withLock { $0.append((document, record)) } }

  package var hasRecordsWaiting: Bool { queue.withLock { !$0.isEmpty } }

  /// What has gone wrong in writing since the last call, in words for the user.
  package func takeFaults() -> [String] { faults.withLock { exchange(&$0, with: []) } }

  /// Returns once all records so far are stored, or lost to a fault.
  package func flush() { state.withLock { flush(&$0) } }

  /// Flushes, and runs `body` on the journal. Nil if there is none.
  package func read<Value>(_ body: (JournalStore) throws -> Value) throws(JournalError) -> Value? {
    try state.withLock { state in
      flush(&state)
      return Result { try (state.recorder?.store ?? JournalStore(in: settings.folder)).map(body) }
    }.mapError(JournalError.init).get()
  }

  /// Runs `body` in one transaction, and makes the journal if there is none. Keep it short: records wait meanwhile.
  ///
  /// - Parameter pruning: whether to bring the journal within its bounds afterwards, if that is due.
  package func write<Value>(pruning: Bool = false, _ body: (JournalStore) throws -> Value) throws(JournalError) -> Value
  {
    try state.withLock { state in
      flush(&state)
      return Result {
        state.lock = try state.lock ?? RecordingLock(in: settings.folder)
        let recorder = try state.recorder ?? Recorder(settings, queue: queue, clock: clock)
        state.recorder = recorder
        let value = try recorder.store.database.transaction(writing: true) { try body(recorder.store) }
        if pruning { try recorder.pruneIfDue(now: clock()) }
        return value
      }
    }.mapError(JournalError.init).get()
  }

  /// Flushes, and lets go of the files.
  package func close() {
    state.withLock { state in
      flush(&state)
      state.recorder = nil
      state.lock = nil
    }
  }

  private func flush(_ state: inout State) {
    let records = queue.withLock { exchange(&$0, with: []) }
    let opensOne = records.contains { if case .opened = $0.record { true } else { false } }
    guard opensOne || (state.recorder != nil && !records.isEmpty) else { return }
    do {
      do { try write(records, &state) } catch JournalError.corrupt(let cause) {
        state.recorder = nil
        let aside = try JournalStore.setAside(in: settings.folder)
        report("the journal was corrupt (\(cause)). It is set aside as \(aside), and a new one begins")
        try write(records, &state)
      }
    } catch {
      state.recorder = nil
      state.lock = nil
      report("changes are not being recorded in \(settings.folder): \(JournalError(error))")
    }
  }

  private func write(_ records: [NumberedRecord], _ state: inout State) throws {
    state.lock = try state.lock ?? RecordingLock(in: settings.folder)
    state.recorder = try state.recorder ?? Recorder(settings, queue: queue, clock: clock)
    try state.recorder?.write(records, now: clock())
  }

  private func report(_ fault: String) { faults.withLock { $0.append(fault) } }
}
