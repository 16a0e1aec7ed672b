import TestSupport
import Testing

@testable import CaretText

@Suite struct ByteScanTests {
  @Test(arguments: 1...3) func agreesWithPlainLoops(seed: Int) {
    var random = SeededRandom(seed: seed)
    for round in 0..<100 {
      let string = random.text(pieces: round == 0 ? 4000 : random.below(60))
      let a = Array(string.utf8)
      let b = Rope(string).applying(random.edits(in: Rope(string), most: 2)).bytes
      let start = random.below(a.count + 1)
      a.withUnsafeBufferPointer { a in
        b.withUnsafeBufferPointer { b in
          #expect(ByteScan.commonPrefix(a, b) == zip(a, b).prefix(while: ==).count)
          #expect(ByteScan.commonSuffix(a, b) == zip(a.reversed(), b.reversed()).prefix(while: ==).count)
        }
        #expect(ByteScan.firstLineBreak(in: a, from: start) == a[start...].firstIndex(where: \.isLineBreak))
        let measure = ByteScan.measure(a)
        #expect(measure.utf16 == string.utf16.count)
        #expect(measure.scalars == string.unicodeScalars.count)
        #expect(measure.lineBreaks == string.count(where: \.isNewline))
      }
    }
  }
}
