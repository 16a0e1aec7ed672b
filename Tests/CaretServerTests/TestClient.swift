import CaretRPC
import CaretSystem
import CaretText
import Glibc
import TestSupport
import Testing

@testable import CaretServer

/// A server in this process, with no threads and a clock that the test winds.
final class TestDaemon {
  private final class Clock {
    var now = 0
  }

  let server: Server
  private let clock = Clock()

  init(sizeLimit: Int = 1 << 30) {
    server = Server(scheduler: Scheduler { [clock] in clock.now }, trace: nil, sizeLimit: sizeLimit)
  }

  /// From now on all work counts as long, and waits for `finishJobs`.
  func postponeAllWork() {
    server.scheduler.isShared = true
    server.scheduler.leastOffLoop = 1
    server.scheduler.postponesJobs = true
  }

  /// Ends the jobs that are under way, and takes the messages that waited for them.
  func finishJobs() {
    server.scheduler.finishJobs()
    for connection in server.connections.values.sorted(by: { $0.id < $1.id }) {
      while connection.hasWork { server.process(connection) }
    }
  }

  /// Reads what inotify has seen, and fires the timers that fall due in that time.
  func wait(milliseconds: Int) {
    let end = clock.now + milliseconds
    server.watcher.readEvents()
    while let timeout = server.scheduler.timeout, clock.now + timeout <= end {
      clock.now += timeout
      server.scheduler.fireDueTimers()
    }
    clock.now = end
  }
}

/// One connection to a `TestDaemon`, through real bytes.
final class TestClient {
  let daemon: TestDaemon
  let connection: Connection
  let encoding: PositionEncoding
  private var mail: [JSON] = []
  private var reader = FrameReader()
  private var requestCount = 0

  /// `initialize` holds that request's params; nil sends none.
  init(_ daemon: TestDaemon = TestDaemon(), initialize: JSON? = [:]) {
    (self.daemon, connection) = (daemon, daemon.server.connect())
    if let initialize {
      connection.receive(Message.request(id: 0, method: "initialize", params: initialize).json.encoded, in: daemon)
      connection.outbox = Outbox()
    }
    encoding = connection.encoding
  }

  convenience init(_ daemon: TestDaemon = TestDaemon(), encoding: PositionEncoding) {
    self.init(daemon, initialize: ["capabilities": ["general": ["positionEncodings": [.string(encoding.rawValue)]]]])
  }

  /// All that has come and was not taken, in order.
  var inbox: [JSON] {
    get {
      connection.outbox.flush { bytes in
        var taken = 0
        reader.fill { room in
          taken = min(room.count, bytes.count)
          room.copyBytes(from: bytes.prefix(taken))
          return taken
        }
        while let frame = reader.next() { mail.append((try? JSON(parsing: frame.get())) ?? "unreadable") }
        return taken
      }
      return mail
    }
    set {
      _ = inbox
      mail = newValue
    }
  }

  func send(_ bytes: [UInt8]) { connection.receive(bytes, in: daemon) }

  func notify(_ method: String, _ params: JSON) {
    send(Message.notification(method: method, params: params).json.encoded)
  }

  @discardableResult func request(_ method: String, _ params: JSON = [:]) throws -> JSON {
    requestCount += 1
    send(Message.request(id: .int(requestCount), method: method, params: params).json.encoded)
    waitForAnswer()
    let answer = try #require(inbox.lastIndex { $0["method"] == nil })
    guard case .response(.int(requestCount), let result) = try Message(mail.remove(at: answer)) else {
      throw RPCError.internalError("an answer to another request")
    }
    return try result.get()
  }

  /// Winds the clock while the daemon waits for a writer. A process that another test is starting counts as one, for
  /// as long as it holds this one's descriptors, so some real time passes too.
  func waitForAnswer() {
    while connection.isBusy {
      usleep(1000)
      daemon.wait(milliseconds: 10)
      while connection.hasWork { daemon.server.process(connection) }
    }
  }

  /// The error that a request gives; nil if it succeeds.
  func failure(_ method: String, _ params: JSON = [:]) -> RPCError? {
    do { try request(method, params) } catch { return error as? RPCError }
    return nil
  }

  /// Removes the messages of one method from the inbox, and gives their params.
  func take(_ method: String) -> [JSON] {
    let all = inbox
    mail = all.filter { $0["method"]?.stringValue != method }
    return all.filter { $0["method"]?.stringValue == method }.compactMap { $0["params"] }
  }

  /// Opens a document with the picture's text and selections, and empties the inbox.
  @discardableResult func open(_ drawing: String, uri: JSON = "untitled:a") throws -> JSON {
    notify(
      "textDocument/didOpen", ["textDocument": ["uri": uri, "version": 0, "text": .string(Picture(drawing).text)]])
    try select(drawing, uri: uri)
    return uri
  }

  /// Sets the picture's selections, if it has any, and empties the inbox.
  func select(_ drawing: String, uri: JSON, view: JSON = "main") throws {
    let picture = Picture(drawing)
    if !picture.selections.isEmpty {
      try request(
        "caret/setSelections",
        ["uri": uri, "view": view, "selections": .selections(picture.selections, in: picture.rope, encoding)])
    }
    inbox = []
  }

  func text(_ uri: JSON) throws -> String { try #require(request("caret/text", ["uri": uri])["text"]?.stringValue) }

  func picture(_ uri: JSON, view: JSON = "main") throws -> String {
    let text = Rope(try text(uri))
    let selections = try Field(request("caret/view", ["uri": uri, "view": view]))["selections"].selections()
    return Picture(text, selections.map { text.selection($0, encoding) }).drawing
  }

  /// Sends one incremental change.
  func change(_ uri: JSON, _ range: JSON, to text: String, version: Int, applied: Int? = nil) {
    notify(
      "textDocument/didChange",
      [
        "textDocument": ["uri": uri, "version": .int(version)],
        "contentChanges": [["range": range, "text": .string(text)]],
        "applied": applied.map(JSON.int) ?? .null,
      ])
  }

  /// `text` after LSP edits.
  func applying(_ edits: JSON?, to text: Rope) throws -> Rope {
    let list = try Field(edits).elements().map {
      Edit(text.selection(try $0["range"].range(), encoding).range, text: try $0["newText"].text())
    }
    return text.applying(EditList(list))
  }
}

/// A position on the wire.
func at(_ line: Int, _ character: Int) -> JSON { ["line": .int(line), "character": .int(character)] }

/// A range on the wire, within one line.
func span(_ line: Int, _ start: Int, _ end: Int) -> JSON { ["start": at(line, start), "end": at(line, end)] }

extension Connection {
  fileprivate func receive(_ body: [UInt8], in daemon: TestDaemon) {
    var rest = (Framing.headers.wrapping(length: body.count).head + body)[...]
    while !rest.isEmpty {
      reader.feed(from: &rest)
      received()
      while hasWork { daemon.server.process(self) }
    }
  }
}
