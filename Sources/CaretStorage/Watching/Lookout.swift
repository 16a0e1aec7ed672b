import CaretSystem

/// What the loop knows of the disk. It is there so that **a thread waits for a file system, and the loop does not.**
///
///     a remote path    is known as a thread last saw it; `look` sends one again
///     a local path     is asked about at once, after `look` has had a thread bring it into the kernel's memory
///
/// The path of an open file stays in that memory, unless a link in it is turned elsewhere.
///
/// Each remote mount has its own queues, so one that hangs holds two threads and nothing else.
/// A daemon with one client has nobody else to serve, and sends no thread to a local path.
package final class Lookout {
  /// What a thread saw of a path.
  private struct Sighting: Sendable {
    let canonical: FilePath
    let status: FileStatus?
    let isPrivate: Bool
    let rights: Rights?
    let gitFolder: FilePath?
    let time: Int
  }

  private struct Queue: Hashable {
    /// A remote mount, or a local file.
    let place: FilePath
    /// Polling has a queue of its own, so that nobody waits behind it.
    let isPolling: Bool
  }

  private struct Job {
    let work: @Sendable () -> any Sendable
    let finish: (any Sendable) -> Void
  }

  /// In milliseconds: an older sighting may be forgotten, unless it has git's word on a file that may be private.
  private static let memory = 60_000

  private unowned let scheduler: Scheduler
  private var sightings: [FilePath: Sighting] = [:]
  private var roomForSightings = 0
  /// For each queue that has a thread at work: since when, and what waits.
  private var queues: [Queue: (since: Int, waiting: [Job])] = [:]
  private var lastSettings: Result<JournalSettings, any Error>?

  init(scheduler: Scheduler) { self.scheduler = scheduler }

  /// A remote path that was never seen stands for itself.
  package func canonical(_ path: FilePath) -> FilePath {
    FileSystem.isRemote(path) ? sightings[path]?.canonical ?? path : path.canonical
  }

  package func status(of path: FilePath) -> FileStatus? {
    FileSystem.isRemote(path) ? sightings[path]?.status : try? FileStatus(of: path)
  }

  package func stamp(of path: FilePath) -> Disk.Stamp? { status(of: path).map(Disk.Stamp.init) }

  /// Nil for a local file.
  package func remoteRights(of path: FilePath) -> Rights? { sightings[path]?.rights }

  /// As `Git.folder`; nil if no thread has looked just now.
  func gitFolder(of path: FilePath) -> FilePath?? {
    sightings[path].flatMap { scheduler.now - $0.time < Self.memory ? .some($0.gitFolder) : nil }
  }

  /// Whether `look` sends a thread there.
  package func needsThread(for path: FilePath) -> Bool { scheduler.isShared || FileSystem.isRemote(path) }

  /// Since when the mount of a path has owed an answer.
  package func silentSince(_ path: FilePath) -> Int? {
    Mounts.current.remoteMount(of: path).flatMap { queues[Queue(place: $0, isPolling: false)]?.since }
  }

  /// Call it before anything is asked about a new path. To tell whether that is remote takes the local links on its way.
  package func approach(_ path: FilePath, then finish: @escaping () -> Void) {
    guard scheduler.isShared && !Mounts.current.areAllLocal else { return finish() }
    scheduler.background({ _ = FileSystem.isRemote(path) }, then: finish)
  }

  /// Calls `finish` once all that it says of the path is at least as new as this call.
  package func look(at path: FilePath, isPolling: Bool = false, then finish: @escaping () -> Void) {
    guard needsThread(for: path) else { return finish() }
    let (last, now) = (isPolling ? sightings[path] : nil, scheduler.now)
    run(about: [path], isPolling: isPolling, mayWait: true) {
      let status = try? FileStatus(of: path)
      let (canonical, same) = (path.canonical, last?.status?.permissions == status?.permissions ? last : nil)
      return Sighting(
        canonical: canonical, status: status, isPrivate: same?.isPrivate ?? Secrecy.isPrivate(path),
        rights: same?.rights ?? (FileSystem.isRemote(path) ? Rights(of: canonical) : nil),
        gitFolder: last.map(\.gitFolder) ?? Git.folder(of: canonical), time: now)
    } then: { [self] sighting in
      makeRoom()
      (sightings[path], sightings[sighting.canonical]) = (sighting, sighting)
      finish()
    }
  }

  /// Runs `work` at once if the paths are local. Otherwise it runs on a thread, after the earlier work on that mount.
  ///
  /// - Parameter mayWait: whether it needs more than the kernel has in memory. In a shared daemon it then takes a thread
  ///   too, after the earlier work about the first path.
  package func run<Value: Sendable>(
    about paths: [FilePath], isPolling: Bool = false, mayWait: Bool = false, _ work: @escaping @Sendable () -> Value,
    then finish: @escaping (Value) -> Void
  ) {
    let remote = paths.lazy.compactMap(Mounts.current.remoteMount).first
    let local = mayWait && scheduler.isShared ? (isPolling ? .root : paths.first) : nil
    guard let place = remote ?? local else { return finish(work()) }
    let (queue, job) = (Queue(place: place, isPolling: isPolling), Job(work: work) { ($0 as? Value).map(finish) })
    if queues[queue] == nil { start([job], in: queue) } else { queues[queue]?.waiting.append(job) }
  }

  private func start(_ jobs: [Job], in queue: Queue) {
    queues[queue] = jobs.isEmpty ? nil : (scheduler.now, [])
    guard !jobs.isEmpty else { return }
    scheduler.background { [all = jobs.map(\.work)] in
      all.map { $0() }
    } then: { [self] values in
      for (job, value) in zip(jobs, values) { job.finish(value) }
      start(queues[queue]?.waiting ?? [], in: queue)
    }
  }

  private func makeRoom() {
    guard sightings.count > roomForSightings else { return }
    sightings = sightings.filter {
      $0.value.time > scheduler.now - Self.memory || $0.value.status.map(Secrecy.isNarrow) == true
    }
    roomForSightings = 2 * sightings.count + 256
  }
}

