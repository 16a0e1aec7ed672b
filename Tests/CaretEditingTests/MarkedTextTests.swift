import CaretText
import Testing

@testable import CaretEditing

struct MarkedTextTests {
  private func composing(_ drawing: String, _ stages: String...) throws -> TestEditor {
    var editor = TestEditor(drawing)
    for stage in stages { try editor.act { try $0.setMarkedText(ArraySlice(stage.utf8), in: $1) } }
    return editor
  }

  @Test func aCompositionIsOneUndoStep() throws {
    var editor = try composing("(⟦old⟧)‸", "n", "ne", "ねこ")
    editor.expect("(ねこ‸)ねこ‸")
    #expect(editor.state.markedRanges == [1..<7, 8..<14])
    try editor.type("猫")
    editor.expect("(猫‸)猫‸")
    #expect(editor.state.markedRanges.isEmpty)
    try editor.run("undo")
    editor.expect("(⟦old⟧)‸")
  }

  @Test func aSelectionInsideItDoesNotOutliveIt() throws {
    var editor = TestEditor("x‸")
    try editor.act { try $0.setMarkedText(ArraySlice("abc".utf8), selection: Selection(0..<2), in: $1) }
    editor.expect("x⟦ab⟧c")
    try editor.act { try $0.commitMarkedText(nil, in: $1) }
    editor.expect("xabc‸")
  }

  @Test(arguments: [("enter", "xabc\n‸y"), ("tab", "xabc\t‸y"), ("ctrl+o", "xabc‸\ny"), ("paste", "xabcP‸y")])
  func whatIsInsertedSparesTheClauseBeingConverted(action: String, after: String) throws {
    var editor = TestEditor("x‸y")
    try editor.act { try $0.setMarkedText(ArraySlice("abc".utf8), selection: Selection(0..<2), in: $1) }
    if action == "paste" { _ = try editor.editor.paste(ArraySlice("P".utf8)) } else { try editor.run(action) }
    editor.expect(after)
    #expect(editor.state.markedRanges.isEmpty)
  }

  @Test func cancellingBringsBackWhatItReplacedAndNoMore() throws {
    var editor = TestEditor("‸")
    try editor.run("\"old shift+left")
    try editor.act { try $0.setMarkedText(ArraySlice("ka".utf8), in: $1) }
    editor.receive(0..<0, "> ")
    for _ in 0..<2 { try editor.act { try $0.cancelMarkedText(in: $1) } }
    editor.expect("> ol⟧d⟦")
  }

  @Test(arguments: [(0..<0, "XX", "XX[kan‸]"), (2..<2, "X", "[kan‸X]"), (3..<3, "X", "[kan‸X]"), (1..<3, "", "[kan‸]")])
  func theNextStageIsWholeAfterOthersChanges(range: Range<Int>, text: String, after: String) throws {
    var editor = try composing("[‸]", "ka")
    editor.receive(range, text)
    try editor.act { try $0.setMarkedText(ArraySlice("kan".utf8), in: $1) }
    editor.expect(after)
    #expect(editor.state.markedRanges.map(editor.context.text.string) == ["kan"])
  }

  @Test func anotherCommandAcceptsIt() throws {
    var editor = try composing("‸", "ka")
    try editor.run("left \"x")
    editor.expect("kx‸a")
  }

  @Test(arguments: ["undo", "cancelOperation"])
  func aReplacementRangeIsComposedAnewAndComesBack(command: String) throws {
    var editor = TestEditor("a ねこ b‸")
    try editor.act { try $0.setMarkedText(ArraySlice("ねこ".utf8), replacing: 2..<8, in: $1) }
    #expect(editor.state.markedRanges == [2..<8])
    try editor.act { try $0.setMarkedText(ArraySlice("猫".utf8), in: $1) }
    editor.expect("a 猫‸ b")
    try editor.run(command)
    editor.expect("a ねこ‸ b")
  }

  @Test(arguments: [(0..<1, "e ka‸"), (0..<4, "e ‸")])
  func aCancelLeavesMarkedTextOutsideTheReplacementRange(range: Range<Int>, after: String) throws {
    var editor = try composing("e ‸", "ka")
    try editor.act { try $0.setMarkedText(ArraySlice("é".utf8), replacing: range, in: $1) }
    #expect(editor.state.markedRanges == [0..<2])
    try editor.run("cancelOperation")
    editor.expect(after)
  }
}
