import CaretRPC
import Testing

extension TestClient {
  /// The ranges of the last diagnostics that come within a second; nil if none come.
  fileprivate func misspellings() throws -> [JSON?]? {
    daemon.wait(milliseconds: 1000)
    return try take("textDocument/publishDiagnostics").last.map {
      try Field($0)["diagnostics"].elements().map { $0["range"].value }
    }
  }

  fileprivate func menu(_ uri: JSON) throws -> [String] {
    try Field(request("caret/editMenu", ["uri": uri]))["items"].elements().map { try $0["title"].string() }
  }

  fileprivate static func stock(spelling: JSON) -> TestClient {
    TestClient(initialize: [
      "capabilities": ["workspace": ["applyEdit": true]], "initializationOptions": ["spelling": spelling],
    ])
  }
}

@Suite struct WordsWireTests {
  private let client = TestClient()

  @Test func spellingIsOffUntilAskedForAndReachesEveryClientInItsEncoding() throws {
    let uri = try client.open("🚲 a bycicle")
    #expect(try client.misspellings() == nil)
    try client.request("caret/setSpelling", ["uri": uri])
    #expect(try client.misspellings() == [span(0, 5, 12)])
    let guest = TestClient(client.daemon, encoding: .utf8)
    try guest.request("caret/open", ["uri": uri])
    #expect(try guest.misspellings() == [span(0, 7, 14)])
    guest.notify("textDocument/didClose", ["textDocument": ["uri": uri]])
    #expect(try guest.misspellings() == [])
    try client.request("caret/setSpelling", ["uri": uri, "enabled": false])
    #expect(try client.misspellings() == [])
  }

  @Test func theWordBeingTypedWaitsUntilTheCaretLeaves() throws {
    let uri = try client.open("so thzx‸")
    try client.request("caret/setSpelling", ["uri": uri])
    #expect(try client.misspellings() == [span(0, 3, 7)])
    try client.request("caret/command", ["uri": uri, "command": "insertText", "text": "q"])
    #expect(try client.misspellings() == [])
    try client.request("caret/command", ["uri": uri, "command": "moveToBeginningOfLine"])
    #expect(try client.misspellings() == [span(0, 3, 8)])
  }

  @Test func textBeingComposedIsNotChecked() throws {
    let uri = try client.open("wrng ‸")
    try client.request("caret/setSpelling", ["uri": uri])
    try client.request("caret/setMarkedText", ["uri": uri, "text": "ni hao ma zhongwen "])
    #expect(try client.misspellings() == [span(0, 0, 4)])
    try client.request("caret/commitMarkedText", ["uri": uri])
    #expect(try client.misspellings()?.last == span(0, 15, 23))
  }

  @Test func aStockClientGetsDiagnosticsCorrectionsAndIgnoring() throws {
    let stock = TestClient.stock(spelling: ["words": ["frobnitz"]])
    let uri = try stock.open("frobnitz\r\nwe recieve")
    #expect(try stock.misspellings() == [span(1, 3, 10)])
    let actions = try Field(
      stock.request("textDocument/codeAction", ["textDocument": ["uri": uri], "range": span(1, 4, 4)])
    ).elements()
    #expect(
      actions.first?["edit"].value == ["changes": ["untitled:a": [["range": span(1, 3, 10), "newText": "receive"]]]])
    try stock.request("workspace/executeCommand", try #require(actions.last?["command"].value))
    #expect(try stock.misspellings() == [])
    stock.change(uri, span(0, 0, 0), to: "x", version: 1)
    #expect(try stock.misspellings() == nil)
    stock.change(uri, span(1, 0, 0), to: " ", version: 2)
    #expect(try stock.misspellings() == [span(0, 0, 9)])
  }

