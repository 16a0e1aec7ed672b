import CaretText

/// SplitMix64: the same numbers from the same seed, on every machine.
package struct SeededRandom: RandomNumberGenerator {
  /// Pieces of text that have caught bugs: every line end, wide and joined characters, unspaced scripts.
  package static let awkwardPieces = [
    "a", "b", "the", "word", "x1", " ", " ", " ", "\t", "\n", "\n", "\r\n", "\r", ".", "(", ")", "é", "e\u{301}",
    "雪", "今天", "กุ้", "한", "🚲", "👩‍👧", "🇯🇵", "\0", "\u{FEFF}",
  ]

  private var state: UInt64

  package init(seed: Int) { state = UInt64(seed) }

  package mutating func next() -> UInt64 {
    state &+= 0x9E37_79B9_7F4A_7C15
    var mixed = (state ^ state >> 30) &* 0xBF58_476D_1CE4_E5B9
    mixed = (mixed ^ mixed >> 27) &* 0x94D0_49BB_1331_11EB
    return mixed ^ mixed >> 31
  }

  /// A number from zero up to, but not including, `limit`.
  package mutating func below(_ limit: Int) -> Int { Int(next() % UInt64(limit)) }

  package mutating func pick<Element>(_ elements: [Element]) -> Element { elements[below(elements.count)] }

  package mutating func text(pieces count: Int, from pieces: [String] = awkwardPieces) -> String {
    (0..<count).map { _ in pick(pieces) }.joined()
  }

  /// An offset between two scalars.
  package mutating func offset(in text: Rope) -> Int { text.scalarStart(at: below(text.count + 1)) }

  /// Up to `most` edits of `text`, each removing up to `reach` bytes.
  package mutating func edits(in text: Rope, most: Int = 4, reach: Int = 12) -> EditList {
    var (edits, done) = (EditList(), 0)
    for start in (0..<below(most + 1)).map({ _ in offset(in: text) }).sorted() where start >= done {
      done = below(2) == 0 ? start : text.scalarStart(at: start + below(reach + 1))
      edits.append(start..<done, text: ArraySlice(self.text(pieces: below(4)).utf8))
    }
    return edits
  }
}
