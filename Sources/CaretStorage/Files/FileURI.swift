import CaretSystem

/// `file:` URIs, in all the spellings that editors use.
package enum FileURI {
  package static func uri(forPath path: FilePath) -> String {
    "file://"
      + path.absolute.bytes.map { byte in
        let scalar = Unicode.Scalar(byte)
        let isPlain = scalar.isASCII && (scalar.properties.isAlphabetic || "0123456789/-._~".utf8.contains(byte))
        return isPlain ? String(scalar) : (byte < 16 ? "%0" : "%") + String(byte, radix: 16, uppercase: true)
      }.joined()
  }

  /// Nil if the URI names no file on this machine. A `%` that starts no escape stands for itself.
  package static func path(of uri: String) -> FilePath? {
    let slash = UInt8(ascii: "/")
    guard uri.utf8.prefix(5).elementsEqual("file:".utf8, by: { $0 | 0x20 == $1 }) else { return nil }
    var rest = ArraySlice(uri.utf8.dropFirst(5))
    if rest.starts(with: [slash, slash]) {
      let host = rest.dropFirst(2).prefix { $0 != slash }
      guard host.isEmpty || String(decoding: host, as: UTF8.self).lowercased() == "localhost" else { return nil }
      rest = rest[host.endIndex...]
    }
    var bytes: [UInt8] = []
    while let byte = rest.popFirst() {
      let digits =
        byte == UInt8(ascii: "%") ? rest.prefix(2).compactMap { Character(Unicode.Scalar($0)).hexDigitValue } : []
      bytes.append(digits.count == 2 ? UInt8(digits[0] << 4 | digits[1]) : byte)
      if digits.count == 2 { rest.removeFirst(2) }
    }
    return bytes.first == slash && !bytes.contains(0) ? FilePath(bytes: bytes) : nil
  }

  /// What two spellings of one document have in common. It is ASCII for a file, so that names which differ only in
  /// how an accent is composed stay two files.
  package static func key(of uri: String, resolving canonical: (FilePath) -> FilePath) -> String {
    path(of: uri).map { Self.uri(forPath: canonical($0)) } ?? uri
  }
}
