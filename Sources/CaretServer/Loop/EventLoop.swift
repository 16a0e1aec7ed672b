import CaretStorage
import CaretSystem

/// The one thread that owns the server: it waits on descriptors and timers, and never blocks on a client.
final class EventLoop {
  /// Beyond this many, a new client is turned away.
  static let clientLimit = 1000
  /// How long accepting rests after it fails, as it does when descriptors run out.
  private static let acceptPause = 250
  /// How long a deleted socket may go unnoticed.
  private static let socketCheckPause = 1000

  /// The places in the wait list. The clients come after them.
  private enum Entry {
    static let stopSignal = 0
    static let finishedJobs = 1
    static let fileEvents = 2
    static let newClients = 3
  }

  let server: Server
  private let stopSignal: Descriptor
  private var links: [Link] = []
  private var socket: SharedSocket?
  private var idleSeconds = 0
  private var idleTimer: Scheduler.Timer?
  private var isAccepting = true
  private var lastAcceptFault: Int32?
  private var status: Int32?
  private var waitList = WaitList()

  init(trace: FilePath?, keepsJournal: Bool) throws(SystemError) {
    Signals.ignoreFailedWrites()
    stopSignal = try Signals.catchStopRequests()
    server = Server(scheduler: try Scheduler(), trace: try trace.map(Trace.init))
    Writers.leaveOutThisProcess()
    Process.unset(variables: Git.localVariables)
    guard keepsJournal else { return }
    server.journaling.link.settings = server.lookout.usersSettings
    server.projects.settings = { try JournalSettings.ofUser() }
  }

  /// Serves one client until it leaves, and gives the exit status.
  func run(input: Descriptor, output: Descriptor) -> Int32 {
    links = [Link(server.connect(), input: input, output: output)]
    return run()
  }

  /// Serves all who come, until there has been nobody for `idleSeconds` (0: for ever).
  func run(socket: SharedSocket, idleSeconds: Int) -> Int32 {
    self.socket = socket
    self.idleSeconds = idleSeconds
    server.scheduler.isShared = true
    defer {
      self.socket?.remove()
      // A thread that a file system holds keeps the process, and so its descriptors, from ending.
      if server.scheduler.hasJobs {
        self.socket?.releaseLock()
        for link in links { link.close() }
      }
    }
    keepSocket()
    restartIdleTimer()
    return run()
  }

  private func run() -> Int32 {
    defer {
      server.files.finishSaving()
      server.journaling.link.held.releaseAll()
      server.journaling.link.journal?.close()
    }
    while true {
      if let status { return status }
      turn()
    }
  }

  private func turn() {
    waitList.removeAll()
    waitList.add(stopSignal, reading: true)
    waitList.add(server.scheduler.descriptor, reading: true)
    waitList.add(server.watcher.descriptor, reading: true)
    waitList.add(socket?.listener, reading: isAccepting)
    for link in links { link.enter(in: &waitList) }
    try? waitList.wait(milliseconds: links.contains(where: \.hasWork) ? 0 : server.scheduler.timeout)

    // Clients come first, so that a keystroke is known before the file that was saved after it.
    for link in links {
      link.read(after: waitList)
      server.process(link.connection)
      flush(link)
    }
    if waitList.canRead(Entry.finishedJobs) { server.scheduler.finishJobs() }
    if waitList.canRead(Entry.fileEvents) { server.watcher.readEvents() }
    if waitList.canRead(Entry.newClients) { accept() }
    server.scheduler.fireDueTimers()
    links.forEach(flush)
    if links.contains(where: \.connection.isFinished) { closeFinished() }
    if waitList.canRead(Entry.stopSignal) { stopOnSignal() }
  }

  private func flush(_ link: Link) {
    do { try link.flush() } catch {
      if socket == nil { log("the client stopped listening (\(error)); exiting") }
      link.connection.stopOutput(endingInputToo: socket == nil)
    }
  }

  private func closeFinished() {
    for link in links where link.connection.isFinished {
      server.disconnect(link.connection)
      if socket == nil { status = link.connection.exitStatus } else { link.close() }
    }
    links.removeAll(where: \.connection.isFinished)
    restartIdleTimer()
  }

  private func accept() {
    do {
      while let peer = try socket?.accept() {
        lastAcceptFault = nil
        guard links.count < Self.clientLimit else {
          log("turned a client away: the limit is \(Self.clientLimit)")
          peer.close()
          continue
        }
        links.append(Link(server.connect(), input: peer, output: peer))
      }
    } catch {
      if error.code != lastAcceptFault { log("\(error); new clients wait until another leaves") }
      isAccepting = false
      lastAcceptFault = error.code
      server.scheduler.after(milliseconds: Self.acceptPause) { [unowned self] in isAccepting = true }
    }
    restartIdleTimer()
  }

  /// A socket that cannot be made now, as while the user is logged out, is tried again.
  private func keepSocket() {
    try? socket?.restore()
    server.scheduler.after(milliseconds: Self.socketCheckPause) { [unowned self] in keepSocket() }
  }

  private func restartIdleTimer() {
    idleTimer?.cancel()
    guard links.isEmpty && idleSeconds > 0 else { return }
    idleTimer = server.scheduler.after(milliseconds: min(idleSeconds, Int(Int32.max)) * 1000) { [unowned self] in
      accept()
      if server.projects.keepDaemonAlive { restartIdleTimer() } else if links.isEmpty { status = 0 }
    }
  }

  private func stopOnSignal() {
    let unsaved = server.workspace.documents.values.count { server.files[$0] != nil && $0.hasUnsavedChanges }
    log(
      "stopping on a signal" + (unsaved > 0 ? "; files with unsaved changes: \(unsaved)" : ""))
    status = 0
  }
}
