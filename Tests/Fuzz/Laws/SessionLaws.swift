import CaretRPC
import CaretServer
import CaretSystem
import CaretText
import CaretWorkspace
import TestSupport

/// Three clients call any method on two documents, while a fourth only applies the edits that it is sent.
final class SessionLaws {
  /// A session ends after this many messages, or once a document is longer. Many short ones find more than a few long.
  private static let mostMessages = 16
  private static let longestText = 4 << 10

  private var now = 0
  private lazy var server = Server(scheduler: Scheduler { [unowned self] in now })
  private var mirrors: [String: Rope] = [:]
  /// All that the clients were sent.
  private var transcript: [UInt8] = []

  /// A daemon that does all its work on stand-ins says exactly what one does that works in place.
  static func compareWithStandIns(_ choices: Choices) throws {
    let transcripts = try [false, true].map { usesStandIns in
      let session = SessionLaws()
      session.server.scheduler.isShared = usesStandIns
      session.server.scheduler.leastOffLoop = 0
      var choices = choices
      try session.play(&choices)
      return session.transcript.split(separator: .lf).map { String(utf8: $0) }
    }
    let difference = zip(transcripts[0], transcripts[1]).first { $0 != $1 }
    try require(transcripts[0] == transcripts[1], "stand-ins change no message: \(difference ?? ("", ""))")
  }

  func play(_ choices: inout Choices) throws {
    let watcher = connect(["general": ["positionEncodings": ["utf-8"]]])
    let clients = [[:], ["general": ["positionEncodings": ["utf-32"]]], ["workspace": ["applyEdit": true]]].map(connect)
    defer { (clients + [watcher]).forEach(server.disconnect) }
    choices.longPassages = choices.pick([0, 0, 0, 1])
    // One list of corrections costs as much as many whole sessions.
    let methods = choices.below(32) == 31 ? MessageMaker.all : MessageMaker.withoutSpelling
    let cluster = choices.below(4) == 3 ? choices.longCluster() : ""
    for (uri, start) in [("untitled:a", cluster), ("untitled:b", "")] {
      let text = start + choices.text(most: 24)
      mirrors[uri] = Rope(text)
      for client in [watcher] + clients {
        let document: JSON = ["uri": .string(uri), "version": 0, "text": .string(text)]
        send(.notification(method: "textDocument/didOpen", params: ["textDocument": document]), from: client)
      }
    }
    if !cluster.isEmpty || choices.below(2) == 1 { wrap(for: clients[0], &choices) }
    for _ in 0..<Self.mostMessages {
      guard !choices.isExhausted && mirrors.values.allSatisfy({ $0.count < Self.longestText }) else { return }
      let message = methods.message(&choices)
      let revisions = server.workspace.documents.mapValues(\.revision)
      let caller = clients[choices.pick([0, 0, 0, 1, 2])]
      send(message, from: caller)
      for answer in try mail(of: caller) where answer["error"] != nil {
        try require(answer["error"]?["code"] != -32603, "no internal error: \(answer)")
        try require(
          server.workspace.documents.mapValues(\.revision) == revisions,
          "a failed request changes nothing: \(message.json)")
      }
      now += choices.pick([0, 0, 50, 1000])
      server.scheduler.fireDueTimers()
      for client in clients.dropLast() { _ = output(of: client) }
      try answerEdits(of: clients[2], &choices)
      try check(watcher, after: message)
    }
  }

  /// Soft wrap and a viewport, which most geometry needs before it does anything.
  private func wrap(for client: Connection, _ choices: inout Choices) {
    let rows: JSON = ["uri": "untitled:a", "wrapColumn": choices.pick([1, 2, 7, 40])]
    let viewport: JSON = [
      "uri": "untitled:a", "frame": ["x": 0, "y": 0, "width": 300, "height": 100],
      "lineHeight": choices.pick([1, 20, 100]), "scrollTop": 0,
    ]
    send(.request(id: 0, method: "caret/configure", params: rows), from: client)
    send(.request(id: 0, method: "caret/setViewport", params: viewport), from: client)
  }

  private func check(_ watcher: Connection, after message: Message) throws {
    for change in try mail(of: watcher) where change["method"] == "caret/didChange" {
      let params = Field(change)["params"]
      let uri = try params["uri"].string()
      let text = mirrors[uri] ?? Rope()
      let offset = { (field: Field) in text.offset(at: try field.position(), .utf8) }
      let edits = try params["edits"].elements().map {
        try Edit(offset($0["range"]["start"])..<offset($0["range"]["end"]), text: $0["newText"].text())
      }
      mirrors[uri] = text.applying(EditList(edits))
    }
    for document in server.workspace.documents.values {
      try require(
        document.views.allSatisfy { $0.selections.isValid(in: document.text) },
        "selections are valid after \(message.json)")
      let text = document.text
      try require(
        document.review.hunks.allSatisfy { text.bytes(in: $0.range(in: text))[...] != $0.other(in: text) },
        "the two texts of each hunk differ after \(message.json)")
    }
    for (uri, mirror) in mirrors {
      try require(
        mirror == server.workspace.document(at: Location(uri))?.text,
        "the edits give the document's text after \(message.json)")
    }
  }

  private func answerEdits(of client: Connection, _ choices: inout Choices) throws {
    for request in try mail(of: client) where request["method"] == "workspace/applyEdit" {
      send(.response(id: request["id"] ?? .null, .success(["applied": .bool(choices.below(2) == 0)])), from: client)
    }
  }

  private func connect(_ capabilities: JSON) -> Connection {
    let connection = server.connect()
    send(.request(id: 0, method: "initialize", params: ["capabilities": capabilities]), from: connection)
    return connection
  }

  private func send(_ message: Message, from connection: Connection) {
    var rest = (message.json.encoded + [.lf])[...]
    while !rest.isEmpty {
      connection.reader.feed(from: &rest)
      connection.received()
      server.process(connection)
    }
  }

  /// Parsing it also checks that it is JSON, and valid UTF-8.
  private func mail(of connection: Connection) throws -> [JSON] {
    try output(of: connection).split(separator: .lf).map { try JSON(parsing: Array($0)) }
  }

  private func output(of connection: Connection) -> [UInt8] {
    var bytes: [UInt8] = []
    connection.outbox.flush {
      bytes += $0
      return $0.count
    }
    transcript += bytes
    return bytes
  }
}
