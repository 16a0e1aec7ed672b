import CJansson
import CaretClient
import CaretEditing
import CaretRPC
import CaretScript
import CaretStorage
import CaretText
import TestSupport

enum ParserLaws {
  /// However a stream is cut into reads, it gives the same bodies.
  static func framing(_ input: [UInt8]) throws {
    func bodies(step: Int) -> [[UInt8]] {
      var (reader, rest, found) = (FrameReader(limit: 200), input[...], [[UInt8]]())
      repeat {
        reader.feed(from: &rest, limit: step)
        if rest.isEmpty { reader.end() }
        while let frame = reader.next() { found += (try? [frame.get()]) ?? [] }
      } while !rest.isEmpty
      return found
    }
    let whole = bodies(step: .max)
    try require(whole.allSatisfy { $0.count <= 200 }, "no body is over the limit")
    try require(whole == bodies(step: 1 + input.count % 7), "reads may be cut anywhere")
  }

  /// What jansson alone accepts is read as jansson reads it, and whatever is written is read back by jansson.
  static func json(_ input: [UInt8]) throws {
    func load(_ bytes: [UInt8]) -> UnsafeMutablePointer<json_t>? {
      let flags = JSON_DECODE_ANY | JSON_ALLOW_NUL | JSON_DECODE_INT_AS_REAL
      return json_loadb(bytes.map(CChar.init(bitPattern:)), bytes.count, Int(flags), nil)
    }
    for text in [input, [0x22] + input + [0x22]] {
      let (reference, parsed) = (load(text), Result { try JSON(parsing: text) })
      defer { json_decref(reference) }
      guard let value = try? parsed.get() else {
        try require(
          reference == nil || text.count { $0 == 0x5B || $0 == 0x7B } > JSON.depthLimit, "jansson accepts it: \(parsed)"
        )
        continue
      }
      let written = load(value.encoded)
      defer { json_decref(written) }
      if reference != nil {
        try require(json_equal(reference, written) == 1, "it is read as jansson reads it")
      } else {
        // jansson refuses only a lone surrogate, and a NUL in a key.
        try require(text.contains(0x5C) && String(validating: text, as: UTF8.self) != nil, "jansson refuses it")
      }
    }
  }

  /// A script is refused with its line, or its steps are in order.
  static func script(_ input: [UInt8]) throws {
    guard let file = try? TextFile(decoding: input) else { return }
    do {
      let lines = try Script(file.text, name: "fuzz", folder: "/") { ArraySlice($0.bytes) }.steps.map(\.line)
      try require(lines == lines.sorted(), "steps are in order")
    } catch let failure as Failure {
      try require("\(failure)".contains("fuzz:"), "a refusal names its line: \(failure)")
    }
  }

  /// A key reads back from the way it is written.
  static func key(_ input: [UInt8]) throws {
    guard let key = try? KeyStroke(String(utf8: input)) else { return }
    try require((try? KeyStroke(key.description)) == key, "\(key) reads back")
  }

  /// A file that opens is valid UTF-8, and is saved as the very bytes that it had.
  static func file(_ input: [UInt8]) throws {
    guard let file = try? TextFile(decoding: input) else { return }
    try require(String(validating: file.text, as: UTF8.self) != nil, "the text is UTF-8")
    try require(try file.encoding.bytes(of: Rope(file.text)) == input, "saving changes nothing")
  }
}
