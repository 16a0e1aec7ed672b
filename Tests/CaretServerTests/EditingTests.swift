import CaretEditing
import CaretRPC
import CaretText
import Testing

@testable import CaretServer

struct EditingTests {
  private let client = TestClient()
  private let uri: JSON = "untitled:a"

  @discardableResult private func call(_ method: String, _ params: JSON = [:]) throws -> JSON {
    try client.request("caret/" + method, params.adding(["uri": uri]))
  }

  private func run(_ commands: String...) throws {
    for command in commands { try call("command", ["command": .string(command)]) }
  }

  @Test func initializeListsTheCommands() throws {
    let capabilities = try TestClient(initialize: nil).request("initialize")["capabilities"]
    #expect(capabilities?["experimental"]?["caret"]?["commands"] == .array(Command.names.map(JSON.string)))
  }

  @Test func aCommandSendsTextThenSelectionsThenAReveal() throws {
    try client.open("a‸")
    try call("command", ["command": "insertText", "text": "🚲", "count": 2])
    #expect(client.inbox.map { $0["method"] } == ["caret/didChange", "caret/didChangeSelections", "caret/revealRange"])
    #expect(client.take("caret/didChange").first?["source"] == "command")
    #expect(client.take("caret/revealRange").first?["range"] == span(0, 5, 5))
  }

  @Test func anUnboundKeyDoesNothing() throws {
    try client.open("a‸b")
    #expect(try call("key", ["key": "ctrl+q"])["command"] == .null)
    #expect(client.inbox.isEmpty)
    #expect(try call("key", ["key": "CTRL+Shift+e"])["command"] == "moveToEndOfParagraphAndModifySelection")
  }

