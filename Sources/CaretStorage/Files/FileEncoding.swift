import CaretSystem
import CaretText

/// How a file holds its text.
package struct FileEncoding: Equatable, Sendable {
  package static let utf8 = FileEncoding(.utf8)
  package static let utf8WithMark = FileEncoding(.utf8, byteOrderMark: [0xEF, 0xBB, 0xBF])
  package static let utf16LittleEndian = FileEncoding(.utf16LittleEndian, byteOrderMark: [0xFF, 0xFE])
  package static let utf16BigEndian = FileEncoding(.utf16BigEndian, byteOrderMark: [0xFE, 0xFF])
  package static let windows1252 = FileEncoding(.windows1252)

  package let charset: Charset
  /// What the file starts with, before its text.
  let byteOrderMark: [UInt8]

  init(_ charset: Charset, byteOrderMark: [UInt8] = []) {
    self.charset = charset
    self.byteOrderMark = byteOrderMark
  }

  /// The one whose byte order mark `bytes` start with.
  init?(markedIn bytes: [UInt8]) {
    let marked: [FileEncoding] = [.utf8WithMark, .utf16LittleEndian, .utf16BigEndian]
    guard let found = marked.first(where: { bytes.starts(with: $0.byteOrderMark) }) else { return nil }
    self = found
  }

  /// With the charset's own byte order mark, if it has one and `bytes` start with it.
  init(_ charset: Charset, markedIn bytes: [UInt8]) {
    let mark = (try? charset.encode(ArraySlice("\u{FEFF}".utf8))) ?? []
    self.init(charset, byteOrderMark: bytes.starts(with: mark) ? mark : [])
  }

  /// With the charset's byte order mark, if it has one and that is wanted.
  package init(_ charset: Charset, isMarked: Bool) {
    let ordered = charset.withByteOrder
    self.init(ordered, byteOrderMark: (isMarked ? try? ordered.encode(ArraySlice("\u{FEFF}".utf8)) : nil) ?? [])
  }

  /// What a reader must be told, since the rule for a file with no named encoding would not find it.
  package var neededName: Charset? {
    [.utf8, .utf8WithMark, .utf16LittleEndian, .utf16BigEndian, .windows1252].contains(self) ? nil : charset
  }

  package var hasByteOrderMark: Bool { !byteOrderMark.isEmpty }
  var isUTF16: Bool { charset == .utf16LittleEndian || charset == .utf16BigEndian }

  /// The text of a file in this encoding, as UTF-8. Nil if it is not in it, since saving could not give it back.
  func text(of bytes: [UInt8]) -> ArraySlice<UInt8>? {
    let body = bytes.dropFirst(byteOrderMark.count)
    guard charset == .utf8 else { return try? charset.decode(body)[...] }
    return body.isUTF8 ? body : nil
  }

  /// The bytes of a file that holds `text`.
  package func bytes(of text: Rope) throws(SystemError) -> [UInt8] {
    guard charset == .utf8 else {
      do {
        return try byteOrderMark
          + ((try? charset.encode(text.bytes[...])) ?? charset.encode(charset.respelled(text.bytes[...])))
      } catch { throw refusal(of: text, for: error as? Charset.Fault) }
    }
    var bytes = byteOrderMark
    bytes.reserveCapacity(bytes.count + text.count)
    text.forEachChunk(in: 0..<text.count) { bytes += $0 }
    return bytes
  }

  private func refusal(of text: Rope, for fault: Charset.Fault?) -> SystemError {
    guard case .unfit(let scalar)? = fault else { return SystemError(message: "cannot convert to \(charset.name)") }
    let offset = text.string.unicodeScalars.lazy.prefix { $0 != scalar }.reduce(0) { $0 + UTF8.width($1) }
    let digits = String(scalar.value, radix: 16, uppercase: true)
    let code = "U+" + String(repeating: "0", count: max(0, 4 - digits.count)) + digits
    return SystemError(
      message: "\(charset.name), the file's encoding, cannot hold \(code) on line \(text.line(at: offset) + 1)")
  }
}
