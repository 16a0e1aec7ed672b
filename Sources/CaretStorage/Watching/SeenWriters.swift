import CaretSystem

/// What a file's own events say of its writers. While that is enough, the system need not be asked, which could make a busy
/// writer fail (see `FileSystem.hasWriter`).
///
/// An event does not say whose it is, or whether an opening is for writing. So it counts the openings and the closings.
struct SeenWriters {
  /// In milliseconds: so soon after a writer has closed the file, whoever has it open is taken for the next one.
  private static let pause = 5

  /// Whether a writer was seen to open the file and write, and has not closed it, however long ago that was.
  private(set) var isHeld = false

  private var openCount = 0
  /// A write with no opening, such as a truncation by name, has no closing either.
  private var hasCountedOpening = false
  /// The last write, or the last closing by a writer since.
  private var latest: (time: Int, isClosing: Bool)?

  /// Whether a writer has the file open. Nil if the events of the last second do not say.
  func isOpen(at now: Int) -> Bool? {
    guard let latest, now - latest.time < FileWatcher.quiet else { return nil }
    guard latest.isClosing else { return true }
    return openCount == 0 ? false : now - latest.time < Self.pause ? true : nil
  }

  mutating func note(_ change: Inotify.Change, at now: Int) {
    if change == .writing || change == .written { isHeld = change == .writing && hasCountedOpening }
    switch change {
    case .opened: (openCount, hasCountedOpening) = (openCount + 1, true)
    case .read: openCount = max(0, openCount - 1)
    case .writing: (openCount, latest) = (max(1, openCount), (now, false))
    case .written: (openCount, latest) = (max(0, openCount - 1), latest.map { _ in (now, true) })
    case .created, .movedIn, .removed, .overflow: self = SeenWriters()
    }
    if openCount == 0 { hasCountedOpening = false }
  }
}
