import TestSupport

/// Reads a fuzzer's bytes as a row of decisions. Past the end, each is zero.
struct Choices {
  /// Hebrew and Arabic letters, digits and marks, and the controls that embed, override and isolate.
  private static let pieces =
    SeededRandom.awkwardPieces + [
      "אב", "שָׁ", "مر", "٤٢", "\u{200F}", "\u{202B}", "\u{202E}", "\u{202C}", "\u{2068}", "\u{2069}", "\u{2029}",
    ]

  private var rest: ArraySlice<UInt8>
  /// How many more long passages `text` may give.
  var longPassages = Int.max

  init(_ bytes: [UInt8]) { rest = bytes[...] }

  var isExhausted: Bool { rest.isEmpty }

  mutating func below(_ limit: Int) -> Int {
    (limit > 256 ? Int(rest.popFirst() ?? 0) << 8 | Int(rest.popFirst() ?? 0) : Int(rest.popFirst() ?? 0)) % limit
  }

  mutating func pick<Element>(_ elements: [Element]) -> Element { elements[below(elements.count)] }

  /// Up to `most` pieces. Now and then one is a long passage, repetitive or not, to reach the paths for large texts.
  mutating func text(most: Int) -> String {
    (0..<below(most + 1)).map { _ in
      let choice = below(128)
      guard choice >= 126 && longPassages > 0 else { return Self.pieces[choice % Self.pieces.count] }
      longPassages -= 1
      if choice == 126 { return String(repeating: pick(Self.pieces) + " k", count: below(256)) }
      var random = SeededRandom(seed: below(256))
      return random.text(pieces: 3 * below(256))
    }.joined()
  }

  /// One cluster, or a row of flags, that is longer than the context in which boundaries are looked for.
  mutating func longCluster() -> String {
    let piece = pick(["\u{1100}", "\u{301}", "👩\u{200D}", "🇦"])
    return String(repeating: piece, count: (520 + 4 * below(256)) / piece.utf8.count + 1)
  }
}
