import CaretSystem
import CaretText

/// The writing of one text to a file. Making one writes nothing yet. It is equal only to itself.
package final class FileWrite: Sendable, Equatable {
  package let text: Rope
  /// The revision at which its document had that text.
  package let revision: Int
  let encoding: FileEncoding
  private let outcome: Once<Result<Bool, SystemError>>

  /// `expected` is what the file must still hold; nil if there must be none.
  init(
    _ text: Rope, revision: Int, to path: FilePath, in encoding: FileEncoding, replacing expected: [UInt8]? = nil,
    former: Rights.Level? = nil
  ) {
    self.text = text
    self.revision = revision
    self.encoding = encoding
    outcome = Once {
      Result { () throws(SystemError) in
        try Disk.write(encoding.bytes(of: text), to: path, replacing: expected, former: former)
      }
    }
  }

  var isDone: Bool { outcome.isDone }

  /// Writes the file, on any thread, or waits for the thread that does. False means that another writer came between,
  /// and nothing was written.
  package func perform() throws(FileError) -> Bool { try outcome.value.mapError(FileError.io).get() }

  package static func == (a: FileWrite, b: FileWrite) -> Bool { a === b }
}
