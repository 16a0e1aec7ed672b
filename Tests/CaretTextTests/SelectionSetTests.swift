import CaretText
import TestSupport
import Testing

@Suite struct SelectionSetTests {
  @Test func overlapsMergeAndThePrimaryFollows() {
    let text = Rope("abcdefgh")
    let set = SelectionSet(
      [Selection(caret: 7), Selection(anchor: 4, active: 2), Selection(1..<3), Selection(4..<5), Selection(caret: 5)],
      primary: 1, in: text)
    #expect(Picture(text, set.all).drawing == "a⟧bcd⟦⟦e⟧fg‸h")
    #expect(set.primaryIndex == 0)
  }

  @Test func endsLeaveTheInsideOfAGrapheme() {
    let text = Rope("e\u{301}x")
    #expect(SelectionSet([Selection(caret: 1)], in: text).all == [Selection(caret: 3)])
    #expect(SelectionSet([Selection(caret: 1)], in: text, rounding: .left).all == [Selection(caret: 0)])
  }

  @Test(arguments: 1...3) func staysValidThroughEdits(seed: Int) {
    var random = SeededRandom(seed: seed)
    for _ in 0..<200 {
      let text = Rope(random.text(pieces: 20))
      let selections = (0..<3).map { _ in Selection(anchor: random.offset(in: text), active: random.offset(in: text)) }
      let set = SelectionSet(selections, in: text)
      let change = TextChange(random.edits(in: text), in: text)
      #expect(set.isValid(in: text))
      #expect(set.carried(through: change).isValid(in: change.after))
      #expect(set.carried(through: TextChange(EditList(), in: text)) == set)
    }
  }

  @Test(arguments: ["🇯🇵", "\u{301}\u{301}\u{301}\u{301}"]) func aCaretDoesNotCreepAlongAnEndlessRow(of piece: String) {
    let text = Rope(String(repeating: piece, count: 400))
    #expect(SelectionSet([Selection(caret: 1600)], in: text).all == [Selection(caret: 1600)])
  }
}
