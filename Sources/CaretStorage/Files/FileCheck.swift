import CaretSystem

/// One reading of a file, to merge what has changed there. Making one reads nothing yet. It is equal only to itself.
package final class FileCheck: Sendable, Equatable {
  package enum Reason: Sendable {
    /// The watcher reported a change. Nobody waits for the outcome.
    case change
    /// A client waits to know that the document has all that the file holds.
    case request
  }

  let reason: Reason
  private let outcome: Once<Result<TextFile, FileError>>

  init(of path: FilePath, for reason: Reason, allowingNUL: Bool = false) {
    self.reason = reason
    outcome = Once { Result { () throws(FileError) in try TextFile(reading: path, allowingNUL: allowingNUL) } }
  }

  /// Reads the file, on any thread, unless that has been done.
  @discardableResult package func perform() -> Result<TextFile, FileError> { outcome.value }

  package static func == (a: FileCheck, b: FileCheck) -> Bool { a === b }
}
