import CaretSystem
import CaretText

/// The writing of one text to a file. It happens once, on whichever thread asks for it first.
package final class FileWrite: Sendable {
  package let text: Rope
  /// The revision at which its document had that text.
  package let revision: Int
  private let path: FilePath
  private let encoding: TextFile.Encoding
  private let outcome = Locked<Result<Void, SystemError>?>(nil)

  package init(_ text: Rope, revision: Int, to path: FilePath, in encoding: TextFile.Encoding) {
    self.text = text
    self.revision = revision
    self.path = path
    self.encoding = encoding
  }

  /// Writes the file, or waits for the thread that does.
  package func perform() throws(FileError) {
    let result = outcome.withLock { outcome in
      let result =
        outcome ?? Result { () throws(SystemError) in try Disk.write(TextFile.bytes(of: text, in: encoding), to: path) }
      outcome = result
      return result
    }
    try result.mapError(FileError.io).get()
  }
}
