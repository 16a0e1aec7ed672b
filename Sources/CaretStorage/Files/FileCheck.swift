import CaretSystem

/// One reading of a file, to merge what has changed there. Making one reads nothing yet. It is equal only to itself.
package final class FileCheck: Sendable, Equatable {
  package enum Reason: Sendable {
    /// The watcher reported a change. Nobody waits for the outcome.
    case change
    /// A writer has been at work for long. What is read counts only if it adds to the end of the file.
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

  /// - Parameters:
  ///   - seenWriter: whether a writer has the file open, if the watcher can say.
  ///   - isInUse: whether somebody has it open, who may be a writer that came after the last listing of those.
  init(
    of path: FilePath, for reason: Reason, attempt: Int = 0, as decoding: Decoding = Decoding(),
    seenWriter: Bool? = nil,
    isInUse: Bool = false
  ) {
    self.reason = reason
    self.attempt = attempt
    self.decoding = decoding
    outcome = Once {
      let stamp = Disk.Stamp(path)
      let file = Result { () throws(FileError) in try TextFile(reading: path, as: decoding) }
      // A truncation takes effect some time before its event is raised.
      let isEmpty = stamp?.size == 0
      let seen = isEmpty && seenWriter == false ? nil : seenWriter
      if seen == nil && isInUse && !FileSystem.isRemote(path) { Writers.listAfresh() }
      let isTorn = seen.map { $0 || stamp != Disk.Stamp(path) } ?? Disk.isBeingWritten(path, since: stamp)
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
