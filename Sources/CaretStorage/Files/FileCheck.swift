import CaretSystem

/// One reading of a file, to merge what has changed there. Making one reads nothing yet. It is equal only to itself.
package final class FileCheck: Sendable, Equatable {
  package enum Reason: Sendable {
    /// The watcher reported a change. Nobody waits for the outcome.
    case change
    /// A writer has been at work for long. What is read counts at once only if it adds to the end of the file.
    case growth
    /// A client waits to know that the document has all that the file holds.
    case request
  }

  package let reason: Reason
  /// How many checks in a row it takes the place of, each outdated before it ended.
  package let attempt: Int
  let decoding: Decoding
  private let outcome: Once<(file: Result<TextFile, FileError>, isTorn: Bool, stamp: Disk.Stamp?)>
  private let passedOver = Locked(false)

  /// - Parameter use: what the watcher has seen of the file.
  init(
    of path: FilePath, for reason: Reason, attempt: Int = 0, as decoding: Decoding = Decoding(),
    use: SeenWriters.Use = .unknown
  ) {
    self.reason = reason
    self.attempt = attempt
    self.decoding = decoding
    outcome = Once {
      let stamp = Disk.Stamp(path)
      let file = Result { () throws(FileError) in try TextFile(reading: path, as: decoding) }
      // A truncation takes effect some time before its event is raised.
      let isEmpty = stamp?.size == 0
      let isTorn: Bool? =
        switch use {
        case .writing: true
        case .closed where !isEmpty: stamp != Disk.Stamp(path)
        case .closed, .open, .unknown: Disk.isBeingWritten(path, since: stamp, afresh: use == .open)
        }
      return (file, isTorn ?? (reason == .change && isEmpty), stamp)
    }
  }

  /// Reads the file, on any thread, unless that has been done.
  @discardableResult package func perform() -> Result<TextFile, FileError> { outcome.value.file }

  /// Whether a writer was at work during the reading, which may then be half of something.
  package var isTorn: Bool { outcome.value.isTorn }

  /// Of the file that it read; nil if that is not known.
  package var stamp: Disk.Stamp? { isTorn ? nil : outcome.value.stamp }

  /// Whether the document was left without what it read, so that no save may replace that.
  package var isPassedOver: Bool { passedOver.withLock { $0 } }

  package func passOver() { passedOver.withLock { $0 = true } }

  package static func == (a: FileCheck, b: FileCheck) -> Bool { a === b }
}