  @Test func aMissingDictionaryNamesItsPackageAndBreaksNothing() throws {
    let uri = try client.open("a wrd")
    try client.request("caret/setSpelling", ["uri": uri])
    let error = try #require(client.failure("caret/setSpelling", ["uri": uri, "language": "tlh"]))
    #expect(error.data?["reason"] == "notInstalled" && error.message.contains("hunspell-tlh"))
    #expect(client.failure("caret/setSpelling", ["uri": uri, "language": "../hunspell/en_US"])?.code == -32602)
    #expect(try client.misspellings() == [span(0, 2, 5)])

    let stock = TestClient.stock(spelling: ["language": "tlh"])
    stock.notify("textDocument/didOpen", ["textDocument": ["uri": uri, "text": "kept"]])
    #expect(stock.take("window/showMessage").map { $0["message"]?.description.contains("hunspell-tlh") } == [true])
    #expect(try stock.text(uri) == "kept")
  }

  @Test func hoverDefinesInTheClientsFormat() throws {
    let plain = TestClient(initialize: ["capabilities": ["textDocument": ["hover": ["contentFormat": ["plaintext"]]]]])
    for (client, start) in [(client, "**goose** *(noun)*"), (plain, "goose (noun)")] {
      let uri = try client.open("geese  qzx")
      let hover = { try client.request("textDocument/hover", ["textDocument": ["uri": uri], "position": at(0, $0)]) }
      #expect(try hover(2)["contents"]?["value"]?.stringValue?.hasPrefix(start) == true)
      #expect(try [hover(6), hover(8)] == [.null, .null])
    }
  }

  @Test func aCorrectionFromTheMenuIsPublicAndUndoable() throws {
    let uri = try client.open("we rec‸ieve it")
    let guest = TestClient(client.daemon)
    try guest.request("caret/open", ["uri": uri])
    try client.request("caret/setSpelling", ["uri": uri])
    #expect(try client.menu(uri).starts(with: ["Paste", "Select", "Select All", "receive"]))
    try client.request("caret/performAction", ["uri": uri, "action": "replace", "text": "receive"])
    #expect(guest.take("caret/didChange").map { $0["source"] } == ["command"])
    #expect(try client.picture(uri) == "we receive‸ it")
    try client.request("caret/command", ["uri": uri, "command": "undo"])
    #expect(try client.picture(uri) == "we rec‸ieve it")
  }

  @Test func cutAndPasteActOnEverySelectionWithTheDocumentsLineEnds() throws {
    let uri = try client.open("⟦a⟧ b\r\n⟦c⟧ d")
    #expect(try client.request("caret/performAction", ["uri": uri, "action": "cut"])["text"] == "a\r\nc")
    try client.request("caret/performAction", ["uri": uri, "action": "paste", "text": "x\n"])
    #expect(try client.picture(uri) == "x\r\n‸ b\r\nx\r\n‸ d")
  }

  @Test func anActionThatIsRemovedOrDoesNotApplyIsRefused() throws {
    let uri = try client.open("")
    #expect(try client.menu(uri) == ["Paste"])
    try client.request(
      "caret/configureMenu", ["uri": uri, "remove": ["paste"], "add": [["action": "scan", "title": "Scan"]]])
    #expect(try client.menu(uri) == ["Scan"])
    for action in ["paste", "copy", "replace", "define", "nothing"] {
      let error = client.failure("caret/performAction", ["uri": uri, "action": .string(action), "text": "x"])
      #expect(error?.data?["reason"] == "unavailableAction")
    }
  }

  @Test(arguments: [("Yes. ‸", "Yes. N‸"), ("Yes. ‸ or ‸", "Yes. n‸ or n‸"), ("⟦yes⟧", "N‸")])
  func typingIsCapitalizedWhereEveryCaretCallsForIt(before: String, after: String) throws {
    let uri = try client.open(before)
    try client.request("caret/setAutocapitalization", ["uri": uri, "mode": "sentences"])
    try client.request("caret/command", ["uri": uri, "command": "insertText", "text": "n"])
    #expect(try client.picture(uri) == after)
  }
}
