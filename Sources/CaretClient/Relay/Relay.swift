import CaretRPC
import CaretText

/// Stands between an editor and whichever daemon runs, so that the editor need know nothing of daemons that come and go.
/// It does no I/O: it is handed messages, and fills two outboxes.
///
///     the daemon goes       requests fail with `disconnected`; each buffer is told `caret/outOfSync`, and fails to open
///     a daemon is back      each buffer is told again, and its opening gets the base that it stands on
package struct Relay {
  private enum Phase {
    case down
    /// A daemon has been sent the editor's `initialize`.
    case greeting
    case up
  }

  private static let greetingID: JSON = "caretd connect"

  package var toEditor = Outbox()
  package var toDaemon = Outbox()
  /// The editor's.
  package var framing = Framing.lines
  /// Set when the editor wants a try at once.
  package var wantsTry = false
  package private(set) var hasExited = false

  private let session: String
  private var phase = Phase.down
  /// The editor's `initialize`, and its id until that is answered.
  private var initialization: (params: JSON, id: JSON?)?
  /// What the editor sends before the first daemon has answered or failed.
  private var held: [[UInt8]]? = []
  /// By the bytes of their ids. `opens` is the buffer's key, for an opening.
  private var unanswered: [[UInt8]: (id: JSON, opens: [UInt8]?)] = [:]
  /// By the bytes of their URIs.
  private var buffers: [[UInt8]: RelayedBuffer] = [:]
  /// By the new URI: the buffers whose files were renamed, which the editor is about to open there.
  private var renames: [[UInt8]: (from: [UInt8], last: RelayedBuffer?)] = [:]
  /// Why there is no daemon, once the user has been told.
  private var outage: String?

  package init(session: String) { self.session = session }

  package var needsDaemon: Bool { phase == .down && initialization != nil && !hasExited }
  package var awaitsAnswer: Bool { phase == .greeting || !unanswered.isEmpty }
  package var isGreeting: Bool { phase == .greeting }

  package mutating func daemonConnected() {
    phase = .greeting
    send(.request(id: Self.greetingID, method: "initialize", params: initialization?.params))
  }

  package mutating func daemonLost(_ reason: String, at now: Int) {
    let wasUp = exchange(&phase, with: .down) == .up
    toDaemon = Outbox()
    if outage == nil { show("not merging changes for now: \(reason)", type: 2, reason: "disconnected") }
    outage = reason
    for request in exchange(&unanswered, with: [:]).values { refuse(request.id) }
    for key in buffers.keys {
      if let since = buffers[key]?.since { buffers[key]?.outlived = min(since, now)...now }
      buffers[key]?.since = nil
      buffers[key]?.isLive = false
    }
    if wasUp { askForOpenings() }
    release(at: now)
  }

  package mutating func take(fromEditor body: [UInt8], at now: Int) {
    guard held == nil || initialization == nil else { return held?.append(body) ?? () }
    let message: Message
    let json: JSON
    do { json = try JSON(parsing: body) } catch { return tell(.response(id: .null, .failure(error))) }
    do { message = try Message(json) } catch { return tell(.response(id: error.id, .failure(error.error))) }

    switch message {
    case .request(let id, "initialize", let params) where initialization == nil:
      var options = (params?["initializationOptions"] ?? [:]).setting("bases", to: true)
      if options["session"] == nil { options = options.setting("session", to: .string(session)) }
      initialization = ((params ?? [:]).setting("initializationOptions", to: options), id)
    case .request(let id, _, _) where initialization == nil: tell(.response(id: id, .failure(.notInitialized)))
    case .request(let id, "shutdown", _) where phase != .up: tell(.response(id: id, .success(.null)))
    case .request(let id, "caret/open", let params?) where params["modified"] != nil: open(params, id: id, at: now)
    case .request(let id, _, let params):
      guard admits(Field(params)) else { return refuse(id) }
      unanswered[id.encoded] = (id, nil)
      toDaemon.append(body, framing: .headers)
    case .notification("initialized", _): break
    case .notification(let method, let params):
      if admits(Field(params)) { toDaemon.append(body, framing: .headers) }
      if method == "textDocument/didClose" { Field(params).key.map { close($0) } }
      wantsTry = wantsTry || (method == "caret/reconnect" && phase == .down)
      hasExited = hasExited || method == "exit"
    case .response: if phase == .up { toDaemon.append(body, framing: .headers) }
    }
  }

  /// Throws if that daemon will not do.
  package mutating func take(fromDaemon body: [UInt8], at now: Int) throws {
    switch try Message(JSON(parsing: body)) {
    case .response(Self.greetingID, let result) where phase == .greeting:
      return try greeted(with: result.get(), at: now)
    case .response(let id, let result):
      if let key = unanswered.removeValue(forKey: id.encoded)?.opens, case .success = result {
        buffers[key]?.outlived = nil
      }
    case .notification("caret/didChangeBase", let params):
      guard let key = Field(params).key else { return }
      try buffers[key]?.changeBase(Field(params))
      return
    case .notification("caret/didRenameFile", let params):
      if let key = Field(params).key { renames[Array(try Field(params)["newUri"].text())] = (key, nil) }
    default: break
    }
    toEditor.append(body, framing: framing)
  }

  private mutating func greeted(with result: JSON, at now: Int) throws {
    if let version = result["serverInfo"]?["version"]?.stringValue, isOlderThanThis(version) {
      throw Failure(DaemonClient.complaint(ofOlder: version))
    }
    phase = .up
    send(.notification(method: "initialized", params: [:]))
    if let id = initialization?.id { tell(.response(id: id, .success(result))) }
    initialization?.id = nil
    if exchange(&outage, with: nil) != nil { show("merging changes again", type: 3, reason: "reconnected") }
    askForOpenings()
    release(at: now)
  }

  private mutating func open(_ given: JSON, id: JSON, at now: Int) {
    let field = Field(given)
    guard let key = field.key, let text = try? field["text"].text(), let isModified = try? field["modified"].bool()
    else {
      return tell(
        .response(id: id, .failure(.invalidParams("caret/open needs a uri, a text, and true or false as modified"))))
    }
    let renamed = renames.removeValue(forKey: key).flatMap { $0.last ?? buffers[$0.from] }?.renamed
    var buffer = (buffers[key]?.isLive == true ? nil : renamed) ?? buffers[key] ?? RelayedBuffer()
    if let applied = try? field["applied"].integer() { buffer.note(applied: applied) }
    buffer.open(
      text: Rope(text), version: (try? field["version"].integer(in: Int.min...Int.max)) ?? 0, isModified: isModified)
    defer { buffers[key] = buffer }
    guard phase == .up else { return refuse(id) }
    var params = given
    if isModified, !buffer.isLive, let base = buffer.base {
      params = params.setting("baseText", to: .text(base.bytes[...]))
    }
    if let times = buffer.outlived {
      params = params.setting("resumes", to: ["from": .int(times.lowerBound), "to": .int(times.upperBound)])
    }
    (buffer.isLive, buffer.since) = (true, buffer.since ?? now)
    unanswered[id.encoded] = (id, key)
    send(.request(id: id, method: "caret/open", params: params))
  }

  private mutating func close(_ key: [UInt8]) {
    let last = buffers.removeValue(forKey: key)
    for (new, rename) in renames where rename.from == key { renames[new]?.last = last }
  }

  /// Notes how far the editor is, and says whether the message can go on.
  private mutating func admits(_ params: Field) -> Bool {
    guard let key = params.key else { return phase == .up }
    if let applied = try? params["applied"].integer() { buffers[key]?.note(applied: applied) }
    return phase == .up && buffers[key]?.isLive != false
  }

  private mutating func release(at now: Int) {
    for body in exchange(&held, with: nil) ?? [] { take(fromEditor: body, at: now) }
  }

  private mutating func askForOpenings() {
    for key in buffers.keys { tell(.notification(method: "caret/outOfSync", params: ["uri": .text(key[...])])) }
  }

  private mutating func refuse(_ id: JSON) {
    tell(.response(id: id, .failure(.requestFailed(outage ?? "the daemon is new", reason: "disconnected"))))
  }

  private mutating func show(_ message: String, type: JSON, reason: JSON) {
    tell(
      .notification(
        method: "window/showMessage", params: ["type": type, "message": .string(message), "reason": reason]))
  }

  private mutating func tell(_ message: Message) { toEditor.append(message.json.encoded, framing: framing) }

  private mutating func send(_ message: Message) { toDaemon.append(message.json.encoded, framing: .headers) }
}

extension Field {
  /// The bytes of the URI that these params are about.
  fileprivate var key: [UInt8]? {
    (try? (self["textDocument"].isPresent ? self["textDocument"] : self)["uri"].text()).map(Array.init)
  }
}
