import CaretSystem

/// Says when a file has changed and its writer is done, however the writer goes about it.
///
/// It watches every folder on the way to the file, so it also sees a link or a parent folder being replaced. It
/// watches the file too, for writes through a hard link or another mount. Where inotify cannot see all, it polls.
package final class FileWatcher {
  package enum Report {
    /// The file may be half written until the next report. A polled file gives no such warning.
    case writerStarted
    /// The writing has gone on for long, as that of a log does.
    case writerGoesOn
    case writerFinished
    /// Git has moved the `HEAD` of the file's work tree.
    case headMoved
  }

  /// One watched path.
  package final class Watch {
    let path: FilePath
    fileprivate let serial: Int
    fileprivate let notify: (Report) -> Void
    /// Called once a writer has closed the file, or put one in its place, and the events at hand are taken.
    var onClose: (() -> Void)?
    fileprivate var places: Set<Place> = []
    /// Events that did not fit in the slice in which they were read.
    fileprivate var pending: [(event: Inotify.Event, isUnderLock: Bool)] = []
    fileprivate var timer: Scheduler.Timer?
    /// Runs from the oldest event that is not yet reported.
    fileprivate var reminder: Scheduler.Timer?
    fileprivate var waitingSince: Int?
    fileprivate var poller: FilePoller?
    /// Where the file's own name is.
    fileprivate var entry: Place?
    /// Whether the last writer was reported as finished for having been quiet.
    fileprivate(set) var wasQuiet = false
    fileprivate(set) var writers = SeenWriters()
    fileprivate var isStopped = false

    /// Where git keeps the index of the file's work tree, once that was looked for, and that folder's watch.
    fileprivate var gitPath: FilePath??
    fileprivate var gitFolder: Int32?
    /// Whether git made the last write. It makes each file anew, and holds the lock of its index meanwhile.
    fileprivate(set) var isByGit = false
    /// Whether git has made one that is not merged yet. Another writer may have followed at once.
    var hasGitWrite = false

    fileprivate init(path: FilePath, serial: Int, notify: @escaping (Report) -> Void) {
      self.serial = serial
      self.path = path
      self.notify = notify
    }
  }

  fileprivate typealias Place = Placing.Place

  /// All in milliseconds. How long a file that is still open must be quiet:
  package static let quiet = 1000
  /// The pause after a writer closes, in which a burst of writes becomes one change:
  package static let settle = 10
  /// How long a burst can put off a report:
  private static let patience = 250
  /// How often a writer that never pauses is reported:
  package static let reminderPeriod = 1500
  /// A polled file is reported once it has been the same for one period:
  package static let pollPeriod = 500

  let scheduler: Scheduler
  package let lookout: Lookout
  private let makeInotify: () -> Inotify?
  private var inotify: Inotify?
  private var watches: [Int32: [FilePath: [Int: Watch]]] = [:]
  private var watchCount = 0
  /// The watches of the folders in which git holds the lock of its index.
  private var locked = Set<Int32>()

  package init(scheduler: Scheduler, makeInotify: @escaping () -> Inotify? = { try? Inotify() }) {
    self.scheduler = scheduler
    self.makeInotify = makeInotify
    lookout = Lookout(scheduler: scheduler)
  }

  deinit { inotify?.descriptor.close() }

  /// Readable when `readEvents` has work.
  package var descriptor: Descriptor? { inotify?.descriptor }

  package func watch(_ path: FilePath, notify: @escaping (Report) -> Void) -> Watch {
    watchCount += 1
    let watch = Watch(path: path, serial: watchCount, notify: notify)
    watch.gitPath = lookout.gitFolder(of: path)
    place(watch)
    return watch
  }

  package func stop(_ watch: Watch) {
    watch.timer?.cancel()
    watch.reminder?.cancel()
    watch.isStopped = true
    watch.poller = nil
    watch.pending = []
    move(watch, to: [])
  }

  /// Goes on as if a write had just been seen. It is for a writer that began before the watch did.
  func expectWriter(_ watch: Watch) { if watch.waitingSince == nil { reportFinished(watch, after: Self.quiet) } }

  package func readEvents() {
    let slice = scheduler.beginSlice()
    for event in inotify?.events() ?? [] { handle(event, within: slice) }
  }

  /// Takes the events of one watch that have been read, but put off.
  func catchUp(_ watch: Watch) {
    for (event, isUnderLock) in exchange(&watch.pending, with: []) { take(event, for: watch, isUnderLock: isUnderLock) }
  }

  package func handle(_ event: Inotify.Event, within slice: Scheduler.Slice? = nil) {
    if event.name == Git.indexLock && event.change == .created { locked.insert(event.watch) }
    if event.name == Git.indexLock && event.change == .removed { locked.remove(event.watch) }
    if event.change == .overflow { locked = [] }
    let folders = event.change == .overflow ? Array(watches.values) : watches[event.watch].map { [$0] } ?? []
    let entries = folders.flatMap { event.name.bytes.isEmpty ? Array($0.values) : $0[event.name].map { [$0] } ?? [] }
    for watch in entries.flatMap(\.values).sorted(by: { $0.serial < $1.serial }) {
      let isUnderLock = watch.gitFolder.map(locked.contains) ?? false
      if watch.pending.isEmpty && slice?.isOver != true {
        take(event, for: watch, isUnderLock: isUnderLock)
        continue
      }
      if watch.pending.isEmpty { scheduler.after(milliseconds: 0) { [unowned self] in catchUp(watch) } }
      watch.pending.append((event, isUnderLock))
    }
  }

  private func take(_ event: Inotify.Event, for watch: Watch, isUnderLock: Bool) {
    guard event.watch != watch.gitFolder || event.name != Git.headLock else {
      if event.change == .removed { watch.notify(.headMoved) }
      return
    }
    // The folder tells of each write a second time.
    let isEcho = !event.name.bytes.isEmpty && (event.change == .writing || event.change == .written)
    watch.writers.note(event.change, isEcho: isEcho, at: scheduler.now)
    guard event.change != .opened && event.change != .read else { return }
    if event.name == Git.name {
      watch.gitPath = nil
    } else {
      watch.isByGit = isUnderLock && (event.change == .created || (watch.isByGit && event.change != .movedIn))
      if watch.isByGit && event.change == .created { watch.hasGitWrite = true }
    }
    if watch.onClose != nil && (event.change == .written || event.change == .movedIn) {
      scheduler.after(milliseconds: 0) { watch.onClose?() }
    }
    switch event.change {
    case .opened, .read: break
    case .writing: reportFinished(watch, after: Self.quiet)
    case .written:
      let waited = scheduler.now - (watch.waitingSince ?? scheduler.now)
      reportFinished(watch, after: waited > Self.patience ? 0 : Self.settle)
    case .created, .movedIn, .removed, .overflow:
      place(watch)
      // A new file has yet to be written; a new link or folder may hold all that it ever will.
      let isNewFile = event.change == .created && watch.entry == Place(folder: event.watch, name: event.name)
      reportFinished(watch, after: isNewFile ? Self.quiet : Self.settle)
    }
  }

  private func reportFinished(_ watch: Watch, after delay: Int) {
    if watch.waitingSince == nil {
      watch.waitingSince = scheduler.now
      remind(watch)
      watch.notify(.writerStarted)
    }
    watch.timer?.cancel()
    watch.timer = scheduler.after(milliseconds: delay) {
      watch.waitingSince = nil
      watch.wasQuiet = delay == Self.quiet
      watch.reminder?.cancel()
      watch.notify(.writerFinished)
    }
  }

  private func remind(_ watch: Watch) {
    watch.reminder = scheduler.after(milliseconds: Self.reminderPeriod) { [unowned self] in
      remind(watch)
      watch.notify(.writerGoesOn)
    }
  }

  private func place(_ watch: Watch) {
    inotify = inotify ?? makeInotify()
    let (path, isRemote) = (watch.path, FileSystem.isRemote(watch.path))
    if isRemote { poll(watch) }
    lookout.run(about: [path]) { [known = watch.gitPath] in
      known ?? Git.folder(of: path)
    } then: { [self] gitPath in
      watch.gitPath = gitPath
      lookout.run(about: [path, gitPath].compactMap(\.self)) { [inotify] in
        Placing(path, gitPath, in: inotify)
      } then: { [self] placing in
        (watch.entry, watch.gitFolder) = (placing.entry, placing.gitFolder)
        move(watch, to: placing.places)
        guard !watch.isStopped else { return move(watch, to: []) }
        if placing.isCovered && !isRemote { watch.poller = nil } else { poll(watch) }
      }
    }
  }

  private func poll(_ watch: Watch) {
    watch.poller = watch.poller ?? FilePoller(watch.path, watcher: self, notify: watch.notify)
  }

  private func move(_ watch: Watch, to places: Set<Place>) {
    for place in places.subtracting(watch.places) {
      watches[place.folder, default: [:]][place.name, default: [:]][watch.serial] = watch
    }
    for place in watch.places.subtracting(places) {
      watches[place.folder]?[place.name]?[watch.serial] = nil
      if watches[place.folder]?[place.name]?.isEmpty == true { watches[place.folder]?[place.name] = nil }
      guard watches[place.folder]?.isEmpty == true else { continue }
      watches[place.folder] = nil
      inotify?.unwatch(place.folder)
      locked.remove(place.folder)
    }
    watch.places = places
  }
}
