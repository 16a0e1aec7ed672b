import CaretSystem

/// Where an open file is: its path, the links that it was opened through, and where it went if it was renamed.
package final class FilePlace {
  package enum Report {
    case file(FileWatcher.Report)
    /// One of the other paths may lead elsewhere now.
    case linkChanged
    case renamed(to: FilePath)
    /// Git has moved the branch of the file's work tree, as a commit does.
    case committed
  }

  /// How long, in milliseconds, the old name has to come back, as it does when an editor makes a backup by renaming.
  package static let renameGrace = 500

  /// It had no links in it when it was set.
  package private(set) var path: FilePath
  private let watcher: FileWatcher
  private var notify: ((Report) -> Void)?
  private var watches: [FilePath: FileWatcher.Watch] = [:]
  /// The file that last had the name.
  private var held: FileReference? {
    didSet { oldValue.map(letGo) }
  }
  /// Those that the file had when it was last seen or let go of.
  private var rights: Rights.Level?
  private var renameTimer: Scheduler.Timer?

  init(_ path: FilePath, watcher: FileWatcher) {
    self.path = path
    self.watcher = watcher
  }

  package var isWatched: Bool { watches[path] != nil }
  /// Whether the last writer was reported as finished for having been quiet. It may still have the file open.
  package var wasQuiet: Bool { watches[path]?.wasQuiet == true }

  /// See `Lookout`.
  package var stamp: Disk.Stamp? { status.map(Disk.Stamp.init) }
  var status: FileStatus? { watcher.lookout.status(of: path) }

  /// Goes up whenever the watcher sees the file's contents change.
  package var writeCount: Int {
    catchUp()
    return watches[path]?.writers.writeCount ?? 0
  }

  var use: SeenWriters.Use {
    catchUp()
    return watches[path]?.writers.use(at: watcher.scheduler.now) ?? .unknown
  }

  var isHeldByWriter: Bool { watches[path]?.writers.isHeld == true }

  /// The file has been merged as it is, but for any write that the watcher has yet to report.
  package func noteMerged() { watches[path]?.hasGitWrite = false }

  /// Whether git made the last write, or any since the last merge.
  package var wasWrittenByGit: Bool {
    catchUp()
    return watches[path].map { $0.isByGit || $0.hasGitWrite } ?? false
  }

  /// Watches the file, and `other`, a path that leads to it.
  package func watch(through other: FilePath, notify: @escaping (Report) -> Void) {
    self.notify = notify
    watch(path)
    watch(other)
    if held == nil { holdFile() }
  }

  /// Stands for another file from now on.
  package func move(to newPath: FilePath) {
    path = newPath
    guard notify != nil else { return }
    watch(path)
    holdFile()
  }

  /// Stops watching all paths but the file's own and these.
  package func keepWatching(_ others: [FilePath]) {
    for stale in watches.keys where stale != path && !others.contains(stale) {
      watches.removeValue(forKey: stale).map(watcher.stop)
    }
  }

  /// Has the file reported once its writer is done, even if that raises no further event.
  package func expectWriter() { watches[path].map(watcher.expectWriter) }

  /// Has `action` called as soon as a writer has closed the file, or put one in its place.
  package func onClose(_ action: (() -> Void)?) { watches[path]?.onClose = action }

  /// Hears of all that has happened to the file by now.
  func catchUp() {
    watcher.readEvents()
    watches.values.forEach(watcher.catchUp)
  }

  func stopWatching() {
    watches.values.forEach(watcher.stop)
    watches = [:]
    renameTimer?.cancel()
    notify = nil
    held = nil
  }

  /// The file's last rights, even if it is deleted.
  var lastRights: Rights.Level? { held?.status.map(Rights.Level.init) ?? rights }

  func noteRights() { rights = status.map(Rights.Level.init) ?? rights }

  /// Takes hold of the file that has the name now, if one does.
  func holdFile() {
    guard notify != nil, stamp != nil else { return }
    // A server keeps a replaced file, under a made-up name, for as long as a client holds it.
    held = FileSystem.isRemote(path) ? nil : FileReference(path) ?? held
  }

  /// The last reference to a deleted file frees its blocks, which waits for the disk.
  private func letGo(of file: FileReference) {
    guard let status = file.status else { return }
    rights = Rights.Level(status)
    if status.linkCount == 0 { watcher.scheduler.release(file) }
  }

  private func watch(_ watched: FilePath) {
    guard watches[watched] == nil else { return }
    watches[watched] = watcher.watch(watched) { [weak self] in self?.hear($0, of: watched) }
  }

  private func hear(_ report: FileWatcher.Report, of watched: FilePath) {
    guard watched == path else {
      if report == .writerFinished { notify(.linkChanged, afterLookingAt: watched) }
      return
    }
    guard report != .headMoved else { return notify?(.committed) ?? () }
    renameTimer?.cancel()
    holdFile()
    if report == .writerFinished && stamp == nil {
      renameTimer = watcher.scheduler.after(milliseconds: Self.renameGrace) { [weak self] in self?.reportRename() }
    }
    notify?(.file(report))
  }

  private func reportRename() {
    guard stamp == nil else { return }
    let newPath = held?.path
    held = nil
    if let newPath, !newPath.isBackupOrTrash { notify(.renamed(to: newPath), afterLookingAt: newPath) }
  }

  private func notify(_ report: Report, afterLookingAt other: FilePath) {
    watcher.lookout.look(at: other) { [weak self] in self?.notify?(report) }
  }
}

extension FilePath {
  fileprivate var isBackupOrTrash: Bool {
    let names = components
    let isInTrash = zip(names, names.dropFirst()).contains { folder, next in
      (folder == "Trash" && next == "files") || folder.bytes.starts(with: ".Trash".utf8)
    }
    return isInTrash || bytes.last == UInt8(ascii: "~")
  }
}
