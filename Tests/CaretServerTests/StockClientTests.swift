import CaretRPC
import Testing

@testable import CaretServer

/// What a client gets follows from the capabilities that it declares.
@Suite struct StockClientTests {
  private func client(_ capabilities: JSON) -> TestClient { TestClient(initialize: ["capabilities": capabilities]) }

  @Test func anEditorThatAppliesNothingIsMeasuredInItsOwnText() throws {
    let editor = client(["textDocument": ["synchronization": [:]]])
    let tool = TestClient(editor.daemon)
    let uri = try editor.open("one\ntwo\n")
    try tool.request("caret/replace", ["uri": uri, "text": "top\none\ntwo\n"])
    editor.change(uri, span(1, 3, 3), to: "!", version: 1)
    editor.change(uri, span(0, 3, 3), to: "?", version: 2)
    #expect(try tool.text(uri) == "top\none?\ntwo!\n")
    #expect(editor.inbox.isEmpty)
  }

  @Test func aConflictIsADiagnosticUntilItsCodeActionRuns() throws {
    let editor = client(["workspace": ["applyEdit": true]])
    let uri = try editor.open("x = 1\ny = 25\n")
    try TestClient(editor.daemon).request(
      "caret/replace", ["uri": uri, "text": "x = 1\ny = 3\n", "baseText": "x = 1\ny = 2\n"])
    let shown = { try Field(editor.take("textDocument/publishDiagnostics").last)["diagnostics"].elements() }
    #expect(try shown().map { $0["message"].value } == ["conflict; the other version has: 3"])
    let actions = try [0, 1].map { line in
      let params: JSON = ["textDocument": ["uri": uri], "range": span(line, 0, 0), "context": ["diagnostics": []]]
      return try Field(editor.request("textDocument/codeAction", params)).elements()
    }
    #expect(
      actions[0].isEmpty && actions[1].map { $0["title"].value } == ["Keep this version", "Take the other version"])
    try editor.request("workspace/executeCommand", try #require(actions[1].first?["command"].value))
    #expect(try shown().isEmpty && editor.request("caret/hunks", ["uri": uri])["hunks"] == [])
  }

  @Test func aReloadOfAFileThatNobodyWatchesSparesAnothersTyping() throws {
    let site = try Site()
    try site.write("one\ntwo\n".utf8, to: "f")
    let capabilities: JSON = ["capabilities": ["workspace": ["applyEdit": true]]]
    let editors = (0..<2).map { _ in TestClient(site.daemon, initialize: capabilities) }
    let uri = site.uri("f")
    for editor in editors {
      try editor.open("one\ntwo\n", uri: uri)
      editor.waitForAnswer()
    }
    for editor in editors { editor.change(uri, span(0, 3, 3), to: " typed", version: 1) }
    try site.write("one\ntwo\nsix\n".utf8, to: "f")
    try site.untilNobodyWrites("f")
    editors[1].change(uri, ["start": at(0, 3), "end": at(2, 0)], to: "\ntwo\nsix\n", version: 2)
    #expect(try editors[0].text(uri) == "one typed\ntwo\nsix\n")
  }

  @Test func editsNameNoVersionUnlessTheClientTakesThat() throws {
    let editor = client(["workspace": ["applyEdit": true]])
    let uri = try editor.open("a")
    try TestClient(editor.daemon).request("caret/replace", ["uri": uri, "text": "a b"])
    #expect(
      editor.take("workspace/applyEdit").map { $0["edit"] } == [
        ["changes": ["untitled:a": [["range": span(0, 1, 1), "newText": " b"]]]]
      ])
  }

  @Test func withoutLiteralsACorrectionIsACommand() throws {
    let editor = client(["workspace": ["applyEdit": true], "textDocument": ["codeAction": [:]]])
    let uri = try editor.open("a speling error ")
    try editor.request("caret/setSpelling", ["uri": uri])
    editor.daemon.wait(milliseconds: 2000)
    let actions = try Field(
      editor.request("textDocument/codeAction", ["textDocument": ["uri": uri], "range": span(0, 3, 3)])
    ).elements().compactMap(\.value)
    let fix = try #require(actions.first { $0["title"] == "Change to “spelling”" })
    #expect(actions.allSatisfy { $0["command"]?.stringValue != nil && $0["edit"] == nil })
    try editor.request("workspace/executeCommand", fix)
    #expect(try editor.text(uri) == "a spelling error " && editor.take("workspace/applyEdit").count == 1)
  }

  @Test(arguments: [(["textDocument": [:]], "plaintext"), ([:], "markdown")] as [(JSON, JSON)])
  func anEditorGetsMarkdownOnlyIfItAsks(capabilities: JSON, kind: JSON) throws {
    let editor = client(capabilities)
    let uri = try editor.open("goose")
    let hover = try editor.request("textDocument/hover", ["textDocument": ["uri": uri], "position": at(0, 1)])
    #expect(hover["contents"]?["kind"] == kind)
  }

  @Test func onlyNotificationsThatAreNotLSPsAreAnError() {
    let editor = TestClient()
    for name in ["workspace/didChangeConfiguration", "textDocument/willSave", "caret/nothing"] {
      editor.notify(name, [:])
    }
    #expect(editor.take("window/logMessage").count == 1)
  }

  @Test func aRejectedRequestStartsNoView() throws {
    let editor = TestClient()
    let uri = try editor.open("a")
    #expect(editor.failure("caret/configure", ["uri": uri, "view": "side", "tabWidth": 0]) != nil)
    #expect(editor.daemon.server.workspace.documents.values.flatMap(\.views).isEmpty)
  }
}
