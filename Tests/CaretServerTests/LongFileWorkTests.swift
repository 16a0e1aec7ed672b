import CaretRPC
import Testing

@testable import CaretServer

/// Whatever else happens between the steps of a long opening, merge or save, nothing is lost or doubled.
@Suite struct LongFileWorkTests {
  private static let tail = (0..<6000).map { "line \($0)\n" }.joined()

  private let site: Site
  private let editor: OpenFile

  init() throws {
    site = try Site()
    editor = try site.open("f", holding: "one\ntwo\nsix\n" + Self.tail)
    site.daemon.postponeAllWork()
    site.daemon.server.scheduler.leastOffLoop = 8000
  }

  private func ask(_ client: TestClient, _ method: String, _ params: JSON = [:]) {
    client.send(Message.request(id: "long", method: method, params: params.adding(["uri": editor.uri])).json.encoded)
  }

  private func advance(steps: Int) {
    for _ in 0..<steps {
      site.daemon.finishJobs()
      site.daemon.wait(milliseconds: 20)
    }
  }

  private func typeInFirstLine() { editor.client.change(editor.uri, span(0, 3, 3), to: "!", version: 1, applied: 0) }

  private func head() throws -> Substring {
    advance(steps: 30)
    let text = try #require(site.daemon.server.workspace.documents.values.first).text.string
    #expect(text.hasSuffix(Self.tail))
    return text.dropLast(Self.tail.count)
  }

  @Test(arguments: 0..<7) func typingDuringAJoining(step: Int) throws {
    let joiner = TestClient(site.daemon)
    let own = "one\ntwo\nsix?\n" + Self.tail
    ask(joiner, "caret/open", ["text": .string(own)])
    advance(steps: step)
    typeInFirstLine()
    #expect(try head() == "one!\ntwo\nsix?\n")
    let seen = try joiner.take("caret/didChange").reduce(.init(own)) { try joiner.applying($1["edits"], to: $0) }
    #expect(seen.string == "one!\ntwo\nsix?\n" + Self.tail)
  }

  @Test(arguments: 0..<7) func theLastClientLeavesDuringAJoining(step: Int) throws {
    let joiner = TestClient(site.daemon)
    ask(joiner, "caret/open", ["text": .string("one\ntwo\nsix?\n" + Self.tail)])
    advance(steps: step)
    site.daemon.server.disconnect(editor.client.connection)
    #expect(try head() == "one\ntwo\nsix?\n")
    #expect(joiner.inbox.contains { $0["id"] == "long" && $0["result"] != nil })
  }

  @Test(arguments: 0..<6) func typingAndASaveDuringAChangeOnDisk(step: Int) throws {
    try site.write(("one\ntwo\nten\n" + Self.tail).utf8, to: "f")
    advance(steps: step)
    typeInFirstLine()
    ask(editor.client, "caret/save")
    #expect(try head() == "one!\ntwo\nten\n")
    #expect(try site.text("f") == "one!\ntwo\nten\n" + Self.tail)
  }

  @Test(arguments: 0..<6) func twoRequestsAndASecondWrite(step: Int) throws {
    let other = TestClient(site.daemon)
    try site.write(("one\nTWO\nsix\n" + Self.tail).utf8, to: "f")
    ask(editor.client, "caret/refresh")
    advance(steps: step)
    try site.write(("one\ntwo\nten\n" + Self.tail).utf8, to: "f")
    ask(other, "caret/refresh")
    #expect(try head() == "one\ntwo\nten\n")
    #expect(!editor.client.connection.isBusy && !other.connection.isBusy)
  }
}
