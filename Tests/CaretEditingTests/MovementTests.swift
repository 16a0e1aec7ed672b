import CaretLayout
import Testing

@testable import CaretEditing

struct MovementTests {
  @Test func cocoaLeavesASelectionByItsSide() {
    check("moveForward", "t⟧ide⟦s", becomes: "tide‸s")
    check("moveBackward*2", "ti⟦de⟧s", becomes: "t‸ides")
    check("moveDown", "a⟧b\ncd⟦e\nfghi", becomes: "ab\ncde\nfg‸hi")
    check("moveToBeginningOfLine", "a⟦b\ncd⟧e", becomes: "‸ab\ncde")
    check("moveWordForward", "s⟧ea sa⟦lt", becomes: "sea‸ salt")
  }

  @Test func emacsLeavesASelectionByItsActiveEnd() {
    check("moveForward", "t⟧ide⟦s", becomes: "ti‸des", .emacs)
    check("moveToBeginningOfParagraph", "a⟦b\ncd⟧e", becomes: "ab\n‸cde", .emacs)
  }

  @Test func cocoaGrowsToABoundaryAndStopsAtTheAnchor() {
    check("shift+cmd+right shift+cmd+left", "low ti‸de", becomes: "⟧low tide⟦")
    check("shift+alt+right shift+alt+left", "low ti‸de", becomes: "low ti‸de")
    check("shift+alt+right shift+alt+left shift+alt+left", "low ti‸de", becomes: "low ⟧ti⟦de")
    check("shift+up", "low\nt⟦id⟧e", becomes: "low\nt‸ide")
    check("shift+left*2", "t⟦i⟧de", becomes: "⟧t⟦ide")
  }

  @Test func emacsCrossesTheAnchor() {
    check("shift+ctrl+e shift+ctrl+a", "low ti‸de", becomes: "⟧low ti⟦de", .emacs)
    check("shift+alt+f shift+alt+b", "low ti‸de", becomes: "low ⟧ti⟦de", .emacs)
  }

  @Test(arguments: Profile.allCases) func theGoalColumnLastsForARunOfVerticalMoves(profile: Profile) {
    check("down down", "harb‸or\nx\nlanterns", becomes: "harbor\nx\nlant‸erns", profile)
    check("up down", "harb‸or\nlanterns", becomes: "harbor\nlant‸erns", profile)
    check("down ctrl+e down", "harb‸or\nx\nlanterns", becomes: "harbor\nx\nl‸anterns", profile)
    check("down", "ab‸c\n\tx", becomes: "abc\n\t‸x", profile)
    check("down*2", "春夏‸\r\n\r\nabcdef", becomes: "春夏\r\n\r\nabcd‸ef", profile)
    check("down", "on‸ly", becomes: "only‸", profile)
    check("down down", "a‸bc‸\n\nabcd", becomes: "abc\n\na‸bcd", profile)
  }

  @Test func theGoalColumnSurvivesOthersButNotAClick() throws {
    var editor = TestEditor("harb‸or\nx\nlanterns")
    try editor.run("down")
    editor.receive(0..<0, "title\n")
    var (clicked, set) = (editor, editor)
    try editor.run("down")
    editor.expect("title\nharbor\nx\nlant‸erns")
    try clicked.act { try $0.press(at: Hit(14), in: $1) }
    set.editor.setSelections(set.editor.selections)
    for var other in [clicked, set] {
      try other.run("down")
      other.expect("title\nharbor\nx\nl‸anterns")
    }
  }

  @Test func linesAreWrappedRows() {
    let wrap = 8
    check("down", "o‸ne two three four", becomes: "one two t‸hree four", wrap: wrap)
    check("up", "abc defghij‸", becomes: "abc‸ defghij", wrap: wrap)
    check("cmd+right cmd+right", "o‸ne two three four", becomes: "one two ‸three four", wrap: wrap)
    check("cmd+right cmd+left", "o‸ne two three four", becomes: "‸one two three four", wrap: wrap)
    check("cmd+left", "one two thr‸ee four", becomes: "one two ‸three four", wrap: wrap)
    check("ctrl+e", "o‸ne two three four", becomes: "one two three four‸", wrap: wrap)
  }

