import CaretEditing
import CaretLayout
import CaretRebase
import TestSupport
import Testing

/// An editor by itself, with no document or client.
struct EditorTests {
  private func editor(_ drawing: String) -> Editor { TestEditor(drawing).editor }
  private func bytes(_ string: String) -> ArraySlice<UInt8> { ArraySlice(string.utf8) }

  @Test func cutAndPasteAreOneStepOfUndoEach() throws {
    var editor = editor("⟦red⟧ fox\r\n⟦ran⟧")
    #expect(String(utf8: editor.selectedText) == "red\r\nran")
    #expect(try editor.cut().change?.edits == EditList([Edit(0..<3, ""), Edit(9..<12, "")]))
    _ = try editor.paste(bytes("a\nb"))
    #expect(editor.drawing == "a\r\nb‸ fox\r\na\r\nb‸")
    _ = try editor.perform(#require(Command(name: "undo")))
    #expect(editor.drawing == "‸ fox\r\n‸")
  }

  @Test func aCapitalNeedsEveryCaretToCallForOne() throws {
    for (before, after) in [("‸ Done. ‸", "X‸ Done. X‸"), ("‸ not ‸", "x‸ not x‸")] {
      var editor = editor(before)
      editor.autocapitalization = .sentences
      _ = try editor.perform(.insertText, text: bytes("x"))
      #expect(editor.drawing == after)
    }
  }

  @Test func aReplacementIsRevertedAroundLaterTyping() throws {
    var editor = editor("f(a,b)\nend‸")
    #expect(editor.take("f(a, b)\nend").movedSelections == false)
    _ = try editor.perform(.insertText, text: bytes("s"))
    _ = try editor.perform(#require(Command(name: "revertReplacement")))
    #expect(editor.drawing == "f(a,b)\nends‸")
  }

  @Test(arguments: [
    ("revertReplacement undo revertReplacement", "A\n-\nB\n-\nc"),
    ("revertReplacement revertReplacement", "A\n-\nb\n-\nc"),
    ("revertReplacement*9", "a\n-\nb\n-\nc"),
    ("revertReplacement*2 undo revertReplacement", "A\n-\nB\n-\nc"),
    ("revertReplacement undo redo revertReplacement", "A\n-\nb\n-\nc"),
    ("revertReplacement revertReplacement undo*2 revertReplacement", "A\n-\nB\n-\nc"),
    ("revertReplacement \"x undo revertReplacement", "A\n-\nb\n-\nc"),
  ])
  func revertsReachEarlierReplacementsAndFollowUndo(script: String, after: String) throws {
    var tested = TestEditor("‸a\n-\nb\n-\nc")
    for text in ["A\n-\nb\n-\nc", "A\n-\nB\n-\nc", "A\n-\nB\n-\nC"] { _ = tested.editor.take(text) }
    try tested.run(script)
    #expect(tested.editor.text.string == after)
  }

  @Test(arguments: [
    ("revertReplacement", "A\n-\none BBx two"),
    ("revertReplacement revertReplacement", "a\n-\none BBx two"),
    ("revertReplacement undo revertReplacement", "A\n-\none b two"),
    ("revertReplacement backspace revertReplacement", "A\n-\none b two"),
    ("revertReplacement*2 backspace revertReplacement", "a\n-\none b two"),
  ])
  func aRevertThatTypingBlockedWorksOnceThatIsGone(script: String, after: String) throws {
    var tested = TestEditor("a\n-\none b‸ two")
    for text in ["A\n-\none b two", "A\n-\none BB two"] { _ = tested.editor.take(text) }
    try tested.run("\"x " + script)
    #expect(tested.editor.text.string == after)
  }

  @Test func aCaretAndAMarkReturnWithTheirText() throws {
    var editor = editor("red f‸ox ran")
    try editor.setMarks([("word", 4..<7)])
    _ = editor.take("red ran")
    #expect(editor.drawing == "red ‸ran")
    #expect(editor.take("a red fox ran").movedSelections)
    #expect(editor.drawing == "a red f‸ox ran" && editor.marks.map(\.range) == [6..<9])
  }

  @Test func aCopyKeepsItsOwnTextAndScrollsByItself() throws {
    let original = editor("‸" + String(repeating: "\n", count: 9))
    var copy = original
    _ = copy.setViewport(Viewport(frame: Rect(x: 0, y: 0, width: 80, height: 40), lineHeight: 10, scrollTop: 0))
    _ = try copy.perform(.insertText, text: bytes("x"))
    _ = try copy.perform(#require(Command(name: "moveToEndOfDocument")))
    #expect(copy.display.scroller?.position.top == 60 && copy.text.count == 10)
    #expect(original.display.scroller == nil && original.text.count == 9)
  }
}

extension Editor {
  /// Follows a whole text from elsewhere.
  fileprivate mutating func take(_ whole: String) -> Update {
    let change = TextChange(from: text, to: ArraySlice(whole.utf8))
    return follow(change, from: .replacement, recall: Recall(rememberedTexts, after: change))
  }
}
