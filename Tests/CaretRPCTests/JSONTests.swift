import CJansson
import CaretRPC
import TestSupport
import Testing

@Suite struct JSONTests {
  private func parse(_ text: String) throws -> JSON { try JSON(parsing: Array(text.utf8)) }

  /// The string that jansson alone reads, or nil if it refuses.
  private func janssonString(_ bytes: [UInt8]) -> [UInt8]? {
    let flags = Int(JSON_DECODE_ANY | JSON_ALLOW_NUL)
    guard let value = json_loadb(bytes.map(CChar.init(bitPattern:)), bytes.count, flags, nil) else { return nil }
    defer { json_decref(value) }
    return Array(UnsafeRawBufferPointer(start: json_string_value(value), count: json_string_length(value)))
  }

  @Test(arguments: 1...4) func stringsAgreeWithJansson(seed: Int) throws {
    var random = SeededRandom(seed: seed)
    let pieces = [
      "plain words here", "a", "é", "雪", "🚲", #"\n"#, #"\""#, #"\\"#, #"\/"#, #"\b\f\r\t"#, #"\u00e9"#, #"\u0000"#,
      #"\u0001"#, #"\u001F"#, "\u{7F}",
    ]
    for round in 0..<300 {
      var bytes = Array(("\"" + random.text(pieces: random.below(120), from: pieces) + "\"").utf8)
      if round % 2 == 0 && bytes.count > 2 { bytes[1 + random.below(bytes.count - 2)] = UInt8(random.below(256)) }
      let parsed = try? JSON(parsing: bytes)
      let isLoneSurrogate = parsed?.stringValue?.unicodeScalars.contains("\u{FFFD}") == true
      if !isLoneSurrogate { #expect(parsed?.stringValue.map { Array($0.utf8) } == janssonString(bytes)) }
      if let parsed { #expect(janssonString(parsed.encoded) == parsed.stringValue.map { Array($0.utf8) }) }
    }
  }

  @Test func surrogatesPairUpOrAreReplaced() throws {
    #expect(try parse(#""\ud83d\udeb2 \ud83d \udeb2\ud83d\u0041""#) == "🚲 \u{FFFD} \u{FFFD}\u{FFFD}A")
  }

  @Test(arguments: [[0xC0, 0x80], [0xED, 0xA0, 0x80], [0xF4, 0x90, 0x80, 0x80], [0xE0, 0x80, 0x80], [0xE9, 0x9B]])
  func invalidUTF8IsAParseError(bytes: [UInt8]) {
    #expect(throws: RPCError.parseError("invalid UTF-8 at byte 1")) { try JSON(parsing: [0x22] + bytes + [0x22]) }
  }

  @Test func escapedKeysAndHugeNumbersAreRead() throws {
    let value = try parse(
      #"{"a\u0000":-1000000000000000000000,"\u00010":-9223372036854775808,"c":0.12345678901234567890}"#)
    #expect(value == ["a\0": -1e21, "\u{1}0": .int(.min), "c": 0.12345678901234567890])
  }

  @Test(arguments: [0, 9, 10, -1, -10, Int.max, Int.min]) func anIntegerIsWrittenWhole(number: Int) {
    var writer = JSONWriter()
    writer.write(syntax: "[", integer: number)
    #expect(writer.bytes == Array("[\(number)".utf8))
  }

  @Test func limitsAreRefused() throws {
    let nested = { (depth: Int) in String(repeating: "[", count: depth) + String(repeating: "]", count: depth) }
    #expect(try parse(nested(128)).description == nested(128))
    #expect(throws: RPCError.invalidRequest("nesting is deeper than 128 levels")) { try parse(nested(129)) }
    #expect(throws: RPCError.invalidRequest("the message holds over 1000000 values")) {
      try parse("[" + String(repeating: "0,", count: JSON.valueLimit) + "0]")
    }
  }

  @Test func errorsNameTheField() throws {
    let params = Field(["list": [["line": -1]]])
    #expect(throws: RPCError.invalidParams("list[0].line must be an integer from 0 to 9")) {
      try params["list"].elements()[0]["line"].integer(in: 0...9)
    }
    #expect(throws: RPCError.invalidParams("uri is missing: it must be a string")) { try params["uri"].string() }
  }
}
