import CaretRPC
import CaretSystem

/// From a connection's bytes to its handlers, strictly in order.
extension Server {
  /// The most messages in a batch.
  static let batchLimit = 1000
  /// After this many of one client's messages, the others get their turn.
  private static let messagesPerTurn = 32

  /// An editor sends these requests as it types, and waits for none of them.
  private static let reports = ["caret/setSelections", "caret/setMarks", "caret/setViewport"]

  /// Whether it is one of LSP's notifications, for which a server need have no use.
  private static func mayIgnore(_ name: String) -> Bool {
    name == "textDocument/willSave"
      || ["$/", "workspace/did", "notebookDocument/did", "window/workDoneProgress/"].contains(where: name.hasPrefix)
  }

  /// Handles some of what the connection has sent. `hasWork` says whether to call again.
  package func process(_ connection: Connection) {
    guard connection.hasWork else { return }
    let slice = scheduler.beginSlice()
    connection.isEager = true
    defer { connection.isEager = false }
    for _ in 0..<Self.messagesPerTurn where connection.isReady && connection.hasWork {
      switch connection.inbox.next() ?? connection.reader.next() {
      case .success(let body)?: parse(consume body, from: connection)
      case .failure(let error)?: connection.send(.response(id: .null, .failure(error)))
      case nil:
        connection.hasInput = false
        if connection.hasInputEnded { connection.phase = .ended }
      }
      if slice.isOver { break }
    }
    lookAhead(in: connection)
  }

  /// Reads on past a long request, and ends it if the client has cancelled it.
  private func lookAhead(in connection: Connection) {
    guard let (id, errand) = connection.cancellable else { return }
    while connection.looksAhead && connection.hasInput {
      if let frame = connection.reader.next() { connection.inbox.append(frame) } else { connection.hasInput = false }
    }
    if connection.inbox.cancels(id) { errand.cancel() }
  }

  private func parse(_ body: consuming [UInt8], from connection: Connection) {
    guard scheduler.isWorthAThread(cost: body.count) else {
      if body.count >= scheduler.leastOffLoop { sweeper.trimSoon() }
      return handle(Self.parse(body), from: connection) {}
    }
    // The other thread takes the only reference, so that the message is parsed in place.
    let parcel = Locked(body)
    connection.isBusy = true
    scheduler.background {
      Self.parse(parcel.withLock { exchange(&$0, with: []) })
    } then: { [self] parsed in
      connection.isBusy = false
      guard connection.phase != .ended else { return }
      handle(parsed, from: connection) { [self] in sweeper.release(parsed) }
      lookAhead(in: connection)
    }
  }

  private static func parse(_ body: consuming [UInt8]) -> Result<JSON, RPCError> {
    do { return .success(try JSON(parsing: body)) } catch { return .failure(error) }
  }

  private func handle(_ parsed: Result<JSON, RPCError>, from connection: Connection, done: @escaping () -> Void) {
    switch parsed {
    case .failure(let error): connection.send(.response(id: .null, .failure(error)))
    case .success(let json):
      connection.traceArrival(json)
      guard case .array(let batch) = json else {
        return handle(json, from: connection) { answer in
          answer.map(connection.send)
          done()
        }
      }
      guard (1...Self.batchLimit).contains(batch.count) else {
        return connection.send(
          .response(id: .null, .failure(.invalidRequest("a batch must hold from 1 to \(Self.batchLimit) messages"))))
      }
      handle(batch: batch[...], answers: [], from: connection)
    }
  }

  /// `answers` holds those so far, each after a comma.
  private func handle(batch: ArraySlice<JSON>, answers: [UInt8], from connection: Connection) {
    var rest = batch
    var answers = answers
    let slice = scheduler.beginSlice()
    while connection.phase != .ended, let json = rest.popFirst() {
      var isWaiting = false
      handle(json, from: connection, isRefused: answers.count > Framing.messageLimit) { answer in
        if let answer { answers += [UInt8(ascii: ",")] + answer.json.encoded }
        if isWaiting { self.handle(batch: rest, answers: answers, from: connection) }
      }
      isWaiting = connection.isBusy
      if isWaiting { return }
      guard slice.isOver && !rest.isEmpty else { continue }
      connection.isBusy = true
      scheduler.after(milliseconds: 0) { [unowned self] in
        connection.isBusy = false
        handle(batch: rest, answers: answers, from: connection)
      }
      return
    }
    if !answers.isEmpty { connection.send([UInt8(ascii: "[")] + answers.dropFirst() + [UInt8(ascii: "]")]) }
  }

  /// Calls `done`, now or later, with the response if there is to be one.
  private func handle(
    _ json: JSON, from connection: Connection, isRefused: Bool = false, done: @escaping (Message?) -> Void
  ) {
    let message: Message
    do { message = try Message(json) } catch { return done(.response(id: error.id, .failure(error.error))) }
    switch message {
    case .response(let id, let result):
      connection.answered(id, with: result)
      done(nil)
    case .request(let id, _, _) where isRefused:
      done(
        .response(
          id: id, .failure(.requestFailed("the batch's answers are over the limit for a message", reason: "tooLarge"))))
    case .request(let id, let name, let params):
      if !connection.pacer.isEmpty && !Self.reports.contains(name) { connection.pacer.hurry() }
      call(name, params, id: id, from: connection) { done(.response(id: id, $0)) }
    case .notification(let name, let params):
      guard name == "exit" || connection.phase == .running, Self.methods[name] != nil || !Self.mayIgnore(name) else {
        return done(nil)
      }
      call(name, params, id: nil, from: connection) { result in
        if case .failure(let error) = result {
          connection.logError("\(String(name.unicodeScalars.prefix(200))): \(error.message)")
        }
        done(nil)
      }
    }
  }

  private func call(
    _ name: String, _ params: JSON?, id: JSON?, from connection: Connection,
    done: @escaping (Result<JSON, RPCError>) -> Void
  ) {
    let method: Method
    let call: Call
    do {
      method = try self.method(named: name, for: connection)
      let params = try Field(params).given?.object() ?? Field(nil)
      call = Call(server: self, connection: connection, params: params)
    } catch { return done(.failure(error)) }
    let errand = Errand(
      method.isCancellable && id != nil ? .cancellableCall : .call, in: self, about: { try? call.document() },
      isWanted: { connection.phase != .ended }, done: { [self] in done(conclude($0, for: connection)) })
    connection.isBusy = true
    if let id, errand.kind == .cancellableCall { connection.cancellable = (id, errand) }
    errand.run { try call.lookingFirst { try call.run(method) } }
  }

  private func method(named name: String, for connection: Connection) throws(RPCError) -> Method {
    if connection.phase == .new && name != "initialize" && name != "exit" { throw .notInitialized }
    if connection.phase == .shutDown && name != "exit" { throw .invalidRequest("only exit may follow shutdown") }
    guard let method = Self.methods[name] else { throw .methodNotFound(name) }
    return method
  }

  private func conclude(_ result: Result<JSON, any Error>, for connection: Connection) -> Result<JSON, RPCError> {
    connection.isBusy = false
    connection.cancellable = nil
    let newView = connection.newView.take()
    switch result {
    case .success: for listener in listeners { listener.willAnswer() }
    case .failure: if let newView { newView.buffer.withdraw(newView) }
    }
    return result.mapError(\.asRPCError)
  }
}
