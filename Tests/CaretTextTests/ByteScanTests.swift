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

  @Test func aSliceIsUTF8IfAStringTakesIt() {
    var random = SeededRandom(seed: 1)
    for round in 0..<2000 {
      var bytes = Array((random.text(pieces: random.below(30)) + "a").utf8)
      if round % 2 == 0 { bytes[random.below(bytes.count)] = UInt8(random.below(256)) }
      let slice = bytes.dropFirst(random.below(4)).dropLast(random.below(4))
      #expect(slice.isUTF8 == (String(validating: slice, as: UTF8.self) != nil))
    }
  }
}
