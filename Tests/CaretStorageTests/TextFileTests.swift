import CaretSystem
import CaretText
import Testing

@testable import CaretStorage

@Suite struct TextFileTests {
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
    #expect(try TextFile(decoding: []).encoding(after: .utf16BigEndian) == .utf16BigEndian)
    #expect(try TextFile(decoding: [0x61]).encoding(after: .windows1252) == .windows1252)
    #expect(try TextFile(decoding: [0x61]).encoding(after: .utf8WithMark) == .utf8)
    #expect(try TextFile(decoding: [0xC3, 0xA9]).encoding(after: .windows1252) == .utf8)
  }
}
