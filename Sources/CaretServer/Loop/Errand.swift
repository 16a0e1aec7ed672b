import CaretRPC
import CaretText
import CaretWorkspace

/// Takes the steps of one `Reply` to their end, with the long ones off the loop.
final class Errand {
  /// Who it is for.
  enum Kind {
    /// Nobody waits for it.
    case chore
    case call
    /// A request that changes nothing before its last step, and so can be given up at any point.
    case cancellableCall
  }

  /// A daemon with one client uses a thread for work of this cost only so that the client can cancel it.
  private static let leastWorthCancelling = 1 << 20

  let kind: Kind
  private unowned let server: Server
  private let document: () -> Document?
  private let isWanted: () -> Bool
  /// Nil once it has ended.
  private var done: ((Result<JSON, any Error>) -> Void)?
  /// The job that is on a thread.
  private var running: (cancellation: Cancellation, borrowed: Document?)?

  /// - Parameters:
  ///   - document: the one that it is about. No step is taken while that is lent to another errand.
  ///   - isWanted: asked after each wait. If not, it ends without a word.
  init(
    _ kind: Kind, in server: Server, about document: @escaping () -> Document?,
    isWanted: @escaping () -> Bool = { true }, done: @escaping (Result<JSON, any Error>) -> Void
  ) {
    self.kind = kind
    self.server = server
    self.document = document
    self.isWanted = isWanted
    self.done = done
  }

  var isOver: Bool { done == nil }

  func run(_ step: @escaping () throws -> Reply) {
    guard !isOver else { return }
    guard server.loans.isEmpty else { return server.loans.whenBack(document()) { [self] in resume(step) } }
    take(step)
  }

  /// Ends it now, and has its thread stop soon.
  func cancel() {
    running?.cancellation.request()
    server.loans.takeBack(running.take()?.borrowed) { end(.failure(RPCError.cancelled)) }
  }

  private func resume(_ step: () throws -> Reply) {
    if !isOver && isWanted() { take(step) }
  }

  private func take(_ step: () throws -> Reply) {
    do {
      var reply = try step()
      while case .later(let work) = reply {
        guard isShort(work) else { return start(work.offLoop()) }
        reply = try work.inPlace()
      }
      if case .now(let result) = reply { return end(.success(result)) }
      guard case .wait(let start) = reply else { return }
      start(server.scheduler) { [self] next in if isWanted() { run(next) } }
    } catch {
      end(.failure(error))
    }
  }

  private func isShort(_ work: Reply.Work) -> Bool {
    guard let cost = work.cost else { return false }
    return !server.scheduler.isWorthAThread(cost: cost)
      && (kind != .cancellableCall || cost < Self.leastWorthCancelling)
  }

  private func start(_ job: Reply.Job) {
    let cancellation = Cancellation()
    running = (cancellation, job.borrows)
    job.borrows.map(server.loans.lend)
    let work: @Sendable () -> any Sendable = { [work = job.work] in cancellation.run(work) }
    let finish = { [self] (value: any Sendable) in
      server.sweeper.release((job.work, value))
      guard let ended = running.take() else { return }
      let step = { try job.finish(value) }
      if ended.borrowed != nil { return server.loans.takeBack(ended.borrowed) { resume(step) } }
      if isWanted() { run(step) }
    }
    if kind == .chore {
      server.scheduler.chore(work, then: finish)
    } else {
      server.scheduler.background(work, then: finish)
    }
  }

  private func end(_ result: Result<JSON, any Error>) { done.take()?(result) }
}
