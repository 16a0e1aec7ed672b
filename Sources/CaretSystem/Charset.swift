import CICU

/// A way to write text as bytes, by any name that ICU knows. A conversion is exact or fails: it replaces nothing.
package struct Charset: Hashable, Sendable {
  package enum Fault: Error, Equatable {
    case unknownName
    /// The input is not in the charset that it was said to be in.
    case malformed
    /// The first scalar that the charset cannot hold.
    case unfit(Unicode.Scalar)
  }

  package static let utf8 = Charset("UTF-8")
  /// Neither takes nor writes a byte order mark: U+FEFF is text.
  package static let utf16LittleEndian = Charset("UTF-16LE")
  package static let utf16BigEndian = Charset("UTF-16BE")
  /// Every byte has a meaning: the five that Windows leaves unused are the control characters of their numbers.
  package static let windows1252 = Charset("Windows-1252")

  package static let latin1 = Charset("ISO-8859-1")

  /// Editors mean Windows' tables by these names, and ICU IBM's, in which even `\` may have another byte.
  private static let editorsMeanings = [
    "cp949": "windows-949", "euckr": "windows-949", "cp950": "windows-950", "gb2312": "windows-936",
    "euccn": "windows-936", "ucs2le": "UTF-16LE", "ucs4le": "UTF-32LE",
  ]

  /// As it was spelled. Two names of one charset are equal.
  package let name: String
  /// What ICU is asked for.
  private let table: String
  private let identity: String

  package init(_ name: String) {
    self.name = name
    table = Self.editorsMeanings[name.lowercased().filter { $0 != "-" && $0 != "_" }] ?? name
    identity = caret_charset_name(table).map { String(cString: $0) } ?? name
  }

  /// Nil unless ICU knows the name. The charsets that a file is read in by default get their usual spelling.
  package init?(known name: String) {
    let named = Charset(name)
    guard !name.utf8.contains(0), caret_charset_name(named.table) != nil, named.isKnown else { return nil }
    self = [.utf8, .utf16LittleEndian, .utf16BigEndian, .windows1252].first { $0 == named } ?? named
  }

  package static func == (a: Charset, b: Charset) -> Bool { a.identity == b.identity }

  package func hash(into hasher: inout Hasher) { hasher.combine(identity) }

  package var isKnown: Bool { (try? decode([])) != nil }
  /// The same, with a byte order named: big-endian, as Unicode has it, where the name leaves that open.
  package var withByteOrder: Charset { ["UTF-16", "UTF-32"].contains(identity) ? Charset(identity + "BE") : self }
  package var isUTF32: Bool { identity.hasPrefix("UTF-32") }

  /// From this charset to UTF-8.
  package func decode(_ bytes: ArraySlice<UInt8>) throws(Fault) -> [UInt8] { try convert(bytes, to: .utf8) }

  /// From UTF-8 to this charset.
  package func encode(_ text: ArraySlice<UInt8>) throws(Fault) -> [UInt8] { try Self.utf8.convert(text, to: self) }

  /// The text before the first malformed character, as UTF-8.
  package func decodeUpToFault(_ bytes: ArraySlice<UInt8>) -> [UInt8] {
    let longestCharacter = 4
    let read = bytes.prefix(attempt(bytes, to: .utf8).result.read)
    return (0...longestCharacter).lazy.compactMap { try? decode(read.dropLast($0)) }.first { _ in true } ?? []
  }

  private func convert(_ input: ArraySlice<UInt8>, to target: Charset) throws(Fault) -> [UInt8] {
    let (output, result) = attempt(input, to: target)
    switch result.outcome {
    case .done: return output
    case .unknownName: throw .unknownName
    case .malformed, .needsRoom: throw .malformed
    case .unfit: throw Unicode.Scalar(result.unfit).map(Fault.unfit) ?? .malformed
    }
  }

  private func attempt(_ input: ArraySlice<UInt8>, to target: Charset) -> (output: [UInt8], result: CaretConversion) {
    // Enough for most texts. The others are converted again.
    var capacity = 2 * input.count + 16
    while true {
      var result = CaretConversion()
      let output = [UInt8](unsafeUninitializedCapacity: capacity) { room, count in
        result = input.withUnsafeBufferPointer {
          caret_convert(table, target.table, $0.baseAddress, $0.count, room.baseAddress, capacity)
        }
        count = result.count
      }
      guard result.outcome == .needsRoom else { return (output, result) }
      capacity *= 2
    }
  }
}
