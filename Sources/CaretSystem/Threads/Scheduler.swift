/// The loop's timers, and its way to have long work done on another thread.
package final class Scheduler {
  package final class Timer {
    fileprivate let due: Int
    fileprivate var action: (() -> Void)?

    fileprivate init(due: Int, action: @escaping () -> Void) {
      self.due = due
      self.action = action
    }

    package func cancel() { action = nil }
  }

  /// Work on fewer bytes than this is done in place: it takes about a millisecond.
  private static let leastOffLoop = 128 << 10

  private let clock: () -> Int
  /// Gives the milliseconds since 1970. Unlike `now`, they may jump either way.
  package let date: () -> Int
  /// The latest first.
  private var timers: [Timer] = []
  /// What threads have finished.
  private let mailbox = Locked<[(job: Int, value: any Sendable)]>([])
  private var continuations: [Int: (any Sendable) -> Void] = [:]
  private var jobCount = 0
  /// A thread that has finished writes to it. Without it there are no threads, and all work is done in place.
  private let wakingPipe: (reading: Descriptor, writing: Descriptor)?
  /// Whether anyone else could be kept waiting by long work.
  package var isShared = false

  /// A scheduler with no threads, on a clock in milliseconds that the caller winds.
  package init(clock: @escaping () -> Int) {
    self.clock = clock
    date = clock
    wakingPipe = nil
  }

  package init() throws(SystemError) {
    clock = { Threads.now }
    date = { Threads.date }
    wakingPipe = try Descriptor.makeWakingPipe()
  }

  /// An action may hold what holds its timer.
  deinit { for timer in timers { timer.cancel() } }

  package var now: Int { clock() }

  /// Readable when `finishJobs` has work.
  package var descriptor: Descriptor? { wakingPipe?.reading }

  /// Milliseconds until a timer is due; nil if there is none.
  package var timeout: Int? {
    while let last = timers.last, last.action == nil { timers.removeLast() }
    return timers.last.map { max(0, $0.due - now) }
  }

  @discardableResult package func after(milliseconds: Int, _ action: @escaping () -> Void) -> Timer {
    let timer = Timer(due: now + milliseconds, action: action)
    if timers.count & 63 == 63 { timers.removeAll { $0.action == nil } }
    timers.insert(timer, at: timers.firstIndex { $0.due <= timer.due } ?? timers.count)
    return timer
  }

  package func fireDueTimers() {
    guard !timers.isEmpty else { return }
    let now = now
    let due = Array(timers.reversed().prefix { $0.due <= now })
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
    let job = jobCount
    let mailbox = mailbox
    guard let wakingPipe = wakingPipe?.writing,
      Threads.start({
        let value = work()
        mailbox.withLock { $0.append((job, value)) }
        try? wakingPipe.writeAll([0])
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

  package func isWorthAThread(cost: Int) -> Bool { isShared && cost >= Self.leastOffLoop }

  /// JSON is read and written about eight times as fast as a text is diffed.
  package func isWorthAThread(jsonBytes: @autoclosure () -> Int) -> Bool {
    isShared && isWorthAThread(cost: jsonBytes() / 8)
  }

  package func finishJobs() {
    wakingPipe?.reading.drain()
    let finished = mailbox.withLock { exchange(&$0, with: []) }
    for (job, value) in finished { continuations.removeValue(forKey: job)?(value) }
  }
}
