import CaretSystem

/// Looks at a file twice a second, for as long as it is kept.
final class FilePoller {
  private let path: FilePath
  private unowned let scheduler: Scheduler
  private let notify: (FileWatcher.Report) -> Void
  /// The file as it was a period ago, and as it was last reported.
  private var latest: Disk.Stamp?
  private var reported: Disk.Stamp?
  /// For how many milliseconds it has differed at every look.
  private var restless = 0

  init(_ path: FilePath, scheduler: Scheduler, notify: @escaping (FileWatcher.Report) -> Void) {
    self.path = path
    self.scheduler = scheduler
    self.notify = notify
    latest = Disk.Stamp(path)
    reported = latest
    wait()
  }

  private func wait() { scheduler.after(milliseconds: FileWatcher.pollPeriod) { [weak self] in self?.look() } }

  private func look() {
    wait()
    let stamp = Disk.Stamp(path)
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
