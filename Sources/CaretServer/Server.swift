import CaretRPC
import CaretStorage
import CaretSystem
import CaretWorkspace

/// The daemon without its descriptors: connections feed it bytes, and it fills their outboxes.
package final class Server {
  /// Every method that a client may call, by name.
  package static let methods: [String: Method] = Dictionary(
    uniqueKeysWithValues: [
      Method.lifecycle,
      Method.documents,
      Method.saving,
      Method.replacing,
      Method.history,
      Method.recovery,
      Method.review,
      Method.agents,
      Method.hooks,
      Method.claims,
      Method.turns,
      Method.undoing,
      Method.moves,
      Method.views.map(\.waitingForRows),
      Method.viewport.map(\.waitingForRows),
      Method.forms,
      Method.words,
      Method.editMenu.map(\.waitingForRows),
      Method.commands.map(\.waitingForRows),
      Method.finding.map(\.waitingForRows),
      Method.tokenizer,
      Method.input.map(\.waitingForRows),
      Method.rows.map(\.waitingForRows),
    ].joined().map { ($0.name, $0) })

  package let workspace: Workspace
  package let scheduler: Scheduler
  var watcher: FileWatcher
  private(set) var connections: [ClientID: Connection] = [:]

  let files = DocumentFiles()
  let loans = Loans()
  let sweeper: Sweeper
  let agentNotes = AgentNotes()
  private(set) lazy var secrets = Secrets(server: self)
  private(set) lazy var states = StateNotices(server: self)
  private(set) lazy var offers = EditOffers(server: self)
  private(set) lazy var spelling = Spelling(server: self)
  private(set) lazy var otherViews = OtherViews(server: self)
  private(set) lazy var journaling = Journaling(server: self)
  private(set) lazy var hunkShelf = HunkShelf(server: self)
  private(set) lazy var projects = Projects(server: self)
  private(set) lazy var textMoves = TextMoves(server: self)
  private(set) lazy var rowCounting = RowCounting(server: self)
  /// In the order that they hear of events.
  private(set) lazy var listeners: [any Listener] = [
    Notifier(server: self), states, offers, hunkShelf, journaling, files, spelling, otherViews,
    HunkNotices(server: self),
    rowCounting, projects, textMoves, secrets, sweeper,
  ]

  private let trace: Trace?
  private var connectionCount = 0

  package convenience init(scheduler: Scheduler) { self.init(scheduler: scheduler, trace: nil) }

  init(scheduler: Scheduler, trace: Trace?, sizeLimit: Int = Workspace.sizeLimit) {
    self.scheduler = scheduler
    self.trace = trace
    sweeper = Sweeper(scheduler: scheduler)
    workspace = Workspace(sizeLimit: sizeLimit, clock: scheduler.date)
    watcher = FileWatcher(scheduler: scheduler)
  }

  package func connect() -> Connection {
    connectionCount += 1
    let connection = Connection(id: connectionCount, scheduler: scheduler, trace: trace)
    connections[connection.id] = connection
    return connection
  }

  /// Closes all that the client had open: in a shared daemon, a slice at a time.
  package func disconnect(_ connection: Connection) {
    connection.phase = .ended
    let slice = scheduler.beginSlice()
    for buffer in connection.buffers.values {
      close(buffer)
      guard slice.isOver && !connection.buffers.isEmpty else { continue }
      scheduler.after(milliseconds: 0) { [unowned self] in disconnect(connection) }
      return
    }
    workspace.forget(connection.id)
    projects.disconnect(connection)
    connections[connection.id] = nil
  }

  /// Hands the events of one operation on the workspace to every listener.
  func publish(_ events: [Event]) {
    guard !events.isEmpty else { return }
    for listener in listeners { listener.hear(events) }
  }

  func close(_ buffer: Buffer) {
    offers.settle(buffer)
    if buffer.document.buffers.count == 1 { files[buffer.document]?.holdUntilSaved() }
    connection(of: buffer)?.buffers[Location(buffer.uri)] = nil
    publish(workspace.close(buffer))
  }

  func connection(of buffer: Buffer) -> Connection? { connections[buffer.client.id] }

  /// Adds `uri` and `version` to `params`.
  func notify(_ buffer: Buffer, _ message: ServerMessage, _ params: JSON) {
    let head: JSON = ["uri": .string(buffer.uri), "version": .int(buffer.version)]
    connection(of: buffer)?.notify(message, head.adding(params))
  }

  /// Adds `uri`, `version` and `view` to `params`.
  func notify(_ view: View, _ message: ServerMessage, _ params: JSON) {
    notify(view.buffer, message, (["view": .string(view.name)] as JSON).adding(params))
  }
}
