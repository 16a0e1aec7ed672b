import CaretRPC
import Testing

@testable import CaretServer

/// What other messages meet while one is being worked on off the loop.
@Suite struct LongWorkTests {
  private let daemon = TestDaemon()
  private let worker: TestClient
  private let typist: TestClient
  private let uri: JSON

  init() throws {
    worker = TestClient(daemon)
    typist = TestClient(daemon)
    uri = try worker.open("one‸ two\n")
    try typist.open("one two‸\n")
    try typist.open("other‸", uri: "untitled:b")
    daemon.postponeAllWork()
    // Reading and writing a message stays short.
    daemon.server.scheduler.leastOffLoop = 2000
  }

  private func ask(_ client: TestClient, id: JSON, _ method: String, _ params: JSON) {
    client.send(Message.request(id: id, method: method, params: params.adding(["uri": uri])).json.encoded)
  }

  private func typeDashes(id: JSON = "long") {
    ask(worker, id: id, "caret/command", ["command": "insertText", "text": "-", "count": 5])
  }

  private func answer(_ id: JSON, to client: TestClient) -> JSON? { client.inbox.first { $0["id"] == id } }

  private func finish() { for _ in 0..<10 { daemon.finishJobs() } }

  @Test func anotherDocumentIsServedMeanwhile() throws {
    typeDashes()
    #expect(try typist.text("untitled:b") == "other")
    #expect(answer("long", to: worker) == nil)
    finish()
    #expect(try worker.picture(uri) == "one-----‸ two\n")
  }

  @Test func aKeyInTheSameDocumentWaitsAndLandsInItsPlace() throws {
    typeDashes()
    typist.change(uri, span(0, 7, 7), to: "!", version: 1, applied: 0)
    #expect(typist.connection.isBusy)
    finish()
    #expect(try typist.picture(uri) == "one----- two!‸\n")
  }

  @Test func whatIsTypedWhileAReplacementIsPreparedStays() throws {
    let tail = String(repeating: "tail\n", count: 250)
    daemon.server.scheduler.leastOffLoop = .max
    try worker.request("caret/replace", ["uri": uri, "text": .string("one two\n" + tail)])
    daemon.server.scheduler.leastOffLoop = 2500
    ask(worker, id: "long", "caret/replace", ["text": .string("ONE two\n" + tail)])
    #expect(worker.connection.isBusy)
    try typist.request("caret/command", ["uri": uri, "command": "insertText", "text": "!"])
    finish()
    #expect(try typist.picture(uri) == "ONE two!‸\n" + tail)
  }

  @Test(arguments: ["caret/command", "caret/floatingCursor"])
  func aLongWayThroughWrappedRowsHoldsUpNobody(method: String) throws {
    let text = String(repeating: "word ", count: 2_000)
    daemon.server.scheduler.leastOffLoop = .max
    try worker.request("caret/replace", ["uri": uri, "text": .string(text)])
    try worker.request("caret/configure", ["uri": uri, "wrapColumn": 50])
    try worker.select("‸" + text, uri: uri)
    try worker.request("caret/floatingCursor", ["uri": uri, "phase": "begin", "point": ["x": 0, "y": 0]])
    daemon.server.scheduler.leastOffLoop = 8000
    let pages: JSON = ["command": "pageDown", "count": 2]
    ask(
      worker, id: "long", method, method == "caret/command" ? pages : ["phase": "update", "point": ["x": 0, "y": 48]])
    #expect(try typist.text("untitled:b") == "other")
    #expect(answer("long", to: worker) == nil)
    finish()
    #expect(try Field(answer("long", to: worker))["result"]["selections"].elements()[0]["active"].value == at(0, 2400))
  }

  @Test func workThatAClosingOvertakesIsDoneAgain() throws {
    typeDashes()
    daemon.server.disconnect(typist.connection)
    daemon.finishJobs()
    #expect(answer("long", to: worker) == nil)
    finish()
    #expect(try worker.picture(uri) == "one-----‸ two\n")
    #expect(daemon.server.workspace.documents.values.map(\.buffers.count) == [1])
  }

  @Test func aCancelledRequestChangesNothingAndHoldsUpNobody() throws {
    typeDashes()
    ask(worker, id: "next", "caret/text", [:])
    ask(typist, id: "key", "caret/command", ["command": "insertText", "text": "!"])
    worker.notify("$/cancelRequest", ["id": "long"])
    #expect(answer("long", to: worker)?["error"]?["code"] == -32800)
    #expect(answer("next", to: worker)?["result"]?["text"] == "one two!\n")
    finish()
    #expect(try worker.picture(uri) == "one‸ two!\n")
    #expect(worker.inbox.count { $0["id"] == "long" } == 1)
  }

  @Test func aRequestCanBeCancelledBeforeItsTurn() throws {
    typeDashes(id: 1)
    typeDashes(id: 2)
    worker.notify("$/cancelRequest", ["id": 2])
    worker.notify("$/cancelRequest", ["id": 3])
    finish()
    #expect(answer(1, to: worker)?["result"] != nil)
    #expect(answer(2, to: worker)?["error"]?["code"] == -32800)
    worker.inbox = []
    #expect(try worker.picture(uri) == "one-----‸ two\n")
  }

  @Test func theEndOfInputWaitsForAllThatCameBefore() throws {
    typeDashes(id: 1)
    typeDashes(id: 2)
    worker.connection.received(isLast: true)
    finish()
    #expect(worker.connection.phase == .ended)
    #expect(try typist.text(uri) == "one---------- two\n")
  }
}
