import CaretStorage
import CaretSystem
import CaretWorkspace

/// The loop's end of the journal: it has records written on another thread, and tells the clients of faults.
final class JournalLink {
  /// How long records are gathered before they are written, in milliseconds. A crash loses at most those.
  private static let gathering = 30

  /// Nil for a daemon that keeps no journal. It is asked at each opening, so that new patterns count at once.
  var settings: (() throws -> JournalSettings)?
  /// Nil until it is needed.
  private(set) var journal: Journal?
  /// Set by a fault, which ends every recording.
  var isInterrupted = false
  let held: HeldRecords

  private unowned let server: Server
  private var isFlushDue = false
  private var fault: (message: String, told: Set<ClientID>)?

  init(server: Server) {
    self.server = server
    held = HeldRecords(server: server)
  }

  /// `path` is given with a change.
  func add(_ record: JournalRecord, of document: Document, at path: FilePath? = nil) {
    if !held.hold(record, of: document, at: path) { store(record, of: document) }
  }

  func store(_ record: JournalRecord, of document: Document) {
    journal?.add(record, of: document.id.number)
    flushSoon()
  }

  /// Nil if there is none.
  func journalToRead() -> Journal? {
    guard enabledSettings() != nil else { return nil }
    return journal
  }

  /// Runs `work` off the loop, once all records so far are stored. `finish` gets nil if there is no journal.
  func read<Value: Sendable>(
    _ work: @escaping @Sendable (JournalStore) throws -> Value, then finish: @escaping (Value?) throws -> Reply
  ) throws -> Reply {
    guard let journal = journalToRead() else { return try finish(nil) }
    let deadline = server.scheduler.now + HeldRecords.patience
    func attempt() -> Reply {
      guard held.isEmpty || server.scheduler.now > deadline else { return .pause(milliseconds: 2, then: attempt) }
      return .after(cost: nil, { try journal.read(work) }, then: finish)
    }
    return attempt()
  }

  /// Each client hears of a fault once.
  func tellOfFault(_ connection: Connection?) {
    guard let connection, let message = fault?.message, isInterrupted, connection.phase == .running else { return }
    if fault?.told.insert(connection.id).inserted == true { connection.warn(message) }
  }

  /// Nil if nothing is to be recorded.
  func enabledSettings() -> JournalSettings? {
    do {
      guard let settings = try settings?(), settings.isEnabled else { return nil }
      journal = journal ?? Journal(settings)
      return settings
    } catch {
      report("files that are opened now are not recorded: \(error)")
      return nil
    }
  }

  private func flushSoon() {
    guard !isFlushDue, let journal else { return }
    isFlushDue = true
    server.scheduler.after(milliseconds: Self.gathering) { [unowned self] in
      server.scheduler.background(journal.flush) { [unowned self] in
        isFlushDue = false
        journal.takeFaults().forEach(report)
        if journal.hasRecordsWaiting { flushSoon() }
      }
    }
  }

  private func report(_ message: String) {
    isInterrupted = true
    if fault?.message != message {
      fault = (message, told: [])
      log(message)
    }
    for connection in server.connections.values { tellOfFault(connection) }
  }
}

extension Connection {
  /// Whether it has ended without saying that it would.
  var hasDied: Bool { phase == .ended && !hasShutDown }

  func warn(_ message: String) { notify(.showMessage, ["type": 2, "message": .string(message)]) }
}
