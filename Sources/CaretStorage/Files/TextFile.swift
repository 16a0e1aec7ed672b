import CaretSystem
import CaretText

/// A file's text, and how to write it back the way it was.
package struct TextFile: Sendable {
  package enum Encoding: Sendable {
    case utf8, utf8WithBOM, utf16LittleEndian, utf16BigEndian, windows1252

    var byteOrderMark: [UInt8] {
      switch self {
      case .utf8, .windows1252: []
      case .utf8WithBOM: [0xEF, 0xBB, 0xBF]
      case .utf16LittleEndian: [0xFF, 0xFE]
      case .utf16BigEndian: [0xFE, 0xFF]
      }
    }
  }

  /// A NUL among this many first bytes of text marks a binary file.
  package static let sniffed = 8000
  /// Windows-1252 from 0x80 to 0x9F. All its other bytes are their own code points, as are its five unused ones.
  private static let windows1252 = Array("€\u{81}‚ƒ„…†‡ˆ‰Š‹Œ\u{8D}Ž\u{8F}\u{90}‘’“”•–—˜™š›œ\u{9D}žŸ".unicodeScalars)

  /// UTF-8, without the byte order mark.
  package let text: ArraySlice<UInt8>
  package let encoding: Encoding

  package init(reading path: FilePath, allowingNUL: Bool = false) throws(FileError) {
    // UTF-16 takes up to twice the bytes of the document that it gives.
    let isUTF16 = { [Encoding.utf16LittleEndian, .utf16BigEndian].map(\.byteOrderMark).contains($0) }
    let bytes = try Disk.read(path) { head in (isUTF16(head) ? 2 * documentSizeLimit : documentSizeLimit) + 3 }
    try self.init(decoding: bytes, name: path.description, allowingNUL: allowingNUL)
  }

  /// UTF-8, UTF-16 with a byte order mark, or else Windows-1252.
  package init(decoding bytes: [UInt8], name: String = "the input", allowingNUL: Bool = false) throws(FileError) {
    let marked = [Encoding.utf8WithBOM, .utf16LittleEndian, .utf16BigEndian].first {
      bytes.starts(with: $0.byteOrderMark)
    }
    let body = bytes.dropFirst(marked?.byteOrderMark.count ?? 0)
    if let marked, marked != .utf8WithBOM {
      guard let decoded = Self.decodeUTF16(body, bigEndian: marked == .utf16BigEndian) else { throw .notText(name) }
      (text, encoding) = (decoded[...], marked)
    } else if !allowingNUL && body.prefix(Self.sniffed).contains(0) {
      throw .notText(name)
    } else if String(validating: body, as: UTF8.self) != nil {
      (text, encoding) = (body, marked ?? .utf8)
    } else {
      (text, encoding) = (Self.decodeWindows1252(bytes)[...], .windows1252)
    }
    guard allowingNUL || !text.prefix(Self.sniffed).contains(0) else { throw .notText(name) }
    guard text.count <= documentSizeLimit else { throw .tooLarge(name) }
  }

  /// The bytes of a file that holds `text`.
  package static func bytes(of text: Rope, in encoding: Encoding) throws(SystemError) -> [UInt8] {
    var bytes = encoding.byteOrderMark
    switch encoding {
    case .utf8, .utf8WithBOM:
      bytes.reserveCapacity(text.count + 3)
      text.forEachChunk(in: 0..<text.count) { bytes += $0 }
    case .utf16LittleEndian, .utf16BigEndian:
      for unit in text.string.utf16 {
        withUnsafeBytes(of: encoding == .utf16BigEndian ? unit.bigEndian : unit.littleEndian) { bytes += $0 }
      }
    case .windows1252:
      var offset = 0
      for scalar in text.string.unicodeScalars {
        guard let byte = windows1252Byte(scalar) else {
          let code = String(scalar.value, radix: 16, uppercase: true)
          let name = "U+" + String(repeating: "0", count: max(0, 4 - code.count)) + code
          throw SystemError(
            message: "Windows-1252, the file's encoding, cannot hold \(name) on line \(text.line(at: offset) + 1)")
        }
        bytes.append(byte)
        offset += UTF8.width(scalar)
      }
    }
    return bytes
  }

  private static func windows1252Byte(_ scalar: Unicode.Scalar) -> UInt8? {
    if scalar.value < 0x80 || (0xA0...0xFF).contains(scalar.value) { return UInt8(scalar.value) }
    return windows1252.firstIndex(of: scalar).map { UInt8(0x80 + $0) }
  }

  private static func decodeWindows1252(_ bytes: [UInt8]) -> [UInt8] {
    var text: [UInt8] = []
    text.reserveCapacity(bytes.count)
    for byte in bytes {
      UTF8.encode(byte & 0xE0 == 0x80 ? windows1252[Int(byte) - 0x80] : Unicode.Scalar(byte)) { text.append($0) }
    }
    return text
  }

  /// Nil if the bytes are not whole UTF-16, since saving could not give them back.
  private static func decodeUTF16(_ bytes: ArraySlice<UInt8>, bigEndian: Bool) -> [UInt8]? {
    guard bytes.count.isMultiple(of: 2) else { return nil }
    let high = bigEndian ? 0 : 1
    let units = stride(from: bytes.startIndex, to: bytes.endIndex, by: 2).lazy.map {
      UInt16(bytes[$0 + high]) << 8 | UInt16(bytes[$0 + 1 - high])
    }
    var text: [UInt8] = []
    let isBroken = transcode(units.makeIterator(), from: UTF16.self, to: UTF8.self, stoppingOnError: true) {
      text.append($0)
    }
    return isBroken ? nil : text
  }
}
