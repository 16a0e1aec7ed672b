import CaretRPC
import CaretText
import Testing

@testable import CaretServer

@Suite struct DocumentTests {
  let client = TestClient()

  private func replace(_ uri: JSON, with texts: String...) throws {
    for text in texts { try client.request("caret/replace", ["uri": uri, "text": .string(text)]) }
  }

  @Test(arguments: PositionEncoding.allCases) func aReplacementSendsTextThenSelectionsThenReveal(
    encoding: PositionEncoding
  ) throws {
    let client = TestClient(encoding: encoding)
    let uri = try client.open("🚲 é=‸1")
    try client.request("caret/replace", ["uri": uri, "text": "top\n🚲 é = 1", "source": "fmt"])
    #expect(client.inbox.map { $0["method"] } == ["caret/didChange", "caret/didChangeSelections", "caret/revealRange"])
    let change = try #require(client.take("caret/didChange").first)
    #expect(change["source"] == "fmt" && change["revision"] == 1)
    #expect(try client.applying(change["edits"], to: Rope("🚲 é=1")).string == "top\n🚲 é = 1")
    #expect(try client.picture(uri) == "top\n🚲 é = ‸1")
  }

  @Test func whatDidNotChangeIsNotSent() throws {
    let uri = try client.open("one\ntw‸o")
    try replace(uri, with: "one\ntwo")
    #expect(client.inbox.isEmpty)
    try replace(uri, with: "only\ntwo\nsix")
    #expect(client.inbox.map { $0["method"] } == ["caret/didChange"])
  }

