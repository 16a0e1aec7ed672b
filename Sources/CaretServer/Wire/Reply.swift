import CaretRPC
import CaretWorkspace

/// A handler's answer, or its next step toward one. An `Errand` takes the steps.
///
/// Between two steps other clients go on, so they may have changed or closed anything but what the caller has open.
enum Reply {
  /// Work that is done in place if it is short, and else on another thread.
  struct Work {
    /// Roughly the bytes that it reads; nil to always use a thread.
    let cost: Int?
    let inPlace: () throws -> Reply
    let offLoop: () -> Job
  }

  struct Job {
    /// The document that nobody else may use until `finish`, if any.
    var borrows: Document?
    let work: @Sendable () -> any Sendable
    let finish: (any Sendable) throws -> Reply
  }

  case now(JSON)
  case later(Work)
  /// Goes on after a while.
  case pause(milliseconds: Int, then: () throws -> Reply)

  /// An answer that needs work on values.
  static func after<Value: Sendable>(
    cost: Int?, _ work: @escaping @Sendable () throws -> Value, then finish: @escaping (Value) throws -> Reply
  ) -> Reply {
    .later(Work(cost: cost, inPlace: { try finish(work()) }, offLoop: { Job(work, then: finish) }))
  }

  /// Takes all its steps here and now, but for a pause and what follows that.
  func runInPlace() throws {
    if case .later(let work) = self { try work.inPlace().runInPlace() }
  }

  /// These steps, with `handler` told of the fault if one of them fails.
  func onFailure(_ handler: @escaping (any Error) -> Void) -> Reply {
    func watched(_ step: () throws -> Reply) throws -> Reply {
      do { return try step().onFailure(handler) } catch {
        handler(error)
        throw error
      }
    }
    switch self {
    case .now: return self
    case .pause(let milliseconds, let next): return .pause(milliseconds: milliseconds) { try watched(next) }
    case .later(let work):
      let offLoop = {
        let job = work.offLoop()
        return Job(borrows: job.borrows, work: job.work) { value in try watched { try job.finish(value) } }
      }
      return .later(Work(cost: work.cost, inPlace: { try watched(work.inPlace) }, offLoop: offLoop))
    }
  }
}

extension Reply.Job {
  init<Value: Sendable>(
    borrowing document: Document? = nil, _ work: @escaping @Sendable () throws -> Value,
    then finish: @escaping (Value) throws -> Reply
  ) {
    self.init(borrows: document, work: { Result(catching: work) }) { outcome in
      guard let result = outcome as? Result<Value, any Error> else {
        throw RPCError.internalError("a job's result was lost")
      }
      return try finish(result.get())
    }
  }
}
