import CaretText
import TestSupport
import Testing

@testable import CaretEditing

/// Counts, sequences and incremental search, and what the real Emacs cannot be asked: other line ends, several carets
/// and others' changes.
struct PendingTests {
  private static let keys = [
    "C-u", "M--", "M-0", "2", "C-x", "h", "C-t", "C-x C-t", "C-x C-x", "C-x u", "C-s", "C-r", "C-M-s", "C-M-r", "C-g",
    "RET", "DEL",
    "a", "SPC", "(", "雪", "M-z", "M-^", "M-\\", "M-SPC", "M-@", "M-q", "M-/", "M-a", "M-e", "M-k", "M-h", "M-t", "M-u",
    "C-k",
    "C-y", "M-y", "C-w", "C-d", "C-e", "C-SPC", "C-M-f", "C-M-k", "C-M-u", "C-S-<backspace>",
  ]

  private func pressing(_ keys: String, in drawing: String) throws -> TestEditor {
    var test = TestEditor(drawing, profile: .emacs)
    test.editor.fillColumn = 10
    try test.press(keys)
    return test
  }

  @Test(
    arguments: [
      ("C-u C-u", "Count 16"), ("M-- 1 2 C-x", "Count -12 ctrl+x"), ("C-u 9 9 9 9 9 9 9", "Count 100000"),
      ("C-r z", "Failing search backward: z"), ("C-s a C-s C-s", "Wrapped search: a"),
      ("C-M-s (", "Failing pattern search: ("),
      ("C-x q", nil), ("C-u f5", nil), ("M-z C-g", nil), ("C-s a C-f", nil),
    ] as [(String, String?)])
  func theViewSaysWhatIsPending(keys: String, prompt: String?) throws {
    let editor = try pressing(keys, in: "‸ab").editor
    #expect(editor.pending?.prompt == prompt && editor.text.string == "ab")
  }

  @Test(arguments: [
    ("C-u 3 C-u 7", "‸", "777‸"), ("C-u 2 -", "‸", "--‸"), ("C-k C-u 1 C-k C-y C-y", "‸a\nb", "a\na\n‸b"),
    ("C-s b RET C-s C-s RET", "‸abab", "abab‸"), ("C-M-s b ( c ) RET", "‸ab abc", "ab abc‸"),
    ("M-^", "a \r\n b‸\r\n", "a‸ b\r\n"), ("C-x C-t", "a\r\nb‸", "b\r\na\r\n‸"),
    ("M-e M-e", "‸a.\r\nb\r\n\r\nc", "a.\r\nb‸\r\n\r\nc"),
    ("C-s a C-j b RET", "‸a\r\nb", "a\r\nb‸"), ("M-q", "> one two‸ six ten\r\n> a", "> one two‸\r\n> six ten\r\n> a"),
    ("M-q", "‸今天天气很好，我们\n出去。", "‸今天天气很\n好，我们出\n去。"), ("M-e", "‸好。走。", "好。‸走。"),
    ("M-SPC", "a ‸  b‸c", "a ‸b ‸c"), ("M-/", "oak o‸ o‸ x‸", "oak oak‸ oak‸ x‸"), ("M-z ,", "‸a,b ‸c,d", "‸b ‸d"),
    ("M-q", "‸one two six ‸ten", "‸one two\nsix ‸ten"), ("C-s b C-g", "‸a‸b", "‸a‸b"),
  ])
  func pictures(keys: String, before: String, after: String) throws { try pressing(keys, in: before).expect(after) }

  @Test func aKeyThatTypesIsTakenLikeItsText() throws {
    var test = TestEditor("‸", profile: .emacs)
    for key in ["ctrl+u", "2", "A", "alt+2", "shift+b", "alt+2", "shift+1"] {
      _ = try test.editor.press(KeyStroke(key))
    }
    try test.type("!")
    test.expect("AABB!!‸")
  }

  @Test func aSearchFollowsOthersChanges() throws {
    var test = try pressing("C-s t i C-s", in: "a‸ tin tin")
    test.receive(0..<0, "ti ")
    try test.press("n DEL DEL")
    test.expect("ti a ti‸n tin")
    try test.press("C-g")
    test.expect("ti a‸ tin tin")
  }

  @Test func anInputMethodComposesInTheQuery() throws {
    var test = try pressing("C-s", in: "‸a雪b")
    _ = try test.editor.setMarkedText(ArraySlice("yuki".utf8))
    #expect(test.editor.pending?.prompt == "Search: yuki")
    _ = try test.editor.commitMarkedText(ArraySlice("雪".utf8))
    test.expect("a雪‸b")
  }

  /// Waiting changes no text, two ctrl+g end all waiting, and undo takes everything back.
  @Test(arguments: 0..<8) func anyKeysKeepTheLaws(batch: Int) throws {
    for seed in batch * 20..<batch * 20 + 20 {
      var random = SeededRandom(seed: seed)
      var test = try pressing("", in: random.text(pieces: random.below(40)))
      let first = test.editor.text
      test.editor.setSelections(
        SelectionSet((0...seed % 3).map { _ in Selection(caret: random.offset(in: first)) }, in: first))
      let isShared = seed % 2 == 0
      for _ in 0..<40 {
        if isShared && random.below(5) == 0 {
          test.receive(TextChange(random.edits(in: test.editor.text), in: test.editor.text))
        }
        let (before, key) = (test.editor.text, random.pick(Self.keys))
        if abs(test.editor.pending?.count ?? 0) > 30 { try test.press("C-g") }
        try test.press(key)
        #expect(test.editor.pending == nil || key.contains(" ") || test.editor.text == before, "seed \(seed)")
        #expect(Array(test.editor.text.string.utf8) == test.editor.text.bytes, "seed \(seed): an edit cut a scalar")
      }
      try test.press("C-g C-g")
      #expect(test.editor.pending == nil, "seed \(seed)")
      try test.run("undo*100")
      #expect(isShared || test.editor.text == first, "seed \(seed)")
    }
  }

  @Test(arguments: 0..<40) func fillingChangesOnlyBlanks(seed: Int) throws {
    var random = SeededRandom(seed: seed)
    let text = random.text(pieces: 60)
    let filled = try pressing("C-x h M-q", in: text).editor.text
    #expect(filled.bytes.filter { !$0.isWhitespace } == text.utf8.filter { !$0.isWhitespace })
  }
}
