import CaretSystem

/// Looks at a file twice a second, for as long as it is kept.
final class FilePoller {
  private let path: FilePath
  private unowned let watcher: FileWatcher
  private let notify: (FileWatcher.Report) -> Void
  /// The file as it was a period ago, and as it was last reported.
  private var latest: Disk.Stamp?
  private var reported: Disk.Stamp?
  /// For how many milliseconds it has differed at every look.
  private var restless = 0

  init(_ path: FilePath, watcher: FileWatcher, notify: @escaping (FileWatcher.Report) -> Void) {
    self.path = path
    self.watcher = watcher
    self.notify = notify
    latest = watcher.lookout.stamp(of: path)
    reported = latest
    wait()
  }

  private func wait() {
    watcher.scheduler.after(milliseconds: FileWatcher.pollPeriod) { [weak self, path] in
      self?.watcher.lookout.look(at: path, isPolling: true) { [weak self] in self?.compare() }
    }
  }

  private func compare() {
    wait()
    let stamp = watcher.lookout.stamp(of: path)
    restless = stamp == latest ? 0 : restless + FileWatcher.pollPeriod
    latest = stamp
    if restless == 0 && stamp != reported {
      reported = stamp
      notify(.writerFinished)
    } else if restless > 0 && restless.isMultiple(of: FileWatcher.reminderPeriod) {
      notify(.writerGoesOn)
    }
  }
}
