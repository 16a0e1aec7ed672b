import CaretText
import TestSupport
import Testing

@Suite struct EditListTests {
  @Test(arguments: 1...5) func lawsHold(seed: Int) {
    var random = SeededRandom(seed: seed)
    for _ in 0..<200 {
      let text = Rope(random.text(pieces: random.below(20)))
      let (a, b) = (random.edits(in: text), random.edits(in: text))
      let afterA = text.applying(a)
      let next = random.edits(in: afterA)
      #expect(afterA.count == text.count + a.growth)
      #expect(afterA.applying(a.inverted(in: text)) == text)
      #expect(text.applying(a.composed(with: next)) == afterA.applying(next))
      #expect(
        afterA.applying(b.transformed(over: a, .left)) == text.applying(b).applying(a.transformed(over: b, .right)))
    }
  }

  @Test func textTypedInsideADeletionSurvives() {
    let deletion = EditList([Edit(1..<5, "")])
    let typing = EditList([Edit(3..<3, "X")])
    #expect(Rope("abcdef").applying(deletion).applying(typing.transformed(over: deletion, .left)).string == "aXf")
  }
}
