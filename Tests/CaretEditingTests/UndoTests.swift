import CaretText
import Testing

@testable import CaretEditing

struct UndoTests {
  @Test func aRunOfTypingIsOneStep() {
    check("\"a \"b \"c undo", "⟦x⟧", becomes: "⟦x⟧")
    check("\"a left \"b undo", "‸", becomes: "‸a")
    check("\"abc backspace backspace undo", "‸", becomes: "abc‸")
    check("\"a \"b cmd+up undo redo", "‸", becomes: "ab‸")
    check("\"a ctrl+t undo*2 redo*2", "x‸", becomes: "ax‸")
    check("\"a undo \"b redo", "‸", becomes: "b‸")
  }

  @Test(arguments: Profile.allCases) func aLineBreakIsAStepOfItsOwn(profile: Profile) {
    check("\"a enter \"b \"c undo", "‸", becomes: "a\n‸", profile)
    check("\"a enter \"b undo*2", "‸", becomes: "a‸", profile)
    check("\"a \"\n \"b undo*2", "‸", becomes: "a‸", profile)
  }

  @Test(arguments: [
    (Profile.emacs, "seventeen long summer days", [20, 0]), (.cocoa, "seventeen long summer days", [22, 0]),
    (.code, String(repeating: "é", count: 90), [80, 40, 0]),
  ])
  func aLongRunGoesBackInSteps(profile: Profile, typed: String, lengths: [Int]) throws {
    var editor = TestEditor("‸", profile: profile)
    for character in typed { try editor.type(String(character)) }
    for length in lengths {
      try editor.run("undo")
      editor.expect(typed.prefix(length) + "‸")
    }
  }

  @Test func soDoesALongRunOfDeleting() throws {
    var editor = TestEditor(String(repeating: "a", count: 25) + "‸", profile: .emacs)
    for _ in 0..<25 { try editor.run("backspace") }
    try editor.press("C-x u")
    editor.expect("aaaaa‸")
  }

  @Test func aReplacementThatOthersReplacedIsPassedOver() throws {
    var editor = TestEditor("let ⟦foo⟧ = 1")
    try editor.type("bar")
    editor.receive(4..<7, "qux")
    try editor.run("undo")
    #expect(editor.editor.text.string == "let qux = 1")
  }

  @Test func aRunLastsThroughOthersChanges() throws {
    var editor = TestEditor("hi ‸")
    try editor.type("y")
    editor.receive(0..<0, "oh ")
    try editor.run("\"ou undo")
    editor.expect("oh hi ‸")
    editor.receive(0..<2, "ah,")
    try editor.run("redo")
    editor.expect("ah, hi you‸")
  }

  @Test func keepsWhatOthersPutInsideMyText() throws {
    var editor = TestEditor("(‸)")
    try editor.type("ab")
    editor.receive(2..<2, "X")
    try editor.run("undo")
    editor.expect("(‸X)")
  }

  @Test func deletedTextReturnsToItsLine() throws {
    var editor = TestEditor("top\n‸red fox")
    try editor.run("alt+delete")
    editor.receive(4..<4, "new\n")
    try editor.run("undo")
    editor.expect("top\nnew\n‸red fox")
  }

  @Test func followsAMovedBlock() throws {
    var editor = TestEditor("one ⟦cat⟧\ntwo\n")
    try editor.run("\"dog ctrl+a \"#")
    editor.receiveRotation(at: 9)
    try editor.run("undo undo")
    editor.expect("two\none ⟦cat⟧\n")
  }

  @Test func passesOverAStepThatOthersRemoved() throws {
    var editor = TestEditor("‸")
    try editor.run("\"a left \"b")
    editor.receive(0..<1, "")
    try editor.run("undo")
    editor.expect("‸")
  }

  @Test func outlastsManyChangesByOthers() throws {
    var editor = TestEditor("<‸>")
    try editor.type("mine")
    for index in 0..<500 {
      editor.receive(index % 2 == 0 ? 0..<0 : editor.context.text.count..<editor.context.text.count, ".")
    }
    try editor.run("undo")
    let dots = String(repeating: ".", count: 250)
    editor.expect("\(dots)<‸>\(dots)")
  }

  @Test func historyIsBoundedInSteps() throws {
    var editor = TestEditor("‸")
    let total = UndoHistory.stepLimit + 1
    for _ in 0..<total {
      try editor.type("x")
      editor.editor.setSelections(editor.editor.selections)
    }
    try editor.run("undo*100000")
    #expect(editor.context.text.count == total - UndoHistory.stepLimit / 10 * 9)
  }

  @Test func historyIsBoundedInBytesButKeepsTheNewestStep() throws {
    let large = String(repeating: "x", count: UndoHistory.byteLimit + 1)
    let text = Rope(large)
    var history = UndoHistory()
    let cursors = UndoStep.Cursors(SelectionSet())
    for inverse in [EditList([Edit(0..<0, large)]), EditList([Edit(0..<1, "")])] {
      history.push(
        UndoStep(inverse: inverse, in: text, before: cursors, after: cursors, joinsPrevious: false), in: text)
    }
    var draft = Draft(EditingContext(text: Rope("ab"), selections: SelectionSet()), profile: .cocoa, side: .right)
    _ = try history.rewind(&draft, count: 2, passingSpent: true)
    #expect(draft.text.string == "b")
  }
}
