import CaretSystem
import Testing

@Suite struct CharsetTests {
  @Test func everyByteOfWindows1252HasOneMeaning() throws {
    let special = Array("€\u{81}‚ƒ„…†‡ˆ‰Š‹Œ\u{8D}Ž\u{8F}\u{90}‘’“”•–—˜™š›œ\u{9D}žŸ".unicodeScalars)
    let bytes = Array(UInt8.min...UInt8.max)
    let text = bytes.flatMap { (0x80..<0xA0).contains($0) ? special[Int($0) - 0x80].utf8 : Unicode.Scalar($0).utf8 }
    #expect(try Charset.windows1252.decode(bytes[...]) == text)
    #expect(try Charset.windows1252.encode(text[...]) == bytes)
  }

  /// Libraries like to drop the invisible ones, and to write a look-alike for others.
  @Test func noOtherScalarIsWrittenAsWindows1252() {
    let scalars = [0..<0x10000, 0x1F300..<0x1F400, 0xE0000..<0xE0200].joined().compactMap { Unicode.Scalar($0) }
    #expect(scalars.count { (try? Charset.windows1252.encode(ArraySlice($0.utf8))) != nil } == 256)
    #expect(throws: Charset.Fault.unfit("\u{200B}")) { try Charset.windows1252.encode(ArraySlice("a\u{200B}b".utf8)) }
  }

  @Test func aTextMayGrowThreefold() throws {
    let text = try Charset.windows1252.decode(ArraySlice(repeating: 0x80, count: 5000))
    #expect(text == Array(String(repeating: "€", count: 5000).utf8))
  }

  @Test(arguments: [
    ("cp949", "\\똠", [0x5C, 0x8C, 0x63]), ("EUC-KR", "\\똠", [0x5C, 0x8C, 0x63]), ("cp950", "\\€", [0x5C, 0xA3, 0xE1]),
    ("gb2312", "\\喆", [0x5C, 0x86, 0xB4] as [UInt8]),
  ])
  func namesMeanWhatEditorsMean(name: String, text: String, bytes: [UInt8]) throws {
    #expect(
      try Charset(name).encode(ArraySlice(text.utf8)) == bytes && Charset(name).decode(bytes[...]) == Array(text.utf8))
  }

  @Test func otherCharsetsGoByName() throws {
    #expect(try Charset("KOI8-R").decode([0xC4, 0xC1]) == Array("да".utf8))
    #expect(try Charset("Shift_JIS").encode(ArraySlice("雪\\".utf8)) == [0x90, 0xE1, 0x5C])
    #expect(throws: Charset.Fault.malformed) { try Charset("Shift_JIS").decode([0x90]) }
    #expect(throws: Charset.Fault.unknownName) { try Charset("no such charset").decode([0x61]) }
    #expect(Charset("ISO8859-15").isKnown && !Charset("no such charset").isKnown)
  }
}