/// The user's settings, and what they make secret. Their home may be remote too.
extension Lookout {
  /// Where the settings or the journal lie, if that is remote.
  package var remoteHome: FilePath? {
    let mounts = Mounts.current
    return mounts.areAllLocal ? nil : JournalSettings.usersPaths.first { mounts.remoteMount(of: $0) != nil }
  }

  package func usersSettings() throws -> JournalSettings {
    if let lastSettings { return try lastSettings.get() }
    guard let home = remoteHome else { return try JournalSettings.ofUser() }
    throw JournalError.failed("the file system of \(home) does not answer")
  }

  package func lookAtSettings(then finish: @escaping () -> Void) {
    guard scheduler.isShared || remoteHome != nil else {
      lastSettings = nil
      return finish()
    }
    run(about: JournalSettings.usersPaths, mayWait: true) {
      Result { try JournalSettings.ofUser().listingOptedOut() }
    } then: { [self] in
      lastSettings = $0
      finish()
    }
  }

  /// As `Secrecy.of`. A file counts as private while that is not known.
  ///
  /// - Parameter known: the user's settings, if they were read just now.
  package func secrecy(of path: FilePath, by known: JournalSettings? = nil) -> Secrecy? {
    guard let settings = known ?? (try? usersSettings()) else { return .settings }
    return settings.secrecy(of: path, canonical: canonical(path)) { isPrivate(path) ?? true }
  }

  /// As `Secrecy.isPrivate`; nil if it takes a `look` to say.
  package func isPrivate(_ path: FilePath) -> Bool? {
    guard !FileSystem.isRemote(path) else { return sightings[path]?.isPrivate }
    guard scheduler.isShared else { return Secrecy.isPrivate(path) }
    guard let status = status(of: path), Secrecy.isNarrow(status) else { return false }
    return sightings[path.canonical].flatMap { $0.status?.permissions == status.permissions ? $0.isPrivate : nil }
  }

  /// As `JournalSettings.setOptedOut`.
  package func setOptedOut(_ isOut: Bool, for path: FilePath, in settings: inout JournalSettings) {
    let canonical = canonical(path)
    guard settings.isListedAsOptedOut(canonical) != isOut else { return }
    let write: @Sendable () -> Void = { [settings] in settings.setOptedOut(isOut, for: canonical) }
    run(about: JournalSettings.usersPaths, mayWait: true, write, then: {})
    settings.noteOptedOut(isOut, for: canonical)
    if lastSettings != nil { lastSettings = .success(settings) }
  }
}
