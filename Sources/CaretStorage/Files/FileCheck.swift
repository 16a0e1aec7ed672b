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
  let decoding: Decoding
  private let outcome: Once<(file: Result<TextFile, FileError>, isTorn: Bool)>

  init(of path: FilePath, for reason: Reason, as decoding: Decoding = Decoding()) {
    self.reason = reason
    self.decoding = decoding
    outcome = Once {
      let stamp = Disk.Stamp(path)
      let file = Result { () throws(FileError) in try TextFile(reading: path, as: decoding) }
      return (file, reason == .request && (FileSystem.hasWriter(path) == true || stamp != Disk.Stamp(path)))
    }
  }

  /// Reads the file, on any thread, unless that has been done.
  @discardableResult package func perform() -> Result<TextFile, FileError> { outcome.value.file }

  /// For a request: whether a writer was at work during the reading, which may then be half of something.
  package var isTorn: Bool { outcome.value.isTorn }

  package static func == (a: FileCheck, b: FileCheck) -> Bool { a === b }
}
