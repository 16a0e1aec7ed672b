import CaretSystem
import CaretText

/// What is known of a file before it is read, and which encodings that leaves.
package struct Decoding: Sendable {
  /// What the opener said that the file is in.
  var named: Charset?
  /// For an open file: what it was in when it was last read, what it held then, and its document's text.
  var last: (encoding: FileEncoding, text: Rope, live: Rope)?

  /// The text as its opener has read it.
  var opened: Rope?

  package init(named: Charset? = nil, like opened: Rope? = nil) {
    self.named = named
    self.opened = opened
  }

  /// The texts whose spelling of twins it is to keep.
  var known: [Rope] { [last?.text, last?.live, opened].compactMap(\.self) }

  /// A client may put a NUL in a text. The file that it is saved to has not turned binary then.
  var allowsNUL: Bool { last.map { TextFile.looksBinary($0.text) || TextFile.looksBinary($0.live) } == true }

  /// The encoding that a file of these bytes must be in, unless `allowsWindows1252`.
  func expected(for bytes: [UInt8]) -> FileEncoding {
    let marked = FileEncoding(markedIn: bytes)
    guard let named else { return marked ?? .utf8 }
    // The little-endian mark of UTF-32 starts with that of UTF-16.
    if let marked, !named.isUTF32 { return marked }
    let orders = named.isUTF32 ? ["UTF-32BE", "UTF-32LE"].map { FileEncoding(Charset($0), markedIn: bytes) } : []
    if let marked = orders.first(where: \.hasByteOrderMark) { return marked }
    return wasConverted(toUTF8: bytes) ? .utf8 : FileEncoding(named, markedIn: bytes)
  }

  /// Whether a file that is not UTF-8 is read so. One stray byte must not garble a text that is known to be UTF-8.
  var allowsWindows1252: Bool {
    guard named == nil else { return false }
    guard let last, last.encoding.charset == .utf8 else { return true }
    return last.text.bytes.isASCII && last.live.bytes.isASCII
  }

  /// The encoding to save in from now on. An empty file may be half of a write, and ASCII says nothing against
  /// Windows-1252.
  func encoding(of found: TextFile) -> FileEncoding {
    guard let last = last?.encoding, found.encoding.byteOrderMark.isEmpty else { return found.encoding }
    if named != nil { return found.text.isEmpty && last.charset == named ? last : found.encoding }
    return found.text.isEmpty || (last == .windows1252 && found.text.isASCII) ? last : found.encoding
  }

  /// Whether a tool has rewritten a file of the named encoding in UTF-8: the bytes are the very text that it held. A
  /// Western file gives way to UTF-8 as it does with no name, unless it was valid UTF-8 before as well.
  private func wasConverted(toUTF8 bytes: [UInt8]) -> Bool {
    guard let last, named != .utf8, last.encoding.charset == named, !bytes.isASCII else { return false }
    if last.text.equals(bytes[...]) { return true }
    guard named == .windows1252 || named == .latin1, FileEncoding.utf8.text(of: bytes) != nil,
      let before = try? last.encoding.bytes(of: last.text)
    else { return false }
    return before.isASCII || FileEncoding.utf8.text(of: before) == nil
  }
}

extension Sequence<UInt8> {
  fileprivate var isASCII: Bool { allSatisfy { $0 < 0x80 } }
}
