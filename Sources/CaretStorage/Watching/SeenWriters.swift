import CaretSystem

/// What a file's own events say of its writers. While that is enough, `Writers` need not list them.
///
/// An event does not say whose it is, or whether an opening is for writing. So it counts the openings and the closings.
struct SeenWriters {
  enum Use {
    case writing
    /// Its last writer has just closed it, and nobody has it open.
    case closed
    /// Somebody has it open, who may be a writer that has not written yet.
    case open
    /// Nothing has happened lately. A writer may have come before the watch did.
    case unknown
  }

  /// Whether a writer was seen to open the file and write, and has not closed it, however long ago that was.
  private(set) var isHeld = false
  /// Goes up whenever the file's contents may have changed.
  private(set) var writeCount = 0

  private var openCount = 0
  /// A write with no opening, such as a truncation by name, has no closing either.
  private var hasCountedOpening = false
  /// The last write, or the last closing by a writer since. A file that is moved into place counts as closed.
  private var latest: (time: Int, isClosing: Bool)?

  /// A write or a closing counts for a second.
  func use(at now: Int) -> Use {
    let recent = latest.flatMap { now - $0.time < FileWatcher.quiet ? $0 : nil }
    return recent?.isClosing == false ? .writing : openCount > 0 ? .open : recent == nil ? .unknown : .closed
  }

  /// - Parameter isEcho: whether it is the folder that tells of a write. The file tells of it too, once it is watched.
  mutating func note(_ change: Inotify.Change, isEcho: Bool, at now: Int) {
    switch change {
    case .opened, .read: break
    case .writing: (writeCount, latest) = (writeCount + 1, (now, false))
    case .written: latest = latest.map { _ in (now, true) }
    case .created, .movedIn, .removed, .overflow:
      self = SeenWriters(writeCount: writeCount + 1, latest: change == .movedIn ? (now, true) : nil)
    }
    if !isEcho { count(change) }
  }

  private mutating func count(_ change: Inotify.Change) {
    if change == .writing || change == .written { isHeld = change == .writing && hasCountedOpening }
    switch change {
    case .opened: (openCount, hasCountedOpening) = (openCount + 1, true)
    case .read, .written: openCount = max(0, openCount - 1)
    case .writing: openCount = max(1, openCount)
    case .created, .movedIn, .removed, .overflow: break
    }
    if openCount == 0 { (isHeld, hasCountedOpening) = (false, false) }
  }
}

extension SeenWriters {
  private init(writeCount: Int, latest: (time: Int, isClosing: Bool)?) {
    (self.writeCount, self.latest) = (writeCount, latest)
  }
}
