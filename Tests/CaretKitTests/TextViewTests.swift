import CaretKit
import Testing

/// What a text view needs beyond what `TwinViewTests` holds to the daemon, in UTF-16.
struct TextViewTests {
  private func editor(_ text: String, caret: Int = 0) throws -> Editor {
    var editor = try Editor(text, unit: .utf16)
    try editor.select([Selection(caret: caret)])
    return editor
  }

  @Test(arguments: [(0, 0), (3, 8), (5, 8), (6, 8), (7, 9), (10, 12)])
  func aCorrectionMovesOnlyACaretThatItTouches(before: Int, after: Int) throws {
    var editor = try editor("🚲 teh way", caret: before)
    try editor.replace(3..<6, with: "their")
    #expect(editor.selections == [Selection(caret: after)])
    try editor.perform(.undo)
    #expect(editor.text == "🚲 teh way" && editor.selections == [Selection(caret: before)])
  }

  @Test func aSelectionAcrossTwoDirectionsHasTwoStretches() throws {
    let editor = try editor("ab אבג cd\nef")
    #expect(try editor.columns(covering: 1..<4, inRowAt: 0) == [1..<3, 5..<6])
    #expect(try [0, 10].map { try editor.columns(covering: 8..<11, inRowAt: $0) } == [[8..<10], [0..<1]])
    #expect(try editor.columns(covering: 1..<4, inRowAt: 10) == [])
  }

  @Test func aMisspeltCommandIsAnError() throws {
    #expect(throws: CaretError.self) { try Editor.Command(named: "upercaseWord") }
    #expect(try Editor.Command(named: "moveLeft") == .moveLeft)
  }

  @Test func partsMarksAndMarkedTextAreInTheEditorsUnit() throws {
    var editor = try editor("🚲 red fox", caret: 3)
    try editor.setMark("fox", to: 7..<10)
    try editor.setMarkedText("🦊か", selection: Selection(anchor: 2, active: 3))
    #expect(editor.markedRanges == [3..<6] && editor.selections == [Selection(anchor: 5, active: 6)])
    #expect(editor.marks == ["fox": 10..<13] && editor.length == 13)
    #expect(try editor.text(in: 5..<9) == "かred")
    try editor.find(Editor.Search("o"), selecting: false)
    #expect(try editor.matches(in: 9..<13).ranges == [11..<12] && editor.search == Editor.Search("o"))
  }

  @Test func aGroupIsOneStepOfUndo() throws {
    var editor = try editor("")
    #expect(!editor.canUndo && !editor.canRedo)
    try editor.insert("a")
    editor.beginUndoGroup()
    try editor.insert("b")
    editor.beginUndoGroup()
    try editor.paste("c")
    try editor.endUndoGroup()
    try editor.setMarkedText("x")
    try editor.cancelMarkedText()
    try editor.insert("d")
    try editor.endUndoGroup()
    try editor.insert("e")
    #expect(throws: CaretError.self) { try editor.endUndoGroup() }
    for (command, text) in [(Editor.Command.undo, "abcd"), (.undo, "a"), (.redo, "abcd"), (.undo, "a"), (.undo, "")] {
      try editor.perform(command)
      #expect(editor.text == text && editor.canUndo == !text.isEmpty && editor.canRedo)
    }
  }

  @Test func aGroupMayUndoPastItsStartAndRevert() throws {
    var editor = try editor("f(a,b)")
    try editor.paste("1")
    try editor.paste("2")
    try editor.rewrite(to: "12f(a, b)")
    editor.beginUndoGroup()
    try editor.perform(.undo)
    try editor.paste("3")
    try editor.perform(.revertReplacement)
    try editor.endUndoGroup()
    try editor.perform(.undo)
    #expect(editor.text == "1f(a, b)")
    try editor.perform(.revertReplacement)
    #expect(editor.text == "1f(a,b)")
  }

  @Test func aStepThatAnotherViewErasedCannotBeUndone() throws {
    var first = try editor("a")
    var second = first.newView()
    try second.follow(first.insert("b"))
    #expect(first.canUndo && !second.canUndo)
    try first.follow(second.replace(0..<1, with: ""))
    #expect(!first.canUndo && first.text == "a")
  }

  @Test func anUpdateOutOfTurnIsRefused() throws {
    var first = try editor("a")
    var second = first.newView()
    let updates = [try first.insert("b"), try first.insert("c")]
    #expect(throws: CaretError.self) { try second.follow(updates[1]) }
    #expect(try second.follow(updates[0]).edits == updates[0].edits)
    #expect(throws: CaretError.self) { try second.follow(updates[0]) }
    #expect(second.text == "ba")
  }

