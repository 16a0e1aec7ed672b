import CaretSystem
import CaretText

/// A file's text, and how to write it back the way it was.
package struct TextFile: Sendable {
  /// No larger file is read. UTF-16 takes up to twice the bytes of the document that it gives.
  static let largest = 2 * documentSizeLimit + FileEncoding.utf8WithMark.byteOrderMark.count
  /// A NUL among this many first bytes of text marks a binary file.
  private static let inspectedLength = 8000

  /// UTF-8, without the byte order mark.
  package let text: ArraySlice<UInt8>
  package let encoding: FileEncoding
  /// As they are in the file.
  let bytes: [UInt8]

  package init(reading path: FilePath, as decoding: Decoding = Decoding()) throws(FileError) {
    let bytes = try Disk.read(path) { head in
      let isWide = FileEncoding(markedIn: head)?.isUTF16 == true || (decoding.named ?? .utf8) != .utf8
      return isWide ? Self.largest : Self.largest - documentSizeLimit
    }
    try self.init(decoding: bytes, name: path.description, as: decoding)
  }

  /// With no encoding named: UTF-8, UTF-16 with a byte order mark, or else Windows-1252.
  package init(decoding bytes: [UInt8], name: String = "the input", as decoding: Decoding = Decoding())
    throws(FileError)
  {
    self.bytes = bytes
    let expected = decoding.expected(for: bytes)
    let body = bytes.dropFirst(expected.byteOrderMark.count)
    // A binary file is refused before the work of decoding it, where its bytes already tell.
    guard expected.charset != .utf8 || !Self.looksBinary(body) || decoding.allowsNUL else { throw .notText(name) }
    if let text = expected.text(of: bytes) {
      self.text = expected.neededName?.respelled(text, like: decoding.known) ?? text
      encoding = expected
    } else if !expected.isUTF16, decoding.allowsWindows1252, let text = FileEncoding.windows1252.text(of: bytes) {
      self.text = text
      encoding = .windows1252
    } else {
      guard decoding.named != nil || decoding.last != nil else { throw .notText(name) }
      let line = Rope(expected.charset.decodeUpToFault(body)[...]).lineCount
      throw .undecodable(name, expected.charset, line: line)
    }
    guard !Self.looksBinary(text) || decoding.allowsNUL else { throw .notText(name) }
    guard text.count <= documentSizeLimit else { throw .tooLarge(name) }
  }

  static func looksBinary(_ text: Rope) -> Bool { text.bytes(in: 0..<min(text.count, inspectedLength)).contains(0) }

  private static func looksBinary(_ text: ArraySlice<UInt8>) -> Bool { text.prefix(inspectedLength).contains(0) }
}
