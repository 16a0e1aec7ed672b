import CaretSystem
import CaretWorkspace

/// Frees large values off the loop, and gives memory back to the system once things are quiet.
final class Sweeper: Listener {
  /// In milliseconds.
  private static let quietTime = 1000
  /// A change of a shorter text leaves too little behind to look for.
  private static let shortestText = 256 << 10

  private let scheduler: Scheduler
  private var trimTimer: Scheduler.Timer?

  init(scheduler: Scheduler) { self.scheduler = scheduler }

  func hear(_ events: [Event]) {
    for event in events {
      switch event {
      case .documentClosed(let document): release(StandIn(for: document))
      case .committed(_, let commit, let change)
      where commit.cause != .typing && commit.cause != .command && change.before.count >= Self.shortestText:
        trimSoon()
      default: break
      }
    }
  }

  func release(_ value: any Sendable) {
    trimSoon()
    scheduler.release(value)
  }

  func trimSoon() {
    trimTimer?.cancel()
    guard scheduler.descriptor != nil else { return }
    trimTimer = scheduler.after(milliseconds: Self.quietTime) { [weak self] in self?.trim() }
  }

  private func trim() {
    // A job that is under way, such as the journal's, may hold what has just been closed.
    guard !scheduler.hasJobs else { return trimSoon() }
    if scheduler.isShared { scheduler.chore({ Heap.trim() }, then: {}) } else { Heap.trim() }
  }
}
