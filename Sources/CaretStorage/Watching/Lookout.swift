import CaretSystem

/// What the loop knows of the disk. It keeps one law: **the loop makes no call on a remote file system.**
///
///     a local path     is asked about at once
///     a remote path    is known as a thread last saw it; `look` sends one again
///
/// Each remote mount has its own queues, so one that hangs holds two threads and nothing else.
package final class Lookout {
  /// What a thread saw of a remote path.
  private struct Sighting: Sendable {
    let canonical: FilePath
    let status: FileStatus?
    let isPrivate: Bool
    let rights: Rights?
    let time: Int
  }

  private struct Queue: Hashable {
    let mount: FilePath
    /// Polling has a queue of its own, so that nobody waits behind it.
    let isPolling: Bool
  }

  private struct Job {
    let work: @Sendable () -> any Sendable
    let finish: (any Sendable) -> Void
  }

  /// In milliseconds: an older sighting may be forgotten.
  private static let memory = 60_000

  private unowned let scheduler: Scheduler
  private var sightings: [FilePath: Sighting] = [:]
  private var roomForSightings = 0
  /// For each queue that has a thread at work: since when, and what waits.
  private var queues: [Queue: (since: Int, waiting: [Job])] = [:]
  private var remoteSettings: Result<JournalSettings, any Error>?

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

  /// Since when the mount of a path has owed an answer.
  package func silentSince(_ path: FilePath) -> Int? {
    Mounts.current.remoteMount(of: path).flatMap { queues[Queue(mount: $0, isPolling: false)]?.since }
  }

  /// Calls `finish` once all that it says of the path is at least as new as this call.
  package func look(at path: FilePath, isPolling: Bool = false, then finish: @escaping () -> Void) {
    guard FileSystem.isRemote(path) else { return finish() }
    let (last, now) = (isPolling ? sightings[path] : nil, scheduler.now)
    run(about: [path], isPolling: isPolling) {
      let status = try? FileStatus(of: path)
      let (canonical, same) = (path.canonical, last?.status?.permissions == status?.permissions ? last : nil)
      return Sighting(
        canonical: canonical, status: status, isPrivate: same?.isPrivate ?? Secrecy.isPrivate(path),
        rights: same?.rights ?? Rights(of: canonical), time: now)
    } then: { [self] sighting in
      makeRoom()
      (sightings[path], sightings[sighting.canonical]) = (sighting, sighting)
      finish()
    }
  }

  /// Runs `work` at once if the paths are local. Otherwise it runs on a thread, after the earlier work on that mount.
  ///
  /// - Parameter isLong: whether local work takes a thread too.
  package func run<Value: Sendable>(
    about paths: [FilePath], isPolling: Bool = false, isLong: Bool = false, _ work: @escaping @Sendable () -> Value,
    then finish: @escaping (Value) -> Void
  ) {
    let remote = paths.lazy.compactMap(Mounts.current.remoteMount).first
    guard let mount = remote ?? (isLong ? .root : nil) else { return finish(work()) }
    let (queue, job) = (Queue(mount: mount, isPolling: isPolling), Job(work: work) { ($0 as? Value).map(finish) })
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
    sightings = sightings.filter { $0.value.time > scheduler.now - Self.memory }
    roomForSightings = 2 * sightings.count + 256
  }
}

/// The user's home may be remote too.
extension Lookout {
  /// Where the settings or the journal lie, if that is remote.
  package var remoteHome: FilePath? {
    let mounts = Mounts.current
    return mounts.areAllLocal ? nil : JournalSettings.usersPaths.first { mounts.remoteMount(of: $0) != nil }
  }

  package func usersSettings() throws -> JournalSettings {
    guard let home = remoteHome else { return try JournalSettings.ofUser() }
    guard let remoteSettings else { throw JournalError.failed("the file system of \(home) does not answer") }
    return try remoteSettings.get()
  }

  package func lookAtSettings(then finish: @escaping () -> Void) {
    run(about: JournalSettings.usersPaths) {
      Result { try JournalSettings.ofUser().listingOptedOut() }
    } then: { [self] in
      remoteSettings = $0
      finish()
    }
  }

  /// As `Secrecy.of`. A remote file that was never seen counts as private.
  ///
  /// - Parameter known: the user's settings, if they were read just now.
  package func secrecy(of path: FilePath, by known: JournalSettings? = nil) -> Secrecy? {
    guard let settings = known ?? (try? usersSettings()) else { return .settings }
    return settings.secrecy(of: path, canonical: canonical(path)) {
      FileSystem.isRemote(path) ? sightings[path]?.isPrivate ?? true : Secrecy.isPrivate(path)
    }
  }

  /// As `JournalSettings.setOptedOut`.
  package func setOptedOut(_ isOut: Bool, for path: FilePath, in settings: inout JournalSettings) {
    let canonical = canonical(path)
    run(about: JournalSettings.usersPaths, { [settings] in settings.setOptedOut(isOut, for: canonical) }, then: {})
    settings.noteOptedOut(isOut, for: canonical)
    if remoteSettings != nil { remoteSettings = .success(settings) }
  }
}
