import CaretSystem
import CaretText
import Testing

@testable import CaretStorage

@Suite struct TextFileTests {
  @Test func utf32KeepsItsByteOrder() throws {
    let bytes: [UInt8] = [0, 0, 0xFE, 0xFF, 0, 0, 0, 0x61]
    let file = try TextFile(decoding: bytes, as: Decoding(named: Charset("utf-32")))
    #expect(try file.text == [0x61] && file.encoding.bytes(of: Rope(file.text)) == bytes)
  }

  @Test(
    arguments: [
      ([], "", .utf8), ([0xC3, 0xA9], "é", .utf8), ([0xEF, 0xBB, 0xBF, 0x61], "a", .utf8WithMark),
      ([0xFF, 0xFE], "", .utf16LittleEndian), ([0xFF, 0xFE, 0xFF, 0xFE, 0x61, 0], "\u{FEFF}a", .utf16LittleEndian),
      ([0xFE, 0xFF, 0xD8, 0x3C, 0xDF, 0x5C], "🍜", .utf16BigEndian), ([0x93, 0xE9, 0x81], "“é\u{81}", .windows1252),
      ([0xEF, 0xBB, 0xBF, 0xE9], "ï»¿é", .windows1252),
    ] as [([UInt8], String, FileEncoding)])
  func aFileIsReadAndWrittenBackAsItWas(bytes: [UInt8], text: String, encoding: FileEncoding) throws {
    let file = try TextFile(decoding: bytes)
    #expect(Array(file.text) == Array(text.utf8) && file.encoding == encoding)
    #expect(try encoding.bytes(of: Rope(text)) == bytes)
  }

  @Test(
    arguments: [[0x61, 0], [0xFF, 0xFE, 0x61], [0xFF, 0xFE, 0x3C, 0xD8, 0x61, 0], [0xFE, 0xFF, 0, 0]] as [[UInt8]])
  func binaryDataAndBrokenUTF16AreRefused(bytes: [UInt8]) {
    #expect(#expect(throws: FileError.self) { try TextFile(decoding: bytes) }?.description == "the input is not text")
  }

  @Test func aCharacterThatDoesNotFitIsNamedWithItsLine() {
    let error = #expect(throws: SystemError.self) { try FileEncoding.windows1252.bytes(of: Rope("€é\r\n\nĀ雪")) }
    #expect(error?.description == "Windows-1252, the file's encoding, cannot hold U+0100 on line 3")
  }

  @Test func aFileThatSaysNothingOfItsEncodingKeepsIt() throws {
    #expect(try encoding(of: [], after: .utf16BigEndian) == .utf16BigEndian)
    #expect(try encoding(of: [0x61], after: .windows1252) == .windows1252)
    #expect(try encoding(of: [0x61], after: .utf8WithMark) == .utf8)
    #expect(try encoding(of: [0xC3, 0xA9], after: .windows1252) == .utf8)
  }

  @Test(
    arguments: [
      ("utf8", Array("é\r\n\rok ".utf8) + [0xE6, 0x0A, 0x0A], "UTF-8 text on line 3"),
      ("sjis", [0x90, 0xDD, 0x0A, 0x90], "sjis text on line 2"),
      ("utf-16le", [0x0A, 0x0A, 0x3C, 0xD8], "UTF-16LE text on line 1"),
    ] as [(String, [UInt8], String)])
  func aFileThatIsNotInTheNamedEncodingIsRefusedWithItsLine(name: String, bytes: [UInt8], cause: String) {
    let error = #expect(throws: FileError.self) {
      try TextFile(decoding: bytes, as: Decoding(named: Charset(known: name)))
    }
    #expect(error?.description == "the input is not \(cause)")
  }

  @Test(
    arguments: [
      ("koi8-r", [0xD1]), ("gbk", [0xA7, 0xF1]), ("utf-16be", [0x04, 0x4F]),
      ("koi8-r", [0xEF, 0xBB, 0xBF, 0xD1, 0x8F]),
      ("utf-16", [0xFE, 0xFF, 0x04, 0x4F]), ("utf-32le", [0xFF, 0xFE, 0, 0, 0x4F, 0x04, 0, 0]),
    ] as [(String, [UInt8])])
  func aNamedEncodingIsReadAndWrittenBack(name: String, bytes: [UInt8]) throws {
    let file = try TextFile(decoding: bytes, as: Decoding(named: Charset(known: name)))
    #expect(Array(file.text) == Array("я".utf8))
    #expect(try file.encoding.bytes(of: Rope("я")) == bytes)
  }

  private func encoding(of bytes: [UInt8], after last: FileEncoding) throws -> FileEncoding {
    var decoding = Decoding()
    decoding.last = (last, Rope(), Rope())
    return decoding.encoding(of: try TextFile(decoding: bytes, as: decoding))
  }
}