  @Test(
    arguments: [
      ("command", ["command": "moveWordFroward"], [#""moveWordFroward""#, #"are "moveWordForward""#]),
      ("command", ["command": "deleteBackward:"], [#"are "deleteBackward""#]),
      ("command", ["command": "insertText"], ["text is missing"]),
      ("command", ["command": "deleteBackward", "count": 100_001], ["count"]),
      ("key", ["key": "ctlr+h"], [#""ctlr+h""#, #"are "ctrl""#]),
      ("key", ["key": "alt+backspcae"], [#"are "backspace""#]),
      ("configure", ["profile": "emcas", "wrapColumn": 1], [#""emcas""#, #"of "emacs""#]),
      ("pointer", ["phase": "down"], ["position"]),
      ("setKeymap", ["bindings": ["ctrl+b": "undo", "f1": "insertText"]], ["bindings.f1"]),
      ("setKeymap", ["bindings": ["ctrl+b x": "undo", "ctrl+x hh": "undo"]], [#""ctrl+x hh""#]),
      ("key", ["key": "ctrl+x h"], ["one key"]),
      ("configure", ["fillColumn": 0], ["fillColumn"]),
      ("find", [:], ["query"]),
      ("find", ["query": "a(", "regex": true], ["query", "mismatched paren"]),
      ("replaceMatches", ["all": true], ["text is missing"]),
      ("floatingCursor", ["phase": "begin", "point": ["x": 1e300, "y": 0]], ["point.x"]),
    ] as [(String, JSON, [String])])
  func badInputIsNamedAndChangesNothing(method: String, params: JSON, phrases: [String]) throws {
    try client.open("ab‸c")
    let error = try #require(client.failure("caret/" + method, params.adding(["uri": uri])))
    #expect(error.code == -32602 && phrases.allSatisfy(error.message.contains), "\(error.message)")
    try call("key", ["key": "ctrl+b"])
    #expect(try client.picture(uri) == "a‸bc")
  }

  @Test func aPatternThatRunsAwayIsRefusedAndTheSearchStays() throws {
    try client.open("‸" + String(repeating: "a", count: 60))
    try call("find", ["query": "aa", "select": false])
    #expect(
      client.failure("caret/find", ["uri": uri, "query": "(a+)+b", "regex": true])?.data?["reason"] == "tooLarge")
    #expect(try call("matches")["count"] == 30)
    #expect(try call("matches", ["range": span(0, 3, 5)])["matches"] == [span(0, 2, 4), span(0, 4, 6)])
  }

  @Test func textPastTheLimitIsRefused() throws {
    try client.open("‸")
    let params: JSON = ["uri": uri, "command": "insertText", "text": .string(String(repeating: "x", count: 2000))]
    #expect(client.failure("caret/command", params.adding(["count": 100_000]))?.data?["reason"] == "tooLarge")
    #expect(try client.text(uri) == "")
  }

  @Test func keymapsBelongToAViewAndCanBeReset() throws {
    try client.open("‸")
    #expect(try call("setKeymap", ["bindings": ["Ctrl+A": "selectAll"]])["bindings"]?["ctrl+a"] == "selectAll")
    #expect(try call("keymap", ["view": "other"])["bindings"]?["ctrl+a"] == "moveToBeginningOfParagraph")
    #expect(try call("setKeymap", ["reset": true])["bindings"]?["ctrl+a"] == "moveToBeginningOfParagraph")
  }

  @Test func theGoalSurvivesAReplacementButNotTheEditorsOwnTyping() throws {
    try client.open("harb‸or\nx\nlanterns")
    try run("moveDown")
    try call("replace", ["text": "harbor light\nx\nlanterns"])
    try run("moveDown", "moveUp")
    client.change(uri, span(1, 1, 1), to: "y", version: 1)
    try run("moveDown")
    #expect(try client.picture(uri) == "harbor light\nxy\nla‸nterns")
  }

  @Test func eachViewUndoesOnlyItsOwnEdits() throws {
    try client.open("one‸")
    try call("command", ["command": "insertText", "text": " two"])
    try call("command", ["command": "insertText", "text": "zero ", "view": "other"])
    try run("undo", "undo")
    #expect(try client.picture(uri) == "zero one‸")
  }

  @Test func undoFollowsAFunctionThatAToolMoved() throws {
    let first = "def alpha(width, height):\n    return width * height‸\n\n"
    let second = "def beta(items):\n    for item in sorted(items):\n        print(item, len(item), sep=':')\n\n"
    try client.open(first + second)
    try call("command", ["command": "insertText", "text": " / 2"])
    try call("replace", ["text": .string(second + first.replacing("‸", with: " / 2"))])
    try run("undo")
    #expect(try client.picture(uri) == second + first)
  }

  @Test func revertingAReplacementKeepsLaterTyping() throws {
    try client.open("f(a,b)\nx = ‸")
    try call("replace", ["text": "# new\nf(a, b)\nx = "])
    try call("command", ["command": "insertText", "text": "1"])
    try run("revertReplacement", "revertReplacement")
    #expect(try client.picture(uri) == "f(a,b)\nx = 1‸")
    try run("undo")
    #expect(try client.picture(uri) == "# new\nf(a, b)\nx = 1‸")
  }

  @Test func settingsReachTheCommands() throws {
    try client.open("‸one two three")
    try call("configure", ["wrapColumn": 12, "indentWidth": 2])
    try run("indent")
    #expect(try call("key", ["key": "cmd+right"])["affinity"] == "upstream")
    #expect(try client.picture(uri) == "  one two ‸three")
    #expect(try call("key", ["key": "left"])["affinity"] == nil)
  }

  @Test func aTextThatLostItsLineBreaksKeepsItsLineEnding() throws {
    try client.open("a\r\n‸")
    try run("deleteBackward", "insertNewline")
    #expect(try client.text(uri) == "a\r\n")
  }

  @Test func aPressIsPlacedInTheTextThatTheEditorSaw() throws {
    try client.open("‸red fox")
    try call("replace", ["text": "the red fox"])
    client.inbox = []
    try call("pointer", ["phase": "down", "position": at(0, 5), "clicks": 2, "applied": 0])
    try call("pointer", ["phase": "up"])
    #expect(try client.picture(uri) == "the red ⟦fox⟧")
    #expect(client.take("caret/revealRange").map { $0["cause"] } == ["pointer"])
  }

  @Test func aMarkedSelectionCountsCodeUnits() throws {
    try client.open("‸")
    let view = try call("setMarkedText", ["text": "𠮷野家", "selection": ["anchor": 1, "active": 3]])
    #expect(view["markedRanges"] == [span(0, 0, 4)])
    #expect(try client.picture(uri) == "⟦𠮷野⟧家")
  }

  @Test func tokenizing() throws {
    try client.open("‸to be")
    let answer = try call("tokenize", ["position": at(0, 2), "granularity": "word"])
    #expect(answer == ["boundary": at(0, 5), "isBoundary": true, "isInside": false, "range": .null])
    let ranges = try client.request(
      "textDocument/selectionRange", ["textDocument": ["uri": uri], "positions": [at(0, 4)]])
    #expect(ranges == [["range": span(0, 3, 5), "parent": ["range": span(0, 0, 5)]]])
  }
}
