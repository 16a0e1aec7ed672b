import CaretLanguage
import CaretText
import TestSupport
import Testing

extension SpellState {
  fileprivate var words: [String] { misspellings.map(text.string(in:)) }

  @discardableResult
  fileprivate mutating func settle() throws -> [String] {
    let speller = try englishSpeller()
    var checked: [String] = []
    while let check = beginCheck() {
      checked += check.ranges.map(check.text.string(in:))
      finish(with: check.run(with: speller))
    }
    return checked
  }

  fileprivate mutating func insert(_ string: String, at offset: Int, isTyped: Bool = true) {
    follow(TextChange(EditList([Edit(offset..<offset, string)]), in: text), isTyped: isTyped)
  }
}

@Suite struct SpellStateTests {
  @Test func checksOnlyTheChangedParagraphAgain() throws {
    var state = SpellState(Rope("frst line\nsecond line\nthrd line"))
    try state.settle()
    state.insert("lng ", at: 17, isTyped: false)
    #expect(state.words == ["frst", "thrd"])
    #expect(try state.settle() == ["second lng line"])
    #expect(state.words == ["frst", "lng", "thrd"])
  }

  @Test func aHugeParagraphIsCheckedOnlyNearTheChange() throws {
    var state = SpellState(Rope(String(repeating: "plain words ", count: 6_000) + "endd"))
    try state.settle()
    state.insert("x", at: 36_001, isTyped: false)
    #expect(try state.settle().joined().utf8.count < 2_100)
    #expect(state.words == ["pxlain", "endd"])
  }

  @Test func leavesTheWordBeingTyped() throws {
    var state = SpellState(Rope("a wr"))
    state.insert("d", at: 4)
    try state.settle()
    state.caretsMoved(to: [3])
    #expect(state.words == [])
    var (spaced, left) = (state, state)
    spaced.insert(" ", at: 5)
    try spaced.settle()
    left.caretsMoved(to: [0])
    #expect(spaced.words == ["wrd"] && left.words == ["wrd"])
  }

  @Test func acceptsIgnoredAndOwnWords() throws {
    var state = SpellState(Rope("Zorbl met quux’s frob"))
    try state.settle()
    _ = state.ignore("frob")
    state.setOwnWords(["zorbl", "quux"])
    #expect(state.words == [])
    state.setOwnWords(["quux"])
    try state.settle()
    #expect(state.words == ["Zorbl"])
  }

  @Test func ignoredWordsAreLimited() {
    var state = SpellState(Rope())
    #expect((0...SpellState.wordLimit).count { state.ignore(String($0)) } == SpellState.wordLimit)
  }

  @Test func stopsReadingATextFullOfMistakesButStillServesTyping() throws {
    var state = SpellState(Rope(String(repeating: "a long and harmless zzq\n", count: 8_000)))
    try state.settle()
    #expect((SpellState.misspellingLimit..<4_000).contains(state.words.count))
    state.insert("wrng ", at: 0)
    try state.settle()
    #expect(state.words.first == "wrng")
  }

  @Test(arguments: 1...20)
  func agreesWithAFreshCheckWhateverChangesMeanwhile(seed: Int) throws {
    var random = SeededRandom(seed: seed)
    let speller = try englishSpeller()
    var state = SpellState(Rope(random.text(pieces: 150)))
    var running: SpellState.Check?
    for _ in 0..<40 {
      state.follow(TextChange(random.edits(in: state.text), in: state.text), isTyped: false)
      guard random.below(2) == 0 else { continue }
      if let running { state.finish(with: running.run(with: speller)) }
      running = state.beginCheck()
    }
    if let running { state.finish(with: running.run(with: speller)) }
    try state.settle()
    #expect(state.misspellings == speller.misspellings(in: 0..<state.text.count, of: state.text))
  }
}
