import CaretLayout
import CaretText
import Testing

@testable import CaretEditing

struct GestureTests {
  @Test func selectionsThatAPressPutsAsideStillCount() throws {
    var editor = TestEditor(String(repeating: "a‸b\n", count: 50))
    let cost = editor.editor.followingCost
    try editor.act { try $0.press(at: Hit(0), clicks: 1, gesture: .select, in: $1) }
    #expect(editor.editor.selections.all.count == 1 && editor.editor.followingCost == cost + Editor.stepCost)
  }

  private func check(
    _ before: String, _ gesture: PointerGesture = .select, clicks: Int = 1, at path: Int..., becomes after: String,
    sourceLocation: SourceLocation = #_sourceLocation
  ) throws {
    var editor = TestEditor(before)
    try editor.act { try $0.press(at: Hit(path[0]), clicks: clicks, gesture: gesture, in: $1) }
    for offset in path.dropFirst() { editor.act { $0.drag(to: Hit(offset), in: $1) } }
    var cancelled = editor
    editor.act { $0.release(in: $1) }
    editor.act { $0.drag(to: Hit(0), in: $1) }
    editor.expect(after, sourceLocation: sourceLocation)
    cancelled.act { $0.cancelPress(in: $1) }
    cancelled.expect(before, sourceLocation: sourceLocation)
  }

  @Test func clicks() throws {
    try check("‸a‸b e\u{301}", at: 4, becomes: "ab ‸e\u{301}")
    try check("‸sun  moon", clicks: 2, at: 1, becomes: "⟦sun⟧  moon")
    try check("‸sun  moon", clicks: 2, at: 3, becomes: "sun⟦  ⟧moon")
    try check("‸sun  moon", clicks: 2, at: 9, becomes: "sun  ⟦moon⟧")
    try check("‸sun moon\r\nx", clicks: 2, at: 8, becomes: "sun ⟦moon⟧\r\nx")
    try check("‸moon.\nx", clicks: 2, at: 5, becomes: "moon⟦.⟧\nx")
    try check("‸a\n\nb", clicks: 2, at: 2, becomes: "a\n⟦\n⟧b")
    try check("‸sun moon\nx", clicks: 2, at: 1, 8, becomes: "⟦sun moon⟧\nx")
    try check("‸他们喜欢音乐", clicks: 2, at: 9, becomes: "他们⟦喜欢⟧音乐")
    try check("‸", clicks: 2, at: 0, becomes: "‸")
    try check("‸a\r\nb\r\nc", clicks: 3, at: 4, becomes: "a\r\n⟦b\r\n⟧c")
    try check("‸a\n", clicks: 3, at: 2, becomes: "a\n‸")
  }

  @Test func dragsKeepTheUnitFirstPressed() throws {
    try check("‸sun and moon", at: 5, 9, 1, becomes: "s⟧un a⟦nd moon")
    try check("‸sun and moon", clicks: 2, at: 5, 9, becomes: "sun ⟦and moon⟧")
    try check("‸sun and moon", clicks: 2, at: 5, 9, 1, becomes: "⟧sun and⟦ moon")
    try check("‸sun and moon", clicks: 2, at: 5, 1, 4, becomes: "sun ⟦and⟧ moon")
    try check("‸a\nb\nc", clicks: 3, at: 2, 0, becomes: "⟧a\nb\n⟦c")
  }

  @Test func otherGestures() throws {
    try check("su⟦n⟧ and moon", .extend, at: 0, becomes: "⟧su⟦n and moon")
    try check("su‸n and moon", .extend, clicks: 2, at: 5, becomes: "su⟦n and⟧ moon")
    try check("‸sun and", .add, clicks: 2, at: 5, becomes: "‸sun ⟦and⟧")
    try check("sun ⟦and⟧ moon", .startHandle, at: 4, 1, becomes: "s⟧un and⟦ moon")
    try check("sun ⟦and⟧ moon", .startHandle, at: 4, 10, becomes: "sun and⟦ mo⟧on")
    try check("sun ⟧and⟦ moon", .endHandle, at: 7, 2, becomes: "su⟧n ⟦and moon")
    try check("⟦sun⟧ and", .longPress, at: 1, 6, becomes: "sun an‸d")
  }

  @Test func theLoupeShowsTheRowAroundTheCaret() throws {
    var editor = TestEditor("‸above\n" + String(repeating: "é", count: 30))
    try editor.act { try $0.press(at: Hit(10), gesture: .longPress, in: $1) }
    let loupe = editor.state.loupe(in: editor.context)
    #expect(loupe?.caret == 10 && loupe?.range == 6..<42)
    editor.act { $0.release(in: $1) }
    #expect(editor.state.loupe(in: editor.context) == nil)
  }

  @Test func aDragFollowsItsTextThroughAMove() throws {
    var editor = TestEditor("r‸ed fox ran\nend\n")
    try editor.act { try $0.press(at: Hit(5), clicks: 2, in: $1) }
    editor.receiveRotation(at: 12)
    editor.act { $0.drag(to: Hit(13), in: $1) }
    editor.expect("end\nred ⟦fox ran⟧\n")
    editor.act { $0.cancelPress(in: $1) }
    editor.expect("end\nr‸ed fox ran\n")
  }

  @Test func theFloatingCursorKeepsItsOwnPoint() {
    var editor = TestEditor("⟦lant⟧erns\nx\nharbors")
    editor.act { $0.beginFloatingCursor(in: $1) }
    editor.act { $0.moveFloatingCursor(columns: 0.25, rows: 0.75, in: $1) }
    editor.expect("lanterns\nx‸\nharbors")
    #expect(editor.state.floatingCursor?.columns == 3.25 && editor.state.floatingCursor?.rows == -0.25)
    editor.receive(0..<0, "new\n")
    editor.act { $0.moveFloatingCursor(columns: 0.5, rows: 1e300, in: $1) }
    editor.expect("new\nlanterns\nx\nharbo‸rs")
    var cancelled = editor
    cancelled.act { $0.cancelFloatingCursor(in: $1) }
    cancelled.expect("new\n⟦lant⟧erns\nx\nharbors")
    editor.act { $0.endFloatingCursor(in: $1) }
    editor.expect("new\nlanterns\nx\nharbo‸rs")
    #expect(editor.state.floatingCursor == nil)
  }

  @Test(arguments: [0, 0.25, -0.25, 5])
  func aFloatingCursorLeavesACaretAtTheEndOfItsWrappedRow(columns: Double) throws {
    var editor = TestEditor("‸abcdefgh", wrap: 4)
    try editor.run("moveToEndOfLine")
    editor.act { $0.beginFloatingCursor(in: $1) }
    editor.act { $0.moveFloatingCursor(columns: columns, rows: 0, in: $1) }
    editor.expect("abcd‸efgh")
    #expect(editor.state.caretSide == .left)
    editor.act { $0.moveFloatingCursor(columns: -2 - columns, rows: 0, in: $1) }
    editor.expect("ab‸cdefgh")
  }
}