  @Test func eachRevealSupersedesTheLast() throws {
    let uri = try client.open("a‸b")
    try client.request("caret/configure", ["uri": uri, "padding": ["linesBelow": 3]])
    try replace(uri, with: "\nab")
    let reveal = try #require(client.take("caret/revealRange").first)
    #expect(
      reveal["id"] == 2 && reveal["supersedes"] == 1 && reveal["cause"] == "rebase" && reveal["range"] == span(1, 1, 1))
    #expect(reveal["padding"] == ["linesAbove": 1, "linesBelow": 3, "points": 0])
  }

  @Test func positionsReturnWithTheirText() throws {
    let uri = try client.open("oak\ne‸lm\nf‸ir\nyew\n")
    try client.request("caret/setMarks", ["uri": uri, "marks": ["fold": span(1, 0, 3)]])
    try replace(uri, with: "oak\nyew\n", "ash\noak\nyew\n")
    #expect(try client.picture(uri) == "ash\noak\n‸yew\n")
    try replace(uri, with: "ash\noak\n  elm\n  fir\nyew\n")
    #expect(try client.picture(uri) == "ash\noak\n  e‸lm\n  f‸ir\nyew\n")
    #expect(try client.request("caret/view", ["uri": uri])["marks"] == ["fold": span(2, 2, 5)])
  }

  @Test func aSelectionSetSinceDoesNotReturn() throws {
    let uri = try client.open("oak\ne‸lm\nyew\n")
    try replace(uri, with: "oak\nyew\n")
    try client.select("oak\nye‸w\n", uri: uri)
    try replace(uri, with: "oak\nelm\nyew\n")
    #expect(try client.picture(uri) == "oak\nelm\nye‸w\n")
  }

  @Test func aMarkReturnsWhenTheEditorUndoesADeletion() throws {
    let uri = try client.open("oak elm yew")
    try client.request("caret/setMarks", ["uri": uri, "marks": ["m": span(0, 4, 7)]])
    client.change(uri, span(0, 3, 7), to: "", version: 1)
    client.change(uri, span(0, 3, 3), to: " elm", version: 2)
    #expect(try client.request("caret/view", ["uri": uri])["marks"] == ["m": span(0, 4, 7)])
  }

  @Test func aBadChangeStopsIncrementalOnesUntilAFullText() throws {
    let uri = try client.open("ab‸")
    client.change(uri, span(0, -1, 0), to: "x", version: 1)
    client.change(uri, span(0, 0, 0), to: "y", version: 2)
    #expect(client.take("caret/outOfSync") == [["uri": uri]])
    #expect(try client.text(uri) == "ab")
    client.notify(
      "textDocument/didChange", ["textDocument": ["uri": uri, "version": 3], "contentChanges": [["text": "x ab"]]])
    client.change(uri, span(0, 0, 0), to: "y", version: 4)
    #expect(try client.picture(uri) == "yx ab‸")
  }

  @Test func aDocumentLivesWhileAnyoneHasItOpen() throws {
    let other = TestClient(client.daemon)
    let uri = try client.open("kept", uri: "file:///no%20such/%5Ba%5D")
    #expect(try other.request("caret/open", ["uri": "file://localhost/no such/./%5ba]"])["text"] == "kept")
    client.notify("textDocument/didClose", ["textDocument": ["uri": uri]])
    #expect(try client.text(uri) == "kept")
    #expect(client.failure("caret/view", ["uri": uri])?.data == ["reason": "unknownDocument"])
    client.daemon.server.disconnect(other.connection)
    #expect(client.failure("caret/text", ["uri": uri])?.data == ["reason": "unknownDocument"])
  }

  @Test func aBaseRevisionMustHaveBeenGivenAndIsKeptOnceRead() throws {
    let (uri, tool) = (try client.open("a\nb\n"), TestClient(client.daemon))
    let stale: JSON = ["uri": uri, "text": "a\nb\nc\n", "baseRevision": 0]
    #expect(tool.failure("caret/replace", stale)?.data == ["reason": "unknownRevision"])
    #expect(try tool.text(uri) == "a\nb\n")
    // Two changes, each of more than the history keeps.
    let filler = String(repeating: "x", count: 19 << 20)
    client.change(uri, span(0, 1, 1), to: filler, version: 1)
    client.change(uri, span(0, 1, 1 + filler.count), to: "!", version: 2)
    #expect(client.failure("caret/replace", stale)?.data == ["reason": "unknownRevision"])
    try tool.request("caret/replace", stale)
    #expect(try client.text(uri) == "a!\nb\nc\n")
  }

  @Test func aConflictReachesTheCallerAndTheEditors() throws {
    let (uri, tool) = (try client.open("n=10\n"), TestClient(client.daemon))
    let answer = try tool.request("caret/replace", ["uri": uri, "text": "#\nn=7\n", "baseText": "n=1\n"])
    let conflicts: JSON = [["range": span(1, 2, 4), "base": "1", "incoming": "7"]]
    #expect(answer["conflicts"] == conflicts)
    #expect(client.take("caret/didConflict").map { $0["conflicts"] } == [conflicts])
  }

  @Test func openingWithATextNeverOverwrites() throws {
    let (uri, second, third) = (try client.open("a!\nb\n"), TestClient(client.daemon), TestClient(client.daemon))
    try second.request("caret/open", ["uri": uri, "text": "a\nb?\n", "baseText": "a\nb\n", "version": 5])
    let catchUp = try #require(second.take("caret/didChange").first)
    #expect(catchUp["version"] == 5)
    #expect(try second.applying(catchUp["edits"], to: Rope("a\nb?\n")).string == "a!\nb?\n")
    #expect(try third.request("caret/open", ["uri": uri, "text": "a!\nzzz\n"])["text"] == "a!\nb?\n")
    #expect(
      third.take("caret/didConflict").map { $0["conflicts"] } == [
        [["range": span(1, 0, 2), "base": "", "incoming": "zzz"]]
      ])
  }

  @Test func theStatelessRebaseAnswersEachSelectionInItsPlace() throws {
    let caret = { (character: Int) -> JSON in ["anchor": at(0, character), "active": at(0, character)] }
    let answer = try client.request(
      "caret/rebase", ["oldText": "a gone b", "newText": "a b", "selections": [caret(8), caret(3), caret(4)]])
    #expect(
      answer == ["selections": [caret(3), caret(2), caret(2)], "edits": [["range": span(0, 2, 7), "newText": ""]]])
  }

  @Test func viewsAndMarksHaveLimits() throws {
    let uri = try client.open("a")
    for number in 0..<1000 { try client.request("caret/view", ["uri": uri, "view": "\(number)"]) }
    #expect(client.failure("caret/view", ["uri": uri])?.data == ["reason": "tooLarge"])
    try client.request("caret/closeView", ["uri": uri, "view": "0"])
    let marks = JSON.object((0...10_000).map { ("\($0)", span(0, 0, 0)) })
    #expect(client.failure("caret/setMarks", ["uri": uri, "marks": marks])?.data == ["reason": "tooLarge"])
    #expect(try client.request("caret/view", ["uri": uri])["marks"] == [:])
  }
}
