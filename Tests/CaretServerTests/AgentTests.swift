import CaretRPC
import CaretWorkspace
import Testing

@Suite struct AgentTests {
  private let site: Site
  private let agent: TestClient

  init() throws {
    site = try Site()
    agent = TestClient(site.daemon, initialize: ["initializationOptions": ["visitor": true]])
  }

  @Test func aRevealWaitsForAPauseAndFollowsItsText() throws {
    let file = try site.open("a", holding: (0..<100).map { "row \($0)\n" }.joined())
    let frame: JSON = ["x": 0, "y": 0, "width": 100, "height": 100]
    try file.call("setViewport", ["frame": frame, "lineHeight": 10, "scrollTop": 0])
    try file.type("!", after: "row 1")
    let params: JSON = ["uri": file.uri, "range": ["start": at(50, 0), "end": at(52, 0)]]
    #expect(try agent.request("caret/reveal", params) == ["shown": 0, "typing": 1])

    agent.send(Message.request(id: "r", method: "caret/reveal", params: params.adding(["wait": true])).json.encoded)
    try file.type("\nnew", after: "row 1!")
    site.daemon.wait(milliseconds: Ledger.typingPause - 1)
    #expect(file.client.take("caret/revealRange") == [])
    agent.waitForAnswer()
    let reveal = try #require(file.client.take("caret/revealRange").first)
    #expect(reveal["cause"] == "agent" && reveal["range"] == ["start": at(51, 0), "end": at(53, 0)])
    #expect(reveal["scrollTop"] == 450)
    #expect(try file.call("view")["selections"] == [["anchor": at(0, 0), "active": at(0, 0)]])
  }

  @Test func whatOnlyAVisitorHasOpenIsClosedToOthers() throws {
    try site.write("x".utf8, to: "a")
    let document: JSON = ["uri": site.uri("a")]
    try agent.request("caret/open", document)
    let tool = TestClient(site.daemon)
    #expect(tool.failure("caret/text", document)?.data == ["reason": "unknownDocument"])
    #expect(try tool.request("caret/editors") == ["files": []])
    let editor = try site.open("a")
    #expect(try tool.text(editor.uri) == "x")
  }

  @Test func aFileThatIsKeptOutOfTheJournalIsNotListed() throws {
    let file = try site.open("a", holding: "x", ["journal": false])
    #expect(try file.client.request("caret/editors") == ["files": []])
  }

  @Test func aMissingFileIsMadeOnlyOnRequest() throws {
    let file = try site.open("a", ["text": ""])
    let write = { (base: JSON, text: JSON, creates: JSON) in
      try agent.request("caret/write", ["uri": file.uri, "baseText": base, "text": text, "create": creates])["outcome"]
    }
    #expect(try write("", "x\n", false) == "noFile")
    #expect(try write("x\n", "", false) == "noFile")
    #expect(try write("", "y\n", true) == "written")
    #expect(try [site.text("a"), file.text] == ["y\n", "y\n"])
  }
}
