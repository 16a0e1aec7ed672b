import CaretProjects
import CaretRPC
import CaretStorage
import CaretSystem
import CaretWorkspace

/// The loop's end of the projects. Each has a thread of its own, which is told what the editors do.
final class Projects: Listener {
  /// What a request does about a folder that is in no project that the journal has.
  enum Making {
    case none
    /// Its git work tree becomes one.
    case workTree
    /// Or else the folder itself does, unless it holds the user's home.
    case folder
    /// The same, whatever it holds.
    case anyFolder
  }

  private struct Entry {
    let project: Project
    /// The sessions that have a turn or a claim there, and when each was last heard of.
    var sessions: [String: Int] = [:]
    var lastUse = 0
    var notice: String?
  }

  /// Beyond this many, the one that was used least lately is let go until its next use.
  private static let limit = 32

  /// Nil for a daemon that records no project.
  var settings: (@Sendable () throws -> JournalSettings)?
  /// Set once the user has asked for a folder to be watched.
  var isWatching = false

  private unowned let server: Server
  private var entries: [FilePath: Entry] = [:]
  private var bound: [ClientID: Set<String>] = [:]
  private var openFiles: [DocumentID: FilePath] = [:]

  init(server: Server) { self.server = server }

  /// Whether the daemon has work although it has no client.
  var keepDaemonAlive: Bool {
    isWatching || entries.values.contains { $0.sessions.values.contains { $0 > server.scheduler.now - Dates.hour } }
  }

  /// Goes on with the project that holds `path`, or with its root alone if that is not recorded yet.
  func find(holding path: FilePath, making: Making, then next: @escaping (Project?, FilePath?) throws -> Reply) throws
    -> Reply
  {
    guard let settings, let journal = server.journaling.link.journalToRead() else {
      throw RPCError.requestFailed("this daemon keeps no journal", reason: "noProject")
    }
    return .after(cost: nil) { [running = Set(entries.keys)] () -> (root: FilePath?, isKnown: Bool) in
      guard try settings().recordsProjects else {
        throw RPCError.requestFailed("projects are turned off in journal.conf", reason: "noProject")
      }
      let path = path.canonical
      let known = try running.contains(path) ? running : running.union(journal.read { try $0.projectRoots() } ?? [])
      if let root = ProjectRoot.of(path, known: known) { return (root, known.contains(root)) }
      guard making == .folder || making == .anyFolder else { return (nil, false) }
      guard (try? FileStatus(of: path).kind) == .folder, path != .root else {
        throw RPCError.requestFailed("\(path) cannot be a project: name a folder", reason: "noProject")
      }
      guard making == .anyFolder || !ProjectRoot.holdsHome(path) else {
        throw RPCError.requestFailed(
          "\(path) holds your home folder, so only `caretd watch` makes it a project", reason: "noProject")
      }
      return (path, false)
    } then: { [self] found in
      guard let root = found.root, found.isKnown || making != .none else { return try next(nil, found.root) }
      return try next(project(at: root, journal, settings), root)
    }
  }

  /// Has the project do `work` after all that it has been told so far.
  func ask<Value: Sendable>(
    _ project: Project, _ work: @escaping @Sendable (ProjectRecorder) throws -> Value,
    then next: @escaping (Value) throws -> Reply
  ) throws -> Reply {
    guard entries[project.root]?.project === project else {
      throw RPCError.requestFailed("\(project.root) was let go for other projects; try again", reason: "io")
    }
    let promise = project.submit { (value: try work($0), notice: $0.notice) }
    return .after(cost: nil) {
      do { return try promise.wait().get() } catch let error as SystemError { throw FileError.io(error) }
    } then: { [self] outcome in
      announce(outcome.notice, of: project)
      return try next(outcome.value)
    }
  }

  func notice(of project: Project) -> String? { entries[project.root]?.notice }

  func note(session: String, in project: Project) {
    let now = server.scheduler.now
    entries[project.root]?.sessions[session] = now
    if let sessions = entries[project.root]?.sessions, sessions.count > 1000 {
      entries[project.root]?.sessions = sessions.filter { $0.value > now - Dates.hour }
    }
  }

  /// Those in which it has been at work, since its working folder may have changed.
  func projects(of session: String, isLeaving: Bool) -> [Project] {
    let found = entries.values.filter { $0.sessions[session] != nil }.map(\.project)
    if isLeaving { for project in found { entries[project.root]?.sessions[session] = nil } }
    return found
  }

