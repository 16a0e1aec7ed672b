import CaretRPC
import Testing

@testable import CaretServer

@Suite struct EditOfferTests {
  let editor = TestClient(initialize: [
    "clientInfo": ["name": "Neovim"],
    "capabilities": ["workspace": ["applyEdit": true, "workspaceEdit": ["documentChanges": true]]],
  ])
  let tool: TestClient
  let uri: JSON

  init() throws {
    tool = TestClient(editor.daemon)
    uri = try editor.open("a=1\nb=2\n")
  }

  /// Answers the one edit on offer, and gives its version and edits.
  @discardableResult private func answerEdit(applied: Bool = true) throws -> JSON {
    let requests = editor.inbox
    editor.inbox = []
    #expect(requests.map { $0["method"] } == ["workspace/applyEdit"])
    let request = try #require(requests.first)
    editor.send(Message.response(id: request["id"] ?? .null, .success(["applied": .bool(applied)])).json.encoded)
    let change = try Field(request)["params"]["edit"]["documentChanges"].elements()[0]
    return [change["textDocument"]["version"].value ?? .null, change["edits"].value ?? .null]
  }

  private func replace(with text: JSON) throws { try tool.request("caret/replace", ["uri": uri, "text": text]) }

  @Test func anEchoCountsOnceAndTheNextEditWaitsForIt() throws {
    try replace(with: "a=1;\nb=2\n")
    try replace(with: "a=1;\nb=2;\n")
    #expect(try answerEdit() == [1, [["range": span(0, 3, 3), "newText": ";"]]])
    editor.change(uri, span(0, 0, 3), to: "a=1;", version: 4)
    #expect(try answerEdit() == [4, [["range": span(1, 3, 3), "newText": ";"]]])
    #expect(try tool.text(uri) == "a=1;\nb=2;\n")
  }

  @Test func anEditThatWasSkippedInSilenceIsOfferedAgain() throws {
    try replace(with: "top\na=1\nb=2\n")
    try answerEdit()
    editor.change(uri, span(1, 3, 3), to: "0", version: 3)
    editor.daemon.wait(milliseconds: EditOffers.settleTime)
    #expect(try tool.text(uri) == "top\na=1\nb=20\n")
    #expect(try answerEdit() == [3, [["range": span(0, 0, 0), "newText": "top\n"]]])
  }

  @Test func aRefusedEditIsKeptAlthoughTheTypingResemblesIt() throws {
    try replace(with: "import os\na=1\nb=2\n")
    editor.change(uri, span(0, 0, 0), to: "import re\n", version: 3)
    try answerEdit(applied: false)
    #expect(try tool.text(uri) == "import re\nimport os\na=1\nb=2\n")
    #expect(try answerEdit() == [3, [["range": span(1, 0, 0), "newText": "import os\n"]]])
  }

  @Test func aRefusedEditIsOfferedAgainButNotForEver() throws {
    try replace(with: "a=1;\nb=2\n")
    for _ in 0...EditOffers.mostRepeats {
      try answerEdit(applied: false)
      editor.daemon.wait(milliseconds: EditOffers.repeatPause)
    }
    #expect(editor.inbox.isEmpty)
  }

  @Test func typingMixedIntoTheEchoIsKept() throws {
    try replace(with: "a = 1\nb=2\n")
    try answerEdit()
    editor.change(uri, span(0, 0, 3), to: "a = 15", version: 3)
    editor.daemon.wait(milliseconds: EditOffers.settleTime)
    #expect(try tool.text(uri) == "a = 15\nb=2\n")
    #expect(editor.inbox.isEmpty)
  }

  @Test func linesAfterTheLastGoInAtItsEnd() throws {
    try replace(with: "a=1\nb=2\nc=3\n")
    #expect(try answerEdit() == [1, [["range": span(1, 3, 3), "newText": "\nc=3"]]])
  }

  @Test func aReplacersWordIsOnlyALabel() throws {
    try tool.request("caret/replace", ["uri": uri, "text": "a=1;\nb=2\n", "source": "disk"])
    #expect(try answerEdit() == [1, [["range": span(0, 3, 3), "newText": ";"]]])
  }
}