  @Test func rowsAndColumns() throws {
    var editor = try editor("🚲 far-off\n\nאב")
    var settings = editor.settings
    (settings.wrapColumn, settings.rowsPerPage) = (7, 2)
    try editor.configure(settings)
    #expect(editor.settings == settings)
    #expect(try editor.rows(from: 1, count: .max) == [0..<7, 7..<10, 11..<11, 12..<14])
    #expect(try editor.row(at: 7) == 7..<10 && editor.row(at: 7, affinity: .upstream) == 0..<7)
    #expect(editor.tokenizer.range(enclosing: 8, of: .line, .forward) == 7..<10)
    #expect(try [3, 7, 12, 14].map { try editor.column(at: $0) } == [3, 0, 7, 5])
    #expect(try editor.position(atColumn: 30, inRowAt: 0) == (7, .upstream))
    #expect(try editor.isRightToLeft(at: 12) && !editor.isRightToLeft(at: 0))
    try editor.press("alt+pagedown")
    #expect(editor.selections == [Selection(caret: 11)])
  }

  @Test func keysAndCapitals() throws {
    var editor = try editor("")
    var settings = editor.settings
    settings.capitals = .sentences
    try editor.configure(settings)
    #expect(editor.shouldCapitalize)
    try editor.insert("a")
    try editor.bind("F5", to: .moveLeft.extending)
    try editor.press("f5")
    #expect(editor.selectedText == "A" && editor.keymap["f5"]?.rawValue == "moveLeftAndModifySelection")
    editor.resetKeymap()
    #expect(editor.keymap["f5"] == nil && editor.keymap["cmd+z"] == .undo)
    #expect(Editor.Command(rawValue: "fly") == nil && Editor.Command(rawValue: "insertText") == nil)
  }

  @Test func whatIsPendingCanBeShown() throws {
    var editor = try Editor("red fox", unit: .utf16, profile: .emacs)
    for key in ["ctrl+u", "ctrl+x"] { #expect(try editor.press(key) != nil) }
    #expect(editor.pending?.count == 4 && editor.pending?.keys == ["ctrl+x"])
    #expect(try editor.press("f9") == nil && editor.pending == nil)
    try editor.press("ctrl+s")
    try editor.insert("fo")
    #expect(try editor.pending?.query == "fo" && editor.matches().ranges == [4..<6] && editor.text == "red fox")
  }

  @Test func badArgumentsChangeNothing() throws {
    var editor = try editor("🚲e\u{301}\nb", caret: 2)
    var settings = editor.settings
    (settings.wrapColumn, settings.tabWidth) = (2, 0)
    let calls: [(inout Editor) throws -> Any] = [
      { try $0.configure(settings) }, { try $0.text(in: 0..<7) }, { try $0.setMark("a", to: Int.min..<Int.max) },
      { try $0.setMarkedText("a", selection: Selection(caret: 2)) }, { try $0.track(.down(at: -1)) },
      { try $0.track(.down(at: 0, clicks: 0)) }, { try $0.float(.begin(column: .nan, row: 0)) },
      { try $0.setRows([.init(0..<1)]) }, { try $0.setRows([.init(0..<3)]) }, { try $0.setRows([.init(0..<6)]) },
      { try $0.setRows([.init(2..<4), .init(0..<2)]) }, { try $0.setRows([.init(2..<4, stops: [0: 0])]) },
      { try $0.setRows([.init(0..<2, stops: [0: .infinity])]) }, { try $0.rows(from: 0, count: -1) },
      { try $0.position(atColumn: .nan, inRowAt: 0) }, { try $0.find(Editor.Search("(", isPattern: true)) },
      { try $0.matches(in: 0..<99) }, { try $0.bind("hyper+a", to: .undo) },
    ]
    for (index, call) in calls.enumerated() { #expect(throws: CaretError.self, "\(index)") { try call(&editor) } }
    #expect(editor.selections == [Selection(caret: 2)] && editor.length == 6 && editor.marks.isEmpty)
    #expect(try editor.row(at: 0) == 0..<4 && editor.search == nil)
  }

  @Test func aScrollAreaGoesFromFieldToField() throws {
    var area = try ScrollArea(frame: Frame(x: 0, y: 0, width: 300, height: 400), contentHeight: 800)
    try area.setTopInset(50)
    try area.setFields([0, 300, 600].map { Frame(x: 0, y: $0, width: 300, height: 40) })
    try area.setKeyboard(Frame(x: 0, y: 200, width: 300, height: 200))
    for (focus, scrollTop) in [(0, -50.0), (1, 150), (2, 450), (nil, 450)] {
      area.focusNext()
      #expect(area.focus == focus && area.scrollTop == scrollTop)
    }
    try area.setFocus(1)
    try area.reveal(caret: Frame(x: 0, y: 300, width: 2, height: 20), linesAbove: 2)
    #expect(area.focus == 1 && area.scrollTop == 210)
    area.focusPrevious()
    #expect(throws: CaretError.self) { try area.setFocus(3) }
    #expect(throws: CaretError.self) { try area.setTopInset(-1) }
    #expect(area.focus == 0 && area.topInset == 50)
  }
}
