import CaretSystem
import CaretText

/// A file's text, and how to write it back the way it was.
package struct TextFile: Sendable {
  /// A NUL among this many first bytes of text marks a binary file.
  private static let inspectedLength = 8000

  /// UTF-8, without the byte order mark.
  package let text: ArraySlice<UInt8>
  package let encoding: FileEncoding

  package init(reading path: FilePath, allowingNUL: Bool = false) throws(FileError) {
    let bytes = try Disk.read(path) { head in
      // UTF-16 takes up to twice the bytes of the document that it gives.
      let factor = FileEncoding(markedIn: head)?.isUTF16 == true ? 2 : 1
      return factor * documentSizeLimit + FileEncoding.utf8WithMark.byteOrderMark.count
    }
    try self.init(decoding: bytes, name: path.description, allowingNUL: allowingNUL)
  }

  /// UTF-8, UTF-16 with a byte order mark, or else Windows-1252.
  package init(decoding bytes: [UInt8], name: String = "the input", allowingNUL: Bool = false) throws(FileError) {
    let expected = FileEncoding(markedIn: bytes) ?? .utf8
    // A binary file is refused before the work of decoding it, where its bytes already tell.
    guard allowingNUL || expected.isUTF16 || !Self.looksBinary(bytes.dropFirst(expected.byteOrderMark.count)) else {
      throw .notText(name)
    }
    if let text = expected.text(of: bytes) {
      self.text = text
      encoding = expected
    } else if !expected.isUTF16, let text = FileEncoding.windows1252.text(of: bytes) {
      self.text = text
      encoding = .windows1252
    } else {
      throw .notText(name)
    }
    guard allowingNUL || !Self.looksBinary(text) else { throw .notText(name) }
    guard text.count <= documentSizeLimit else { throw .tooLarge(name) }
  }

  /// Whether a file that holds `text` would be refused, unless `allowingNUL`.
  package static func looksBinary(_ text: Rope) -> Bool {
    text.bytes(in: 0..<min(text.count, inspectedLength)).contains(0)
  }

  /// The encoding to save in from now on, for a file that was in `previous` when it was last read.
  /// ASCII says nothing against Windows-1252, and an empty file may be half of a write.
  func encoding(after previous: FileEncoding) -> FileEncoding {
    let saysNothing = encoding == .utf8 && (text.isEmpty || (previous == .windows1252 && text.allSatisfy { $0 < 0x80 }))
    return saysNothing ? previous : encoding
  }

  private static func looksBinary(_ text: ArraySlice<UInt8>) -> Bool { text.prefix(inspectedLength).contains(0) }
}
