import CaretClient
import CaretRPC
import CaretText

/// One of a script's connections, and what it has seen.
package final class ScriptClient {
  struct ViewName: Hashable {
    var uri: String
    var view: String

    var params: JSON { ["uri": .string(uri), "view": .string(view)] }
  }

  package enum Event {
    /// Left out if the daemon refused it.
    case sent(Message)
    case received(Message)
  }

  /// Empty for the main connection.
  package let name: String
  /// The views that steps have used, oldest first.
  private(set) var views: [ViewName] = []
  /// The notifications that a step may still await.
  var unclaimed: [(method: String, params: JSON?)] = []
  private let daemon: DaemonClient
  private var events: [Event] = []
  private var encoding = PositionEncoding.utf16
  private var phase = Phase.new

  private enum Phase { case new, running, exited }

  package init(name: String, daemon: DaemonClient) {
    self.name = name
    self.daemon = daemon
  }

  /// What has happened since the last call.
  package func takeEvents() -> [Event] {
    defer { events = [] }
    return events
  }

  /// Sends a message, and waits until the daemon has dealt with it. A notification's result is null.
  func send(_ method: String, _ params: JSON, id: JSON?) throws -> Result<JSON, RPCError> {
    if method != "initialize" { try shakeHands() }
    let start = events.count
    let outcome = try id.map { try request(method, params, id: $0) } ?? notify(method, params)
    guard case .success(let result) = outcome else { return outcome }
    let message = id.map { Message.request(id: $0, method: method, params: params) }
    events.insert(.sent(message ?? .notification(method: method, params: params)), at: start)
    if method == "initialize" {
      phase = .running
      encoding = try Field(result)["capabilities"]["positionEncoding"].choice()
    } else if let uri = params["uri"]?.stringValue, result["selections"] != nil {
      let name = ViewName(uri: uri, view: params["view"]?.stringValue ?? "main")
      if !views.contains(name) { views.append(name) }
    } else if method == "caret/closeView" {
      views.removeAll {
        $0 == ViewName(uri: params["uri"]?.stringValue ?? "", view: params["view"]?.stringValue ?? "main")
      }
    } else if method == "textDocument/didClose" {
      views.removeAll { $0.uri == params["textDocument"]?["uri"]?.stringValue }
    }
    return outcome
  }

  /// Opens the document if need be, and gives it the picture's text and selections.
  func establish(_ picture: SelectionPicture, in name: ViewName, id: JSON) throws {
    let text: JSON = ["uri": .string(name.uri), "text": .text(picture.text.bytes[...])]
    do {
      // Only a connection that has the document open can look at a view of it.
      try ask("caret/view", name.params)
    } catch let error as RPCError where error.reason == "unknownDocument" {
      try ask("caret/open", (try? ask("caret/text", name.params)) == nil ? text : ["uri": .string(name.uri)])
    }
    try ask("caret/replace", text)
    func position(_ offset: Int) -> JSON {
      let position = picture.text.position(at: offset, encoding)
      return ["line": .int(position.line), "character": .int(position.character)]
    }
    let drawn = picture.selections.isEmpty ? [Selection(caret: 0)] : picture.selections
    let selections: [JSON] = drawn.map { ["anchor": position($0.anchor), "active": position($0.active)] }
    _ = try send("caret/setSelections", name.params.adding(["selections": .array(selections)]), id: id).get()
  }

  func snapshot(of name: ViewName) throws -> ViewSnapshot {
    // The file's watcher may change the text between the two answers.
    while true {
      let (text, view) = (try ask("caret/text", ["uri": .string(name.uri)]), try ask("caret/view", name.params))
      guard text["revision"] == view["revision"] else { continue }
      let rope = Rope(try Field(text)["text"].text())
      return try ViewSnapshot(uri: name.uri, view: name.view, text: rope, json: view, encoding: encoding)
    }
  }

  /// Takes in all that the daemon has sent so far, by a request that changes nothing.
  func catchUp() throws {
    if phase == .running { _ = try daemon.exchange("caret/status", [:], heard: hear) }
  }

  /// False if nothing came by `deadline`.
  func receive(by deadline: ContinuousClock.Instant) throws -> Bool {
    try daemon.receive(by: deadline).map(hear) != nil
  }

  var hasExited: Bool { phase == .exited }

  private func shakeHands() throws {
    guard phase == .new else { return }
    try daemon.initialize(name: name.isEmpty ? "caretd run" : name)
    phase = .running
  }

  /// A request of the player's own, which the transcript leaves out.
  @discardableResult private func ask(_ method: String, _ params: JSON) throws -> JSON {
    try shakeHands()
    return try daemon.exchange(method, params, heard: hear).get()
  }

  private func request(_ method: String, _ params: JSON, id: JSON) throws -> Result<JSON, RPCError> {
    let outcome = try daemon.exchange(method, params, id: id, heard: hear)
    events.append(.received(.response(id: id, outcome)))
    return outcome
  }

  /// A notification has failed if the daemon logs an error in its wake.
  private func notify(_ method: String, _ params: JSON) throws -> Result<JSON, RPCError> {
    let start = unclaimed.count
    try daemon.send(.notification(method: method, params: params))
    if method == "exit" { phase = .exited }
    try catchUp()
    let logged = unclaimed[start...].first { $0.method == "window/logMessage" && $0.params?["type"] == 1 }
    return logged.map { .failure(.internalError($0.params?["message"]?.stringValue ?? "")) } ?? .success(.null)
  }

  private func hear(_ message: Message) throws {
    events.append(.received(message))
    switch message {
    case .notification(let method, let params): unclaimed.append((method, params))
    case .request(let id, let method, let params):
      // The daemon asks only that an edit be applied, and goes by the didChange that the script then sends.
      unclaimed.append((method, params))
      try daemon.send(.response(id: id, .success(["applied": true])))
    case .response: break
    }
  }
}
