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
      Method.replacing,
      Method.views,
      Method.viewport,
      Method.forms,
      Method.words,
      Method.editMenu,
      Method.commands,
      Method.tokenizer,
      Method.input,
    ].joined().map { ($0.name, $0) })

  package let workspace = Workspace()
  package let scheduler: Scheduler
  var watcher: FileWatcher
  private(set) var connections: [ClientID: Connection] = [:]
  /// By document.
  var files: [ObjectIdentifier: DocumentFile] = [:]
  /// By member: the wait for a stock client to report what became of an edit.
  var settling: [ObjectIdentifier: Scheduler.Timer] = [:]
  /// By view.
  var viewOptions: [ObjectIdentifier: ViewOptions] = [:]
  var subscriptions: [ObjectIdentifier: ViewSubscription] = [:]
  var subscriberTimer: Scheduler.Timer?
  /// By document, for those with spelling on.
  var spellings: [ObjectIdentifier: DocumentSpelling] = [:]

  private let trace: Trace?
  private var connectionCount = 0

  package convenience init(scheduler: Scheduler) { self.init(scheduler: scheduler, trace: nil) }

  init(scheduler: Scheduler, trace: Trace?) {
    (self.scheduler, self.trace) = (scheduler, trace)
    watcher = FileWatcher(scheduler: scheduler)
    workspace.observer = { [unowned self] in handle($0) }
  }

  package func connect() -> Connection {
    connectionCount += 1
    let connection = Connection(id: connectionCount, scheduler: scheduler, trace: trace)
    connections[connection.id] = connection
    return connection
  }

  /// Closes all that the client had open.
  package func disconnect(_ connection: Connection) {
    connection.phase = .ended
    connection.members.values.forEach(close)
    workspace.forget(connection.id)
    connections[connection.id] = nil
  }

  func connection(of member: Member) -> Connection? { connections[member.client] }

  func file(of document: Document) -> DocumentFile? { files[ObjectIdentifier(document)] }

  func close(_ member: Member) {
    settleEdit(of: member)
    connection(of: member)?.members[member.uri] = nil
    workspace.leave(member)
    spelling(of: member.document)?.refreshSoon()
  }
}
