import CaretKit
import Testing

struct EditorTests {
  @Test(arguments: [(OffsetUnit.utf8, 8), (.utf16, 5)])
  func offsetsAreInTheEditorsUnit(unit: OffsetUnit, start: Int) throws {
    var editor = try Editor("🚲 é bike", unit: unit)
    try editor.perform("moveToEndOfDocument")
    #expect(try editor.press("shift+alt+left")?.reveal == start)
    #expect(editor.selections == [Selection(anchor: start + 4, active: start)])
    #expect(editor.tokenizer.range(enclosing: start, of: .word, .forward) == start..<start + 4)
    #expect(try editor.insert("tram").edits.map(\.range) == [start..<start + 4])
    try editor.press("cmd+z")
    #expect(editor.text == "🚲 é bike")
    #expect(try editor.press("f13") == nil)
  }

  @Test func aRewriteKeepsTypingTheCaretAndUndo() throws {
    let base = "🚲(a,b)\nend"
    var editor = try Editor(base, unit: .utf16)
    try editor.select([Selection(caret: 11)])
    try editor.replace(11..<11, with: "s")
    let update = try editor.rewrite(to: "// top\n🚲(a, b)\nend", from: base)
    #expect(editor.text == "// top\n🚲(a, b)\nends")
    #expect(editor.selections == [Selection(caret: 20)] && update.reveal == 20 && update.conflicts.isEmpty)
    try editor.perform("undo")
    try editor.perform("revertReplacement")
    #expect(editor.text == base)
  }

  @Test(arguments: [-1, 4, Int.max, Int.min])
  func anOffsetOutsideTheTextIsRefused(offset: Int) throws {
    var editor = try Editor("a🚲", unit: .utf16)
    #expect(throws: CaretError.self) { try editor.select([Selection(anchor: 0, active: offset)]) }
    #expect(throws: CaretError.self) { try editor.replace(min(0, offset)..<max(0, offset), with: "x") }
    #expect(editor.tokenizer.boundary(from: offset, of: .word, .backward) == nil)
    #expect(editor.text == "a🚲" && editor.selections == [Selection(caret: 0)])
  }

  @Test func otherBadArgumentsAreRefused() throws {
    var editor = try Editor("a", unit: .utf8)
    #expect(throws: CaretError.self) { try editor.select([]) }
    #expect(throws: CaretError.self) { try editor.select([Selection(caret: 0)], primary: 1) }
    #expect(throws: CaretError.self) { try editor.perform("fly") }
    #expect(throws: CaretError.self) { try editor.perform("insertText") }
    #expect(throws: CaretError.self) { try editor.perform("moveLeft", count: 0) }
    #expect(throws: CaretError.self) { try editor.press("hyper+a") }
  }

  /// Every range, also those that cut a character, with a copy of the text in UTF-16.
  @Test func editsKeepACopyInStep() throws {
    let text = "a🚲\r\ne\u{301}語"
    for start in 0...text.utf16.count {
      for end in start...text.utf16.count {
        var editor = try Editor(text, unit: .utf16)
        var copy = Array(text.utf16)
        let updates = [
          try editor.select([Selection(anchor: end, active: start)]), try editor.replace(start..<end, with: "𝄞\n"),
          try editor.perform("deleteBackward"), try editor.rewrite(to: "🚲 " + editor.text + "é"),
          try editor.perform("undo", count: 2),
        ]
        for edit in updates.flatMap({ $0.edits.reversed() }) {
          copy.replaceSubrange(edit.range, with: edit.text.utf16)
        }
        #expect(copy == Array(editor.text.utf16), "\(start)..<\(end)")
      }
    }
  }

  @Test func aKeyNamesItsCommand() throws {
    let editor = try Editor("", unit: .utf16)
    #expect(try editor.command(for: "pagedown") == "scrollPageDown")
    #expect(try editor.command(for: "a") == nil)
    #expect(throws: CaretError.self) { try editor.command(for: "hyper+") }
  }
}
