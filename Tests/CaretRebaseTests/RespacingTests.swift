import TestSupport
import Testing

@testable import CaretRebase

/// The quick walk over a text whose blanks alone have changed is held to the matching of tokens.
@Suite struct RespacingTests {
  private static let words = ["a", "bc", "é", "e\u{301}", "\u{301}", "字", "(", ")", ",", "'", "_", "7"]
  private static let gaps = ["", "", " ", "  ", "\t", "\n", "\r\n", "\n\n  ", " \r"]

  @Test func itFindsWhatTheMatchingFinds() {
    var random = SeededRandom(seed: 1)
    var walked = 0
    for _ in 0..<3000 {
      var (old, new) = ([UInt8](), [UInt8]())
      for _ in 0..<random.below(8) {
        let (gap, word) = (random.pick(Self.gaps), random.pick(Self.words + [""]))
        old += (gap + word).utf8
        new += ((random.below(3) == 0 ? random.pick(Self.gaps) : gap) + (random.below(40) == 0 ? "x" : word)).utf8
      }
      old.withUnsafeBufferPointer { old in
        new.withUnsafeBufferPointer { new in
          var builder = SegmentBuilder(old: old, new: new)
          guard let segments = builder.segmentsIfRespaced() else { return }
          walked += 1
          #expect(segments == TextChange.matchedSurvivors(old, new), "\(Array(old)) \(Array(new))")
        }
      }
    }
    #expect(walked > 1500)
  }
}
