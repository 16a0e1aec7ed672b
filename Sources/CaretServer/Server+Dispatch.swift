import CaretRPC
import CaretSystem

/// From a connection's bytes to its handlers, strictly in order.
extension Server {
  /// The most messages in a batch.
  static let batchLimit = 1000
  /// After this many of one client's messages, the others get their turn.
  private static let messagesPerTurn = 32

  /// Whether it is one of LSP's notifications, for which a server need have no use.
  private static func mayIgnore(_ name: String) -> Bool {
    name == "textDocument/willSave"
      || ["$/", "workspace/did", "notebookDocument/did", "window/workDoneProgress/"].contains(where: name.hasPrefix)
  }

  /// Handles some of what the connection has sent. `hasWork` says whether to call again.
  package func process(_ connection: Connection) {
    for _ in 0..<Self.messagesPerTurn where connection.hasWork {
      switch connection.reader.next() {
      case .success(let body)?: parse(consume body, from: connection)
      case .failure(let error)?: connection.send(.response(id: .null, .failure(error)))
      case nil:
        connection.hasInput = false
        if connection.hasInputEnded { connection.phase = .ended }
      }
    }
  }

  private func parse(_ body: consuming [UInt8], from connection: Connection) {
    let count = body.count
    guard scheduler.isWorthAThread(jsonBytes: count) else { return handle(Self.parse(body), from: connection) }
    // The other thread takes the only reference, so that the message is parsed in place.
    let parcel = Locked(body)
    offLoop(
      connection, { Self.parse(parcel.withLock { exchange(&$0, with: []) }) },
      then: { self.handle($0, from: connection) })
  }

  private static func parse(_ body: consuming [UInt8]) -> Result<JSON, RPCError> {
    do { return .success(try JSON(parsing: body)) } catch { return .failure(error) }
  }

  /// Holds up this connection, and no other, while `work` runs.
  private func offLoop<Value: Sendable>(
    _ connection: Connection, _ work: @escaping @Sendable () -> Value, then finish: @escaping (Value) -> Void
  ) {
    connection.isBusy = true
    scheduler.background(work) { value in
      connection.isBusy = false
      if connection.phase != .ended { finish(value) }
    }
  }

  private func handle(_ parsed: Result<JSON, RPCError>, from connection: Connection) {
    switch parsed {
    case .failure(let error): connection.send(.response(id: .null, .failure(error)))
    case .success(let json):
      connection.traceArrival(json)
      guard case .array(let batch) = json else { return handle(json, from: connection) { $0.map(connection.send) } }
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
    while connection.phase != .ended, let json = rest.popFirst() {
      var isWaiting = false
      handle(json, from: connection, isRefused: answers.count > Framing.messageLimit) { answer in
        if let answer { answers += [UInt8(ascii: ",")] + answer.json.encoded }
        if isWaiting { self.handle(batch: rest, answers: answers, from: connection) }
      }
      isWaiting = connection.isBusy
      if isWaiting { return }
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
      call(name, params, from: connection) { done(.response(id: id, $0)) }
    case .notification(let name, let params):
      guard name == "exit" || connection.phase == .running, Self.methods[name] != nil || !Self.mayIgnore(name) else {
        return done(nil)
      }
      call(name, params, from: connection) { result in
        if case .failure(let error) = result {
          connection.logError("\(String(name.unicodeScalars.prefix(200))): \(error.message)")
        }
        done(nil)
      }
    }
  }

  private func call(
    _ name: String, _ params: JSON?, from connection: Connection, done: @escaping (Result<JSON, RPCError>) -> Void
  ) {
    follow(connection, done: done) {
      if connection.phase == .new && name != "initialize" && name != "exit" { throw RPCError.notInitialized }
      if connection.phase == .shutDown && name != "exit" {
        throw RPCError.invalidRequest("only exit may follow shutdown")
      }
      guard let method = Self.methods[name] else { throw RPCError.methodNotFound(name) }
      return try method.handler(
        Call(server: self, connection: connection, params: Field(params).given?.object() ?? Field(nil)))
    }
  }

  private func follow(
    _ connection: Connection, done: @escaping (Result<JSON, RPCError>) -> Void, step: () throws -> Reply
  ) {
    let reply: Reply
    do { reply = try step() } catch {
      if let view = connection.newView.take() { view.buffer.withdraw(view) }
      return done(.failure(error.asRPCError))
    }
    connection.newView = nil
    switch reply {
    case .now(let result):
      for listener in listeners { listener.willAnswer() }
      done(.success(result))
    case .later(let job) where job.cost.map(scheduler.isWorthAThread(cost:)) ?? true:
      offLoop(connection, job.work) { value in self.follow(connection, done: done) { try job.finish(value) } }
    case .later(let job): follow(connection, done: done) { try job.finish(job.work()) }
    case .pause(let milliseconds, let next):
      connection.isBusy = true
      scheduler.after(milliseconds: milliseconds) { [unowned self] in
        connection.isBusy = false
        if connection.phase != .ended { follow(connection, done: done, step: next) }
      }
    }
  }
}
