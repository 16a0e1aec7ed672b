import CaretStorage
import CaretText

enum JournalLaws {
  /// Whatever a journal holds is refused, or gives valid UTF-8 and packs to the same again. The input is tried as it
  /// is, and inside a sound zstd frame, which a fuzzer would never find by itself.
  static func unpacking(_ input: [UInt8]) throws {
    let text = Rope(String(repeating: "a é 雪 🚲\r\n", count: 20))
    for packed in [input, try Packing.compress(input)] {
      if let found = try? Packing.text(from: packed) {
        try require(String(validating: found.bytes, as: UTF8.self) != nil, "a text is UTF-8")
        try require(Packing.text(from: Packing.pack(found)) == found, "a text reads back")
      }
      if let edits = try? Packing.edits(from: packed, of: text) {
        try require(String(validating: text.applying(edits).bytes, as: UTF8.self) != nil, "edits leave UTF-8")
        try require(Packing.edits(from: Packing.pack(edits), of: text) == edits, "edits read back")
      }
    }
    var settings = JournalSettings(folder: "/")
    try? settings.read(ArraySlice(String(utf8: input).utf8), named: "the input")
    try require(settings.days > 0 && settings.longestText > 0, "settings leave room")
  }
}
