import CaretStorage
import CaretSystem
import CaretText

/// Records what happens to one project's files. One thread uses it.
///
///     events ──▶ Survey ──▶ FileReader ──▶ Claims ──▶ steps in the journal
///     paths      differences   bytes        writers
///
/// Whatever changes who is at work looks first. So all that lies between two such calls has the same writers.
package final class ProjectRecorder {
  /// In milliseconds: a look waits until the files have been still for `quiet`, but for no more than `longestWait`.
  private static let quiet = 100
  private static let longestWait = 1000

  package let root: FilePath
  package let journal: Journal
  let watches = FolderWatches()
  let settings: () throws -> JournalSettings
  /// Nil until the journal has it, and after a fault.
  var id: Int?
  var tree = FileTree()
  var workTrees = WorkTrees()
  var claims = Claims()
  var restless = RestlessFiles()
  /// Files that a claim names and that the tree lacks, as they stood: missing ones, and ignored ones.
  var outsiders: [FilePath: (file: KnownFile?, bytes: [UInt8]?)] = [:]
  /// What claims have changed in documents, with each file's version at that time.
  var documentEdits: [FilePath: (file: FileVersion?, before: Rope, after: Rope, encoding: FileEncoding)] = [:]
  /// Those whose turn has begun and not ended.
  var sessions: Set<String> = []
  /// Those that are documents.
  var openFiles: Set<FilePath> = []
  /// A later step than this takes in the next one of its file and writer.
  var foldsAfter = Int.max
  var isCutShort = false

  /// Set while files are recorded that git may have come to ignore during a turn.
  private var owesAsking = false
  private var rootInode: UInt64?
  private var due: (next: Int, latest: Int)?

  package init(at root: FilePath, journal: Journal, settings: @escaping () throws -> JournalSettings) {
    self.root = root
    self.journal = journal
    self.settings = settings
    if FileSystem.isRemote(root) { watches.giveUp(because: "it is on a network file system") }
  }

  /// What its users should know, if anything.
  package var notice: String? {
    if isCutShort { return "\(root) has over \(Survey.mostRecorded) files, and the rest are not recorded" }
    return watches.fault.map { "\(root) is not watched, since \($0). It is scanned at each hook and command instead" }
  }

  /// Milliseconds until `lookIfDue` has work.
  var timeout: Int? { due.map { max(0, min($0.next - Dates.now, Dates.minute)) } }

  package func beginTurn(of writer: Writer) throws {
    try endTurn(of: writer.session)
    try write { _ = try $0.turn(of: writer, in: $1, now: Dates.now) }
    sessions.insert(writer.session)
  }

  /// Gives its id, if it changed anything.
  @discardableResult package func endTurn(of session: String) throws -> Int? {
    defer {
      release(session: session, call: nil)
      sessions.remove(session)
    }
    try takeBarrier()
    return try write { try $0.endTurn(of: session, in: $1, now: Dates.now) }
  }

  package func begin(_ claim: Claims.Claim) throws {
    try takeBarrier()
    let (contents, now) = (Contents(in: journal), Dates.now)
    var reader = FileReader(try settings())
    for path in claim.paths ?? [] where tree[path]?.version == nil && outsiders[path] == nil && mayRecord(path) {
      let file = reader.read(path, into: contents, now: now)
      outsiders[path] = (file, contents.bytes(of: file?.version))
    }
    claims.add(claim, now: now)
    guard !claim.isThroughDocument else { return }
    try write { store, id in
      _ = try store.turn(of: claim.writer, in: id, now: now)
      if claim.paths == nil { try store.setRunning(true, session: claim.writer.session, in: id) }
    }
  }

  package func end(call: String, of session: String) throws {
    defer { release(session: session, call: call) }
    try takeBarrier()
    try recordUnwrittenEdits()
  }

  /// A change is in a document's hunks only if it was made while that was open.
  package func set(_ path: FilePath, isOpen: Bool) {
    if id == nil || watches.fault == nil { try? look() }
    if isOpen { openFiles.insert(path) } else { openFiles.remove(path) }
  }

  /// Records all that has changed so far.
  package func look() throws { try look(isAsked: true) }

  func lookIfDue() {
    let now = Dates.now
    if readEvents() {
      let latest = min(due?.latest ?? .max, now + Self.longestWait)
      due = (min(now + Self.quiet, latest), latest)
    }
    if let next = due?.next, next <= now { try? look(isAsked: false) }
  }

  /// One transaction. After a fault the tree may be ahead of the journal, so it is loaded again.
  func write<Value>(pruning: Bool = false, _ body: (JournalStore, Int) throws -> Value) throws -> Value {
    guard let project = id else { throw JournalError.failed("\(root) is not being recorded") }
    do { return try journal.write(pruning: pruning) { try body($0, project) } } catch {
      id = nil
      throw error
    }
  }

  func mayRecord(_ path: FilePath) -> Bool {
    path != root && path.isInside(root) && !path.isInside(journal.settings.folder.canonical)
      && !path.relative(to: root).components.contains(where: Survey.passesOver)
  }

  private func takeBarrier() throws {
    try look()
    foldsAfter = try write { store, id in
      for writer in [Writer.disk, .git] { try store.endTurn(of: writer.session, in: id, now: Dates.now) }
      _ = try store.project(at: root, now: Dates.now)
      return try store.newestID()
    }
  }

  private func release(session: String, call: String?) {
    let wasRunning = claims.isRunning(session)
    claims.remove(session: session, call: call)
    if wasRunning && !claims.isRunning(session) { try? write { try $0.setRunning(false, session: session, in: $1) } }
    let named = claims.namedPaths
    outsiders = outsiders.filter { named.contains($0.key) }
    documentEdits = documentEdits.filter { named.contains($0.key) }
  }

  private func readEvents() -> Bool {
    watches.read { [tree] path, change in
      let name = path.name
      if name == Git.name { return change != .created }
      return Survey.passesOver(name)
        || ((change == .writing || change == .written) && tree[path].map { $0.version == nil } == true)
    }
  }

  private func look(isAsked: Bool) throws {
    due = nil
    let (settings, now) = (try settings(), Dates.now)
    guard settings.isEnabled && settings.recordsProjects else { throw JournalError.failed("projects are turned off") }
    _ = readEvents()
    claims.expire(now: now)
    restless.expire(now: now)
    let changed = takeChanged(isAsked: isAsked, now: now)
    let inode = try? FileStatus(of: root).inode
    let isLost = exchange(&watches.hasOverflowed, with: false) || inode != rootInode || watches.fault != nil
    rootInode = inode
    guard id != nil else { return try load(settings) }
    let paths = Set(changed.keys.filter { $0.name != Git.name })
    defer { watches.origins = [:] }
    if !isLost && !paths.isEmpty { try survey(settings, byGit: changed) { try $0.visit(paths) } }
    // What git ignores may be another matter now. Until a turn ends, that hides nothing which it could go on to change.
    let hasNewRules = changed.keys.contains { $0.name == Git.name || $0.name == ".gitignore" }
    if isLost || hasNewRules || (owesAsking && sessions.isEmpty) {
      owesAsking = !sessions.isEmpty && (owesAsking || hasNewRules)
      try survey(settings, byGit: changed) { [keeps = !sessions.isEmpty] in
        $0.keepsKnown = keeps
        try $0.visitAll(isFirst: false)
      }
    }
    if isAsked { try recordOutsiders(settings) }
    if changed.values.contains(true) && !watches.isGitAtWork {
      _ = try write { try $0.endTurn(of: Writer.git.session, in: $1, now: Dates.now) }
    }
  }

  /// A restless file waits for its time, or until somebody asks.
  private func takeChanged(isAsked: Bool, now: Int) -> [FilePath: Bool] {
    var changed = exchange(&watches.changed, with: [:])
    for path in changed.keys where !isAsked {
      guard let time = restless.due(of: path, now: now) else { continue }
      watches.changed[path] = changed.removeValue(forKey: path)
      due = (min(time, due?.next ?? .max), .max)
    }
    return changed
  }

  /// Takes the first checkpoint, or catches up with what happened while no daemon watched.
  private func load(_ settings: JournalSettings) throws {
    let now = Dates.now
    var (tree, undone) = (FileTree(), (turn: Int, paths: Set<FilePath>)?.none)
    id = try journal.write { store in
      guard let id = try store.project(at: root, now: now) else { return try store.addProject(at: root, now: now) }
      try store.forEachFile(of: id) { tree[root.appending($0)] = $1 }
      undone = try store.turnBeingUndone(by: Writer.undo(of: 0).session, in: id, now: now).map {
        ($0, Set(try store.steps(ofTurn: $0).map(\.path)))
      }
      return id
    }
    self.tree = tree
    // The root's own row is written last, so a first checkpoint that was cut off is taken up again as one.
    let isFirst = tree[root.appending("")] == nil
    self.tree[root.appending("")] = nil
    tree = FileTree()
    if let undone { claims.add(Claims.Claim(.undo(of: undone.turn), call: "", paths: undone.paths), now: now) }
    // What a command did while no daemon watched cannot be told from what others did then.
    let cutOff = try write { try $0.takeRunningWriters(in: $1, now: now) }.filter { !claims.isRunning($0.session) }
    let unsure = cutOff.isEmpty ? [] : cutOff + [.disk]
    for writer in unsure { claims.add(Claims.Claim(writer, call: "load", paths: nil), now: now) }
    defer {
      for writer in unsure { claims.remove(session: writer.session, call: "load") }
      if let undone { claims.remove(session: Writer.undo(of: undone.turn).session) }
    }
    do { try survey(settings, byGit: [:]) { try $0.visitAll(isFirst: isFirst) } } catch {
      id = nil
      throw error
    }
    foldsAfter = try write { store, id in
      try store.set(KnownFile(nil), at: "", of: id)
      for writer in [Writer.disk, .undo(of: 0)] { try store.endTurn(of: writer.session, in: id, now: Dates.now) }
      return try store.newestID()
    }
    Heap.trim()
  }
}