  /// The session's turn ends when that connection does.
  func end(_ session: String, with connection: Connection) { bound[connection.id, default: []].insert(session) }

  func disconnect(_ connection: Connection) {
    for session in bound.removeValue(forKey: connection.id) ?? [] {
      for project in projects(of: session, isLeaving: true) { project.submit { try $0.endTurn(of: session) } }
    }
  }

  /// The innermost that is running.
  func project(of document: Document) -> Project? { projects(holding: document).first }

  func path(of document: Document) -> FilePath? { openFiles[document.id] }

  func hear(_ events: [Event]) {
    guard settings != nil else { return }
    for event in events {
      switch event {
      case .opened(let buffer) where openFiles[buffer.document.id] == nil: open(buffer.document)
      case .moved(let document, _):
        close(document)
        open(document)
      case .documentClosed(let document): close(document)
      case .saved(let document, let before, let after):
        guard let path = openFiles[document.id], server.secrets[document] == nil,
          let file = server.files[document]?.file
        else { continue }
        for project in projects(holding: document) {
          project.submit { [old = server.files[document]?.form.encoding ?? file.encoding, new = file.encoding] in
            try $0.noteSave(of: path, from: before.map(old.bytes), to: new.bytes(of: after))
          }
        }
      case .committed(let document, let commit, let change):
        guard case .replacement = commit.cause, let path = openFiles[document.id], server.secrets[document] == nil,
          let encoding = server.files[document]?.file.encoding
        else { continue }
        for project in projects(holding: document) {
          project.submit { [before = change.before, after = change.after] in
            $0.noteReplacement(of: path, from: before, to: after, in: encoding)
          }
        }
      default: break
      }
    }
  }

  private func projects(holding document: Document) -> [Project] {
    guard !entries.isEmpty, let path = openFiles[document.id] else { return [] }
    return path.ancestors.compactMap { entries[$0]?.project }
  }

  private func open(_ document: Document) {
    guard let path = FileURI.path(of: document.location.uri) else { return }
    openFiles[document.id] = path
    for project in projects(holding: document) { project.submit { $0.set(path, isOpen: true) } }
    guard server.secrets[document] == nil else { return }
    let steps = { [self] in try find(holding: path.parent, making: .workTree) { _, _ in .now(.null) } }
    server.runChore(about: document, steps) { _ in }
  }

  private func close(_ document: Document) {
    guard let path = openFiles[document.id] else { return }
    for project in projects(holding: document) { project.submit { $0.set(path, isOpen: false) } }
    openFiles[document.id] = nil
  }

  private func project(
    at root: FilePath, _ journal: Journal, _ settings: @escaping @Sendable () throws -> JournalSettings
  )
    throws -> Project
  {
    if entries[root] == nil {
      if entries.count >= Self.limit, let least = entries.values.min(by: { $0.lastUse < $1.lastUse }) {
        entries.removeValue(forKey: least.project.root)?.project.stop()
      }
      let project = try Project(at: root, journal: journal, settings: settings)
      entries[root] = Entry(project: project)
      for path in openFiles.values where path.isInside(root) { project.submit { $0.set(path, isOpen: true) } }
      project.submit { $0.notice }.then(on: server.scheduler) { [self] in announce(try? $0.get(), of: project) }
    }
    entries[root]?.lastUse = server.scheduler.now
    guard let project = entries[root]?.project else { throw RPCError.internalError("a project was lost") }
    return project
  }

  /// Each notice is given once.
  private func announce(_ notice: String?, of project: Project) {
    guard let notice, let entry = entries[project.root], entry.notice != notice else { return }
    entries[project.root]?.notice = notice
    log(notice)
    for connection in server.connections.values where !connection.buffers.isEmpty { connection.warn(notice) }
  }
}

extension Promise {
  fileprivate func then(on scheduler: Scheduler, _ finish: @escaping (Value) -> Void) {
    scheduler.background({ self.wait() }, then: finish)
  }
}

extension Call {
  /// The file or folder that a URI in these params names.
  func path(_ field: Field) throws -> FilePath {
    guard let path = try FileURI.path(of: field.string(atMost: 16 << 10)) else {
      throw field.error("must name a file or folder on this machine")
    }
    return path
  }
}
