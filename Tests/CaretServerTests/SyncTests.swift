import CaretRPC
import CaretText
import TestSupport
import Testing

@testable import CaretServer

/// An editor that follows the three rules, whose messages are slow in both directions.
private final class SlowEditor {
  let client: TestClient
  let ending: LineEnding?
  var text: Rope
  private var version = 0
  private var applied = 0
  private var unsent: [JSON] = []

  init(_ daemon: TestDaemon, _ encoding: PositionEncoding, ending: LineEnding?, text: String) throws {
    (client, self.ending) = (TestClient(daemon, encoding: encoding), ending)
    self.text = Rope(ending?.applied(to: ArraySlice(text.utf8)) ?? ArraySlice(text.utf8))
    try client.request(
      "caret/open",
      ["uri": "x:a", "text": .string(self.text.string), "eol": ending.map { .string($0.rawValue) } ?? .null])
  }

  func type(_ string: String, over range: Range<Int>) {
    version += 1
    let change: JSON = ["range": .range(range, in: text, client.encoding), "text": .string(string)]
    unsent.append([
      "textDocument": ["uri": "x:a", "version": .int(version)], "contentChanges": [change], "applied": .int(applied),
    ])
    text = text.applying(EditList([Edit(range, string)]))
  }

  func deliver(_ count: Int = .max) {
    for params in unsent.prefix(count) { client.notify("textDocument/didChange", params) }
    unsent = Array(unsent.dropFirst(count))
  }

  func readMail(_ count: Int = .max) throws {
    let mail = client.inbox
    client.inbox = Array(mail.dropFirst(count))
    for message in mail.prefix(count) {
      #expect(message["method"] != "window/logMessage")
      guard message["method"] == "caret/didChange", message["params"]?["version"] == .int(version) else { continue }
      text = try client.applying(message["params"]?["edits"], to: text)
      applied += 1
    }
  }
}

@Suite struct SyncTests {
  @Test(arguments: 1...6) func editorsConvergeAndLoseNoKey(seed: Int) throws {
    var random = SeededRandom(seed: seed)
    let (daemon, start) = (
      TestDaemon(), random.text(pieces: 60, from: ["word", "é", "🚲", " ", " ", ".", "\n", "\r\n", "\r"])
    )
    let editors = try zip(PositionEncoding.allCases, [nil, LineEnding.lf, .crlf]).map {
      try SlowEditor(daemon, $0, ending: $1, text: start)
    }
    let tool = TestClient(daemon)
    var (read, alive) = (try tool.request("caret/text", ["uri": "x:a"]), Set<Unicode.Scalar>())
    for step in 0..<400 {
      let editor = random.pick(editors)
      let place = editor.text.graphemeBoundary(at: random.offset(in: editor.text), rounding: .left)
      switch random.below(10) {
      case 0...2:
        let key = try #require(Unicode.Scalar(0xAC00 + step))
        alive.insert(key)
        editor.type(String(key) + (random.below(4) == 0 ? editor.ending?.rawValue ?? "\r\n" : ""), over: place..<place)
      case 3:
        editor.text.scalar(at: place).map { _ = alive.remove($0) }
        editor.type("", over: place..<editor.text.graphemeBoundary(after: place))
      case 4...5: editor.deliver(random.below(4))
      case 6...8: try editor.readMail(random.below(8))
      default:
        let flat = try #require(read["text"]?.stringValue).replacing(". ", with: ".")
        let text = step % 2 == 0 ? flat : flat.replacing(".", with: ". ")
        try tool.request(
          "caret/replace", ["uri": "x:a", "text": .string(text), "baseRevision": read["revision"] ?? .null])
        read = try tool.request("caret/text", ["uri": "x:a"])
      }
    }
    for editor in editors { editor.deliver() }
    for editor in editors {
      try editor.readMail()
      #expect(editor.text == Rope(try editor.client.text("x:a")))
    }
    #expect(
      try tool.text("x:a").unicodeScalars.filter { (0xAC00..<0xD7A4).contains($0.value) }.sorted() == alive.sorted())
  }

  @Test func aStaleSelectionIsCarriedToThePresentText() throws {
    let client = TestClient()
    let uri = try client.open("use wren\nuse auk\nuse jay\n")
    try client.request("caret/replace", ["uri": uri, "text": "use auk\nuse jay\nuse wren\n"])
    try client.request(
      "caret/setSelections", ["uri": uri, "applied": 0, "selections": [["anchor": at(0, 6), "active": at(0, 6)]]])
    #expect(try client.picture(uri) == "use auk\nuse jay\nuse wr‸en\n")
    #expect(
      client.failure("caret/view", ["uri": uri, "applied": 2])?.message == "applied must be from 0 to 1 at this point")
  }

  @Test func keysThatRaceAMoveFollowTheirLine() throws {
    let editor = try SlowEditor(TestDaemon(), .utf8, ending: nil, text: "use wren\nuse auk\nuse jay\n")
    for text: JSON in ["use auk\nuse jay\nuse wren\n", "#\nuse auk\nuse jay\nuse wren\n"] {
      try TestClient(editor.client.daemon).request("caret/replace", ["uri": "x:a", "text": text])
    }
    editor.type("s", over: 8..<8)
    editor.type("W", over: 4..<5)
    editor.deliver()
    try editor.readMail()
    #expect(editor.text.string == "#\nuse auk\nuse jay\nuse Wrens\n")
    #expect(try editor.client.text("x:a") == editor.text.string)
  }

  @Test func whatAnEditorDroppedIsSentAgainWithItsSelections() throws {
    let client = TestClient()
    let uri = try client.open("ab‸")
    try client.request("caret/replace", ["uri": uri, "text": "top\nab"])
    client.inbox = []
    client.change(uri, span(0, 2, 2), to: "c", version: 1, applied: 0)
    let again = try #require(client.take("caret/didChange").first)
    #expect(again["version"] == 1 && again["edits"] == [["range": span(0, 0, 0), "newText": "top\n"]])
    #expect(
      client.take("caret/didChangeSelections").map { $0["selections"] } == [[["anchor": at(1, 3), "active": at(1, 3)]]])
  }

  @Test func conflictsComeAgainOnlyIfTheirChangeWasDropped() throws {
    let client = TestClient()
    let uri = try client.open("n=10")
    try client.request("caret/replace", ["uri": uri, "text": "#\nn=7", "baseText": "n=1"])
    client.inbox = []
    client.change(uri, span(0, 1, 1), to: "m", version: 1, applied: 0)
    let again = try #require(client.take("caret/didConflict").first)
    #expect(again["version"] == 1 && again["conflicts"] == [["range": span(1, 3, 5), "base": "1", "incoming": "7"]])
    client.change(uri, span(0, 0, 0), to: "k", version: 2, applied: 1)
    #expect(client.take("caret/didConflict").isEmpty)
  }

  @Test func aClientWithItsOwnLineEndsDoesNotSeeTheDocumentsChange() throws {
    let (client, other) = { (TestClient($0), TestClient($0)) }(TestDaemon())
    let uri = try other.open("a\nb\n")
    try client.request("caret/open", ["uri": uri, "eol": "\n"])
    try other.request("caret/replace", ["uri": uri, "text": "a\r\nb\r\n"])
    #expect(client.take("caret/didChange").isEmpty)
    client.change(uri, span(1, 1, 1), to: "\nc", version: 1, applied: 0)
    #expect(try other.text(uri) == "a\r\nb\r\nc\r\n")
  }
}
