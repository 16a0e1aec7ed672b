import CaretLanguage
import CaretWorkspace

/// The writing of one text to a file. It happens once, on whichever thread asks for it first.
final class FileWrite: Sendable {
  let snapshot: Snapshot
  private let path: String
  private let encoding: TextFile.Encoding
  private let outcome = Locked<Result<Void, SystemError>?>(nil)

  init(_ snapshot: Snapshot, to path: String, in encoding: TextFile.Encoding) {
    (self.snapshot, self.path, self.encoding) = (snapshot, path, encoding)
  }

  /// Writes the file, or waits for the thread that does.
  func perform() throws(FileError) {
    let result = outcome.withLock { outcome in
      let result =
        outcome
        ?? Result { () throws(SystemError) in try Disk.write(TextFile.bytes(of: snapshot.text, in: encoding), to: path)
        }
      outcome = result
      return result
    }
    try FileError.wrapping(result.get)
  }
}
