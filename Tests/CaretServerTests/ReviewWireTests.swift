import CaretRPC
import Testing

@testable import CaretServer

@Suite struct ReviewWireTests {
  let editor = TestClient(initialize: ["initializationOptions": ["hunks": true]])
  let agent: TestClient
  let uri: JSON

  init() throws {
    agent = TestClient(editor.daemon)
    uri = try editor.open("a = 1\n-\nb = 2\n")
    try agent.request("caret/replace", ["uri": uri, "text": "a = 10\n-\n", "source": "agent"])
  }

  /// A field of each hunk, in each list that has come.
  private func told(_ key: String, to client: TestClient? = nil) throws -> [[JSON?]] {
    try (client ?? editor).take("caret/didChangeHunks").map { try Field($0)["hunks"].elements().map { $0[key].value } }
  }

  @Test func aListFollowsTheEditsAndComesAgainAtRest() throws {
    #expect(editor.inbox.map { $0["method"] } == ["caret/didChange", "caret/didChangeHunks"])
    #expect(try told("isNew") == [[true, true]])
    editor.change(uri, span(0, 0, 0), to: "\n", version: 1)
    #expect(try told("range") == [])
    editor.daemon.wait(milliseconds: HunkNotices.restTime)
    #expect(try told("range") == [[["start": at(1, 0), "end": at(2, 0)], span(3, 0, 0)]])
    #expect(try agent.request("caret/resolveAllHunks", ["uri": uri, "use": "current"])["resolved"] == 2)
    #expect(try told("id") == [[]])
  }

  @Test func onlyAJoinerThatAsksIsTold() throws {
    let asking = TestClient(editor.daemon, initialize: ["initializationOptions": ["hunks": true]])
    for client in [asking, agent] { try client.request("caret/open", ["uri": uri]) }
    #expect(try told("id", to: asking) == [[1, 2]] && told("id", to: agent) == [])
  }

  @Test func theListAcrossFilesHasPreviews() throws {
    let listed = try Field(agent.request("caret/allHunks"))["documents"].elements()
    #expect(try listed.flatMap { try $0["hunks"].elements().map { $0["preview"].value } } == ["a = 10", "b = 2"])
    #expect(try agent.request("caret/allHunks", ["kinds": ["conflict"]]) == ["documents": []])
  }

  @Test func anUnknownHunkChangesNothing() throws {
    let error = editor.failure("caret/resolveHunk", ["uri": uri, "id": 9, "use": "other"])
    #expect(try error?.data == ["reason": "unknownHunk"] && editor.text(uri) == "a = 10\n-\n")
  }

  @Test func theStatusCountsConflicts() throws {
    try agent.request("caret/replace", ["uri": uri, "text": "a = 7\n-\n", "baseText": "a = 1\n-\n"])
    #expect(try Field(agent.request("caret/status"))["documents"].elements().map { $0["conflicts"].value } == [1])
  }
}
