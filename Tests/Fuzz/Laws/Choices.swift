import TestSupport

/// Reads a fuzzer's bytes as a row of decisions. Past the end, each is zero.
struct Choices {
  private var rest: ArraySlice<UInt8>

  init(_ bytes: [UInt8]) { rest = bytes[...] }

  var isExhausted: Bool { rest.isEmpty }

  mutating func below(_ limit: Int) -> Int {
    (limit > 256 ? Int(rest.popFirst() ?? 0) << 8 | Int(rest.popFirst() ?? 0) : Int(rest.popFirst() ?? 0)) % limit
  }

  mutating func pick<Element>(_ elements: [Element]) -> Element { elements[below(elements.count)] }

  /// Up to `most` pieces. Now and then one is a long passage, repetitive or not, to reach the paths for large texts.
  mutating func text(most: Int) -> String {
    (0..<below(most + 1)).map { _ in
      switch below(128) {
      case 126: return String(repeating: pick(SeededRandom.awkwardPieces) + " k", count: below(256))
      case 127:
        var random = SeededRandom(seed: below(256))
        return random.text(pieces: 3 * below(256))
      case let choice: return SeededRandom.awkwardPieces[choice % SeededRandom.awkwardPieces.count]
      }
    }.joined()
  }
}
