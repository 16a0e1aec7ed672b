import CaretText
import TestSupport
import Testing

@testable import CaretRebase

@Suite struct TokenTests {
  private static let ascii = (0..<128).map { String(UnicodeScalar(UInt8($0))) }
  private static let common = ["word", "x_1", " ", " ", "\n", "\r\n", "\r", String(repeating: "long", count: 20)]

  private func extents(of text: String, byBytes: Bool) -> [Tokens.Extent] {
    Array(text.utf8).withUnsafeBufferPointer { bytes in
      var (cutter, found) = (TokenCutter(bytes.view(bytes.indices), from: 0), [Tokens.Extent]())
      while !cutter.isDone {
        if byBytes { cutter.stepByBytes { found.append($0) } } else { cutter.step { found.append($0) } }
      }
      return found
    }
  }

  private func ids(of text: String) -> [UInt32] {
    Array(text.utf8).withUnsafeBufferPointer { Tokens($0.view($0.indices), keepingWhole: []).ids }
  }

  @Test func wordsAndMarksAreTokens() {
    let found = extents(of: "if (size > 10)\r\n\r\n  go\n" + String(repeating: " ", count: 64), byBytes: false)
    #expect(found.map(\.range) == [0..<2, 3..<4, 4..<8, 9..<10, 11..<13, 13..<14, 20..<22])
    #expect(found.map(\.breaksBefore) == [2, 0, 0, 0, 0, 0, 2])
  }

  @Test(arguments: 1...4) func cuttingByBitsAgreesWithCuttingByBytes(seed: Int) {
    var random = SeededRandom(seed: seed)
    for _ in 0..<100 {
      let runs = (0..<8).map { _ in
        let pieces = random.pick([Self.ascii, Self.common, Self.common, [" ", "\n", "\r"], SeededRandom.awkwardPieces])
        return random.text(pieces: random.below(80), from: pieces)
      }
      #expect(extents(of: runs.joined(), byBytes: false) == extents(of: runs.joined(), byBytes: true))
    }
  }

  @Test func anIDDependsOnEachByteOfItsTokenAndOnNothingElse() {
    let words = (1...20).flatMap { length in
      (0...length).map { changed in String((0..<length).map { $0 == changed ? "b" : "a" }) }
    }
    let alone = words.flatMap(ids)
    #expect(ids(of: words.joined(separator: " ")) == alone)
    #expect(Set(alone).count == words.count)
    #expect(ids(of: "'a' and so on") == ids(of: "\"a\" and so on"))
  }
}
