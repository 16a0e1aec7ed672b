import CaretRPC
import CaretSystem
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
  /// Hands the next step to `goOn` once its time has come.
  case wait((Scheduler, _ goOn: @escaping (@escaping () throws -> Reply) -> Void) -> Void)

  /// Goes on after a while.
  static func pause(milliseconds: Int, then next: @escaping () throws -> Reply) -> Reply {
    .wait { scheduler, goOn in scheduler.after(milliseconds: milliseconds) { goOn(next) } }
  }

  /// Goes on with true once `start` has called back, or with false if that takes too long.
  static func wait(
    for start: (@escaping () -> Void) -> Void, milliseconds: Int?, then next: @escaping (Bool) throws -> Reply
  )
    throws -> Reply
  {
    var hasCalledBack = false
    var end: ((_ isInTime: Bool) -> Void)?
    start {
      hasCalledBack = true
      end.take()?(true)
    }
    guard !hasCalledBack else { return try next(true) }
    return .wait { scheduler, goOn in
      let timer = milliseconds.map { scheduler.after(milliseconds: $0) { end.take()?(false) } }
      end = { isInTime in
        timer?.cancel()
        goOn { try next(isInTime) }
      }
    }
  }

  /// An answer that needs work on values.
  static func after<Value: Sendable>(
    cost: Int?, _ work: @escaping @Sendable () throws -> Value, then finish: @escaping (Value) throws -> Reply
  ) -> Reply {
    .later(Work(cost: cost, inPlace: { try finish(work()) }, offLoop: { Job(work, then: finish) }))
  }

  /// Takes `steps`, and goes on with their answer, or with the fault that ended them.
  static func attempt(
    _ steps: () throws -> Reply, then next: @escaping (Result<JSON, any Error>) throws -> Reply
  ) throws -> Reply {
    switch Result(catching: steps) {
    case .failure(let error): return try next(.failure(error))
    case .success(.now(let answer)): return try next(.success(answer))
    case .success(.wait(let start)):
      return .wait { scheduler, goOn in start(scheduler) { rest in goOn { try attempt(rest, then: next) } } }
    case .success(.later(let work)):
      let offLoop = {
        let job = work.offLoop()
        return Job(borrows: job.borrows, work: job.work) { value in try attempt({ try job.finish(value) }, then: next) }
      }
      return .later(Work(cost: work.cost, inPlace: { try attempt(work.inPlace, then: next) }, offLoop: offLoop))
    }
  }

  /// The same steps, which stay off the other threads whatever they cost, up to the first that always takes one.
  var inPlace: Reply {
    guard case .later(let work) = self, work.cost != nil else { return self }
    return .later(Work(cost: 0, inPlace: { try work.inPlace().inPlace }, offLoop: work.offLoop))
  }
}

extension Reply.Job {
  init<Value: Sendable>(
    borrowing document: Document? = nil, _ work: @escaping @Sendable () throws -> Value,
    then finish: @escaping (Value) throws -> Reply
  ) {
    self.init(borrows: document) {
      Result(catching: work)
    } finish: { outcome in
      guard let result = outcome as? Result<Value, any Error> else {
        throw RPCError.internalError("a job's result was lost")
      }
      return try finish(result.get())
    }
  }
}
