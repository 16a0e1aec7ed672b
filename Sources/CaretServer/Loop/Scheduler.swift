import CaretLanguage
import CaretText

/// The loop's timers, and its way to have long work done on another thread.
package final class Scheduler {
  package final class Timer {
    fileprivate let due: Int
    fileprivate var action: (() -> Void)?

    fileprivate init(due: Int, action: @escaping () -> Void) { (self.due, self.action) = (due, action) }

    package func cancel() { action = nil }
  }

  /// Work on fewer bytes than this is done in place: it takes about a millisecond.
  private static let leastOffLoop = 128 << 10

  private let clock: () -> Int
  /// The latest first.
  private var timers: [Timer] = []
  /// What threads have finished.
  private let mailbox = Locked<[(job: Int, value: any Sendable)]>([])
  private var continuations: [Int: (any Sendable) -> Void] = [:]
  private var jobCount = 0
  /// Without it there are no threads, and all work is done in place.
  private let bell: (reading: Descriptor, writing: Descriptor)?
  /// Whether anyone else could be kept waiting by long work.
  var isShared = false

  /// A scheduler with no threads, on a clock in milliseconds that the caller winds.
  package init(clock: @escaping () -> Int) { (self.clock, bell) = (clock, nil) }

  init() throws(SystemError) { (clock, bell) = ({ Process.now }, try Descriptor.makePipe()) }

  /// An action may hold what holds its timer.
  deinit { for timer in timers { timer.cancel() } }

  package var now: Int { clock() }

  /// Readable when `finishJobs` has work.
  var descriptor: Descriptor? { bell?.reading }

  /// Milliseconds until a timer is due; nil if there is none.
  var timeout: Int? {
    while let last = timers.last, last.action == nil { timers.removeLast() }
    return timers.last.map { max(0, $0.due - now) }
  }

  @discardableResult package func after(milliseconds: Int, _ action: @escaping () -> Void) -> Timer {
    let timer = Timer(due: now + milliseconds, action: action)
    if timers.count & 63 == 63 { timers.removeAll { $0.action == nil } }
    timers.insert(timer, at: timers.partitionPoint { $0.due <= timer.due })
    return timer
  }

  package func fireDueTimers() {
    guard !timers.isEmpty else { return }
    let now = now
    let due = timers[timers.partitionPoint { $0.due <= now }...].reversed().map(\.self)
    timers.removeLast(due.count)
    for timer in due {
      let action = timer.action
      timer.action = nil
      action?()
    }
  }

  /// Runs `work` on another thread, then `finish` on the loop. If there is no thread to be had, both run now.
  package func background<Value: Sendable>(
    _ work: @escaping @Sendable () -> Value, then finish: @escaping (Value) -> Void
  ) {
    jobCount += 1
    let (job, mailbox) = (jobCount, mailbox)
    guard let bell = bell?.writing,
      Process.detach({
        let value = work()
        mailbox.withLock { $0.append((job, value)) }
        try? bell.writeAll([0])
      })
    else { return finish(work()) }
    continuations[job] = { ($0 as? Value).map(finish) }
  }

  /// Like `background`, but in place if the work reads few bytes (`cost`), or if nobody else is waiting.
  package func run<Value: Sendable>(
    cost: Int, _ work: @escaping @Sendable () -> Value, then finish: @escaping (Value) -> Void
  ) {
    if isWorthAThread(cost: cost) { background(work, then: finish) } else { finish(work()) }
  }

  func isWorthAThread(cost: Int) -> Bool { isShared && cost >= Self.leastOffLoop }

  /// JSON is read and written about eight times as fast as a text is diffed.
  func isWorthAThread(jsonBytes: @autoclosure () -> Int) -> Bool { isShared && isWorthAThread(cost: jsonBytes() / 8) }

  func finishJobs() {
    bell?.reading.drain()
    let finished = mailbox.withLock { exchange(&$0, with: []) }
    for (job, value) in finished { continuations.removeValue(forKey: job)?(value) }
  }
}
