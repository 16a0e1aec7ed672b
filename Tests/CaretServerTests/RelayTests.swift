import CaretClient
import CaretRPC
import CaretText
import TestSupport
import Testing

/// An editor behind `caretd connect --reconnect`, whose daemon dies at any moment with any messages on their way.
@Suite struct RelayTests {
  private final class Scene {
    let site: Site
    var editor: LineEditor
    var relay = Relay(session: "s")
    var daemon: TestClient?
    var heard: [JSON] = []
    /// What the relay has sent, and the editor has yet to read.
    var unread: [JSON] = []

    init(_ text: String) throws {
      site = try Site()
      try site.write(text.utf8, to: "f")
      editor = LineEditor(uri: site.uri("f"), text: text)
      editor.outbox = [.request(id: "hello", method: "initialize", params: ExtensionTests.initialization)]
      editor.open()
    }

    func editorSends() {
      for message in exchange(&editor.outbox, with: []) { relay.take(fromEditor: message.json.encoded, at: 0) }
    }

    func daemonWorks() throws {
      if relay.needsDaemon {
        daemon = TestClient(initialize: nil)
        relay.daemonConnected()
      }
      for message in try relay.toDaemon.take() {
        daemon?.send(message.encoded)
        daemon?.waitForAnswer()
      }
      daemon?.daemon.wait(milliseconds: 100)
      for message in daemon.map({ exchange(&$0.inbox, with: []) }) ?? [] {
        try relay.take(fromDaemon: message.encoded, at: 0)
      }
    }

    func editorReads(atMost count: Int = .max) throws {
      unread += try relay.toEditor.take()
      for message in unread.prefix(count) { try editor.hear(message) }
      heard += unread.prefix(count)
      unread = Array(unread.dropFirst(count))
    }

    func daemonDies() {
      daemon = nil
      relay.daemonLost("it has gone", at: 0)
    }

    func rest() throws {
      try site.untilNobodyWrites("f")
      for _ in 0..<8 {
        editorSends()
        try daemonWorks()
        try editorReads()
      }
    }
  }

  @Test(arguments: 0..<40)
  func noKeyAndNoWriteIsLostOrDoubled(seed: Int) throws {
    var random = SeededRandom(seed: seed)
    let scene = try Scene("typed:\n\nmiddle\n\nwritten: 0\n")
    var (typed, written) = ("typed:", 0)
    scene.editorSends()
    for step in 0..<60 {
      switch Int.random(in: 0..<12, using: &random) {
      case 0, 1:
        typed += " k\(step)"
        scene.editor.replace(0..<1, with: [typed])
      case 2, 3:
        written += 1
        try scene.site.write("typed:\n\nmiddle\n\nwritten: \(written)\n".utf8, to: "f")
      case 4: if scene.daemon != nil { scene.daemonDies() }
      case 5, 6: scene.editorSends()
      case 7, 8, 9: try scene.daemonWorks()
      default: try scene.editorReads(atMost: Int.random(in: 1..<6, using: &random))
      }
    }
    try scene.rest()
    #expect(scene.editor.text == "\(typed)\n\nmiddle\n\nwritten: \(written)\n")
    #expect(!scene.heard.contains { $0["method"] == "caret/didConflict" || $0["method"] == "caret/didChangeBase" })
    #expect(scene.heard.count { $0["id"] == "hello" } == 1)
  }

  /// The editor reads only a few messages between two keys, and the daemon may die with half of the rewrite applied.
  @Test(arguments: [nil, 2, 3, 5] as [Int?], [0, 1500])
  func aSteadyTypistGetsALongRewrite(death: Int?, line: Int) throws {
    let lines = (0..<3000).map { $0 == line ? "typed:" : $0 % 3 == 0 ? "def f\($0)():" : "  call(\($0))" }
    let text = lines.joined(separator: "\n") + "\n"
    let scene = try Scene(text)
    try scene.rest()
    try scene.site.write(text.replacing("  ", with: "\t").utf8, to: "f")
    try scene.site.untilNobodyWrites("f")
    try scene.daemonWorks()
    var typed = "typed:"
    for key in 1...20 {
      typed += "k"
      scene.editor.replace(line..<line + 1, with: [typed])
      scene.editorSends()
      try scene.daemonWorks()
      // It gets to the newest version's first change, and no further.
      let stale = scene.unread.count
      scene.unread += try scene.relay.toEditor.take()
      let first = scene.unread[stale...].firstIndex {
        $0["params"]?["version"] == .int(scene.editor.version) && $0["method"] == "caret/didChange"
      }
      try scene.editorReads(atMost: first.map { $0 + 1 } ?? .max)
      let untouched = scene.editor.lines.count { $0.starts(with: "  ".utf8) }
      if key == 1 { #expect(untouched > 1000 && untouched < 2000) }
      if key == death {
        scene.daemonDies()
        try scene.rest()
      }
    }
    #expect(scene.editor.text == text.replacing("  ", with: "\t").replacing("typed:", with: typed))
    #expect(!scene.heard.contains { $0["method"] == "caret/didConflict" })
  }

  @Test func anOlderDaemonGetsNothingButTheHandshake() throws {
    let scene = try Scene("one\n")
    scene.editorSends()
    for _ in 0..<2 {
      scene.relay.daemonConnected()
      let sent = try scene.relay.toDaemon.take()
      #expect(sent.map { $0["method"] } == ["initialize"])
      let answer = Message.response(id: sent[0]["id"] ?? .null, .success(["serverInfo": ["version": "0.2.0"]]))
      let failure = #expect(throws: Failure.self) { try scene.relay.take(fromDaemon: answer.json.encoded, at: 0) }
      scene.relay.daemonLost(failure?.message ?? "", at: 0)
    }
    try scene.editorReads()
    #expect(scene.heard.compactMap { $0["params"]?["message"]?.stringValue?.hasSuffix("run `caretd stop`") } == [true])
    try scene.rest()
    #expect(scene.editor.isOpen)
  }
}

extension Outbox {
  fileprivate mutating func take() throws -> [JSON] {
    var (reader, bytes) = (FrameReader(), [UInt8]())
    flush {
      bytes += $0
      return $0.count
    }
    var (rest, messages) = (bytes[...], [JSON]())
    while !rest.isEmpty {
      reader.feed(from: &rest)
      while let frame = reader.next() { messages.append(try JSON(parsing: frame.get())) }
    }
    return messages
  }
}
