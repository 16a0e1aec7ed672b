import CaretRPC

/// Something that a client may call. A handler reads and checks all of its params before it changes anything.
package struct Method: Sendable {
  package let name: String
  /// False for a notification.
  package let isRequest: Bool
  let handler: @Sendable (Call) throws -> Reply

  static func request(_ name: String, _ handler: @escaping @Sendable (Call) throws -> JSON) -> Method {
    Method(name: name, isRequest: true) { .now(try handler($0)) }
  }

  static func notification(_ name: String, _ handler: @escaping @Sendable (Call) throws -> Void) -> Method {
    Method(name: name, isRequest: false) {
      try handler($0)
      return .now(.null)
    }
  }
}

/// A handler's answer.
enum Reply {
  struct Job {
    let cost: Int?
    let work: @Sendable () -> any Sendable
    let finish: (any Sendable) throws -> Reply
  }

  case now(JSON)
  case later(Job)
  /// Goes on after a while. As with a job, only the caller's next message waits.
  case pause(milliseconds: Int, then: () throws -> Reply)

  /// An answer that needs long work on values. The caller's next message waits for it; other clients' do not, so by
  /// the time of `finish` they may have changed or closed anything but what this connection has open.
  ///
  /// - Parameter cost: the bytes that `work` reads, so that small work is done in place; nil to always use a thread.
  static func after<Value: Sendable>(
    cost: Int?, _ work: @escaping @Sendable () throws -> Value, then finish: @escaping (Value) throws -> Reply
  ) -> Reply {
    let unpack = { (outcome: any Sendable) throws -> Reply in
      guard let result = outcome as? Result<Value, any Error> else {
        throw RPCError.internalError("a job's result was lost")
      }
      return try finish(result.get())
    }
    return .later(Job(cost: cost, work: { Result(catching: work) }, finish: unpack))
  }
}
