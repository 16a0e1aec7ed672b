import CaretClient
import CaretRPC

/// Plays steps, and checks what they expect.
package struct ScriptPlayer {
  /// An awaited notification that has not come by then fails its step.
  private static let patience = Duration.seconds(10)

  package let clients: [ScriptClient]
  /// The view that a step means if it names none.
  private var current: ScriptClient.ViewName?

  package init(clients: [ScriptClient]) { self.clients = clients }

  /// Throws if the step fails or does not get what it expects. The clients' events say what happened either way.
  package mutating func play(_ step: Script.Step) throws {
    guard let client = clients.first(where: { $0.name == step.client }) else { return }
    if let uri = step.uri ?? current?.uri {
      current = ScriptClient.ViewName(uri: uri, view: step.view ?? (step.uri == nil ? current?.view : nil) ?? "main")
    }
    switch step.action {
    case .comment, .look: break
    case .given(let picture):
      try changing(by: client) { try client.establish(picture, in: namedView(), id: .int(step.line)) }
    case .send(let method, let params, let id):
      try check(changing(by: client) { try client.send(method, params, id: id) }, against: step)
    case .awaiting(let method): try claim(method, matching: step.expectedResult ?? [:], from: client)
    }
    if let picture = step.expectedPicture {
      try require(Expectation.mismatch(picture, client.snapshot(of: namedView()).picture))
    }
  }

  /// Forgets older notifications, and lets the other clients hear of what `body` did before the next step is sent.
  private func changing<Value>(by sender: ScriptClient, _ body: () throws -> Value) throws -> Value {
    for client in clients { client.unclaimed = [] }
    let value = try body()
    for client in clients where client !== sender { try client.catchUp() }
    return value
  }

  private func check(_ outcome: Result<JSON, RPCError>, against step: Script.Step) throws(Failure) {
    switch (outcome, step.expectedError) {
    case (.success(let result), nil):
      try require(step.expectedResult.flatMap { Expectation.mismatch($0, result, at: "result") })
    case (.success, _?): try require("expected an error, but the step succeeded")
    case (.failure(let error), let expected?): try require(Expectation.mismatch(expected, error.json, at: "error"))
    case (.failure(let error), nil): try require("unexpected error: \(error.message)")
    }
  }

  private func claim(_ method: String, matching expected: JSON, from client: ScriptClient) throws {
    let deadline = ContinuousClock.now + Self.patience
    var index = 0
    var nearest: String?
    while try index < client.unclaimed.count || client.receive(by: deadline) {
      guard index < client.unclaimed.count else { continue }
      if client.unclaimed[index].method == method {
        nearest = Expectation.mismatch(expected, client.unclaimed[index].params, at: "params")
        if nearest == nil {
          client.unclaimed.remove(at: index)
          return
        }
      }
      index += 1
    }
    try require(nearest.map { "no such \(method) came; in the last one, \($0)" } ?? "no \(method) came")
  }

  private func namedView() throws(Failure) -> ScriptClient.ViewName {
    guard let current else { throw Failure("no step has named a document yet: add a uri") }
    return current
  }

  private func require(_ mismatch: String?) throws(Failure) {
    if let mismatch { throw Failure(mismatch, status: ExitStatus.mismatch) }
  }
}