  @Test func otherUnits() {
    check("moveSentenceForward*2", "G‸o on. Stop here! Rest", becomes: "Go on. Stop here!‸ Rest")
    check("moveSubwordBackward*2", "openTCPPort‸", becomes: "open‸TCPPort")
    check("alt+down alt+down", "a‸b\ncd\nef", becomes: "ab\ncd‸\nef")
    check("moveToIndentation", "\t  go‸", becomes: "\t  ‸go")
    check("moveWordForward*100000", "a‸ b‸ c.", becomes: "a b c.‸")
  }

  @Test func brackets() {
    check("moveToMatchingBracket", "f‸(a(b), c)", becomes: "f(a(b), c)‸")
    check("moveToMatchingBracket", "f(a(b), c)‸", becomes: "f‸(a(b), c)")
    check("selectMatchingBracket", "[‸a, b]", becomes: "[⟦a, b⟧]")
    check("moveToMatchingBracket", "‸{ open", becomes: "‸{ open")
  }

  @Test func pagesAndScrolling() throws {
    var editor = TestEditor("a‸\nb\nc\nd")
    try editor.run("pageDown")
    editor.expect("a\nb\nc‸\nd")
    #expect(editor.last?.scroll == .pages(1) && editor.last?.reveals == true)
    try editor.run("scrollLineUp*3")
    editor.expect("a\nb\nc‸\nd")
    #expect(editor.last?.scroll == .rows(-3) && editor.last?.reveals == false)
  }

  @Test func selectingUnits() {
    check("selectWord", "red fox‸ ran", becomes: "red ⟦fox⟧ ran")
    check("selectWord", "r⟧ed f⟦ox ran", becomes: "⟧red fox⟦ ran")
    check("selectSentence", "Hi. It ‸rains. Bye.", becomes: "Hi. ⟦It rains.⟧ Bye.")
    check("selectParagraph selectParagraph", "a\nb‸c\r\nd", becomes: "a\n⟦bc\r\n⟧d")
    check("selectLine", "one two thr‸ee four", becomes: "one two ⟦three ⟧four", wrap: 8)
    check("selectAll", "a‸b‸c\n", becomes: "⟦abc\n⟧")
    let sizes = [
      "No. Use ⟦max⟧Len now.\nx", "No. Use ⟦maxLen⟧ now.\nx", "No. ⟦Use maxLen now.⟧\nx", "⟦No. Use maxLen now.⟧\nx",
    ]
    for (index, size) in sizes.enumerated() {
      check("expandSelection*\(index + 1)", "No. Use m‸axLen now.\nx", becomes: size)
    }
  }

  @Test func addingSelections() {
    check("addCaretBelow addCaretBelow", "abc‸d\nx\nabcd", becomes: "abc‸d\nx‸\nabc‸d")
    check("addCaretAbove*9", "ab\na‸b", becomes: "a‸b\na‸b")
    check("selectNextOccurrence*2", "ox, o‸x, ox", becomes: "ox, ⟦ox⟧, ⟦ox⟧")
    check("selectNextOccurrence*2 selectNextOccurrence*9", "ox, o‸x, ox", becomes: "⟦ox⟧, ⟦ox⟧, ⟦ox⟧")
    check("selectNextOccurrence", "⟦e⟧ e\u{301} e", becomes: "⟦e⟧ e\u{301} ⟦e⟧")
    check("selectNextOccurrence", "⟦aab⟧ aaab", becomes: "⟦aab⟧ a⟦aab⟧")
    check("escape", "⟦a⟧b‸c", becomes: "⟦a⟧bc")
    check("escape escape", "⟦a⟧b‸c", becomes: "a‸bc")
  }
}
