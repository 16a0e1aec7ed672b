import CaretEditing
import CaretLayout
import CaretText
import TestSupport
import Testing

struct TokenizerTests {
  /// `text` with a bar at each stop on a walk from one end to the other.
  private func stops(_ drawing: String, _ granularity: Granularity, _ direction: Direction, _ profile: Profile)
    -> String
  {
    let text = Rope(drawing.replacing("|", with: ""))
    let tokenizer = Tokenizer(text, profile: profile, rows: RowLayout(wrapColumn: 8))
    let start = direction == .forward ? 0 : text.count
    let found = sequence(first: start) { tokenizer.boundary(from: $0, of: granularity, direction) }.dropFirst()
    return Picture(text, found.map(Selection.init(caret:))).drawing.replacing("‸", with: "|")
  }

  @Test(arguments: [
    (Granularity.word, Profile.cocoa, "we| can't| pay| 3,400.25|, my_friend|! "),
    (.word, .cocoa, "他们|喜欢|音乐|。"),
    (.word, .cocoa, "猫|が|学校|に|いる|"),
    (.word, .cocoa, "แมว|กิน|ปลา|"),
    (.word, .cocoa, "שלום| עולם|\n\n🎈 re\u{301}sume\u{301}|"),
    (.word, .emacs, "it's| 5%|_off|-$3| abc|αβγ| 漢字かな|カナ|"),
    (.word, .code, "self|.|max_len| +=| 1|\n  他们|喜欢|"),
    (.subword, .cocoa, "parse|HTML|Tag|__ID| utf8|Name| don't|"),
    (.subword, .emacs, "parse|HTML|Tag|_ID|"),
    (.subword, .code, "E\u{301}te\u{301}|Chaud|.|x|"),
    (.sentence, .cocoa, "It is 3.5 km.|  Really?| Yes|\n\n  はい。|いいえ。|"),
    (.character, .cocoa, "🇳🇿|🇮🇸|o\u{308}|\r\n|👨‍👦|"),
    (.line, .cocoa, "one two |three|\n|\r\nend|"),
    (.paragraph, .cocoa, "one two three|\n|\r\nend|"),
    (.document, .cocoa, "one\ntwo|"),
  ])
  func walksForward(granularity: Granularity, profile: Profile, drawing: String) {
    #expect(stops(drawing, granularity, .forward, profile) == drawing)
  }

  @Test(arguments: [
    (Granularity.word, " |far, |away  "), (.subword, "|parse|HTML|Tag_|ID"), (.sentence, "|Go.  |Now!\n |Run"),
    (.line, "|one two |three\n|\n|end"), (.paragraph, "|one two three\r\n|end"),
  ])
  func walksBackward(granularity: Granularity, drawing: String) {
    #expect(stops(drawing, granularity, .backward, .cocoa) == drawing)
  }

  @Test func answersDependOnTheDirection() {
    let tokenizer = Tokenizer(Rope("to be"))
    #expect((0...5).filter { tokenizer.isBoundary(at: $0, of: .word, .forward) } == [2, 5])
    #expect((0...5).filter { tokenizer.isBoundary(at: $0, of: .word, .backward) } == [0, 3])
    #expect((0...5).filter { tokenizer.isInside(.word, at: $0, .forward) } == [0, 1, 3, 4])
    #expect((0...5).filter { tokenizer.isInside(.word, at: $0, .backward) } == [1, 2, 4, 5])
    #expect(tokenizer.range(enclosing: 2, of: .word, .forward) == nil)
    #expect(tokenizer.range(enclosing: 2, of: .word, .backward) == 0..<2)
    #expect(tokenizer.words(in: 1..<4) == [0..<2, 3..<5])
  }

  @Test(arguments: Profile.allCases) func longWordsStayWholeAndEndlessOnesAreCut(profile: Profile) {
    let long = Tokenizer(Rope("a " + String(repeating: "é", count: 3000) + " b"), profile: profile)
    #expect(long.range(enclosing: 4000, of: .word, .forward) == 2..<6002)
    for piece in ["x", " "] {
      let endless = Tokenizer(Rope(String(repeating: piece, count: 200_000)), profile: profile)
      #expect((100_001..<140_000).contains(endless.boundary(from: 100_000, of: .word, .forward) ?? 0))
    }
  }

  @Test func splitsUnpunctuatedChineseFarFromAnyBlank() {
    let tokenizer = Tokenizer(Rope(String(repeating: "他们喜欢音乐", count: 2000)))
    #expect(tokenizer.words(in: 18_000..<21_000) == (0..<500).map { 18_000 + $0 * 6..<18_006 + $0 * 6 })
  }
}
