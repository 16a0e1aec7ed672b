/// The loop's timers, and its way to have long work done on another thread.
package final class Scheduler {
  /// A share of the loop's time, for work that comes in many small parts. Do one part at least.
  package struct Slice {
    fileprivate let end: Int?
    fileprivate let clock: () -> Int

    package var isOver: Bool { end.map { clock() >= $0 } ?? false }
  }

  /// In milliseconds.
  private static let sliceLength = 3
  /// How many jobs that nobody waits for run at once.
  private static let mostChores = 3
  /// In milliseconds: one that takes longer no longer counts, since its file system may hang.
  private static let longestChore = 1000

  /// Work on fewer bytes than this is done in place: it takes about a millisecond.
  package var leastOffLoop = 128 << 10
  /// Whether anyone else could be kept waiting by long work.
  package var isShared = false
  /// For a scheduler with no threads: whether jobs wait for `finishJobs`, as they would for a thread.
  package var postponesJobs = false
  /// Gives the milliseconds since 1970. Unlike `now`, they may jump either way.
  package let date: () -> Int

  private let clock: () -> Int
  private var timers = TimerQueue()
  private var timerCount = 0
  /// What threads have finished.
  private let mailbox = Locked<[(job: Int, value: any Sendable)]>([])
  private var continuations: [Int: (any Sendable) -> Void] = [:]
  private var jobCount = 0
  private var chores: ArraySlice<() -> Void> = []
  private var runningChores = 0
  private var garbage: [any Sendable] = []
  private let workers = Workers()
  /// A thread that has finished writes to it. Without it there are no threads.
  private let wakingPipe: (reading: Descriptor, writing: Descriptor)?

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
  deinit { timers.cancelAll() }

  package var now: Int { clock() }

  package var hasJobs: Bool { !continuations.isEmpty }

  /// Readable when `finishJobs` has work.
  package var descriptor: Descriptor? { wakingPipe?.reading }

  /// Milliseconds until a timer is due; nil if there is none.
  package var timeout: Int? { timers.first().map { max(0, $0.due - now) } }

  /// It never ends if nobody else could be waiting.
  package func beginSlice() -> Slice { Slice(end: isShared ? now + Self.sliceLength : nil, clock: clock) }

  @discardableResult package func after(milliseconds: Int, _ action: @escaping () -> Void) -> Timer {
    timerCount += 1
    let timer = Timer(due: now + milliseconds, serial: timerCount, action: action)
    timers.insert(timer)
    return timer
  }

  /// Fires as many as fit in a slice, and none that one of them sets.
  package func fireDueTimers() {
    guard let first = timers.first(), case let now = now, first.due <= now else { return }
    let slice = beginSlice()
    let newest = timerCount
    while let timer = timers.first(), timer.due <= now, timer.serial <= newest {
      timer.action.take()?()
      if slice.isOver { return }
    }
  }

  /// Runs `work` on another thread, then `finish` on the loop. If there is no thread to be had, both run now.
  package func background<Value: Sendable>(
    _ work: @escaping @Sendable () -> Value, then finish: @escaping (Value) -> Void
  ) {
    jobCount += 1
    let post: @Sendable () -> Void = { [job = jobCount, mailbox] in
      let value = work()
      mailbox.withLock { $0.append((job, value)) }
    }
    if let wakingPipe = wakingPipe?.writing {
      let hasStarted = workers.start {
        post()
        try? wakingPipe.writeAll([0])
      }
      guard hasStarted else { return finish(work()) }
    } else {
      guard postponesJobs else { return finish(work()) }
      post()
    }
    continuations[jobCount] = { ($0 as? Value).map(finish) }
  }

  /// Like `background`, for work that no client waits for. However much of it there is, it takes few threads.
  package func chore<Value: Sendable>(_ work: @escaping @Sendable () -> Value, then finish: @escaping (Value) -> Void) {
    chores.append { [unowned self] in
      var counts = true
      let giveWay = { [unowned self] in if exchange(&counts, with: false) { runningChores -= 1 } }
      let timer = after(milliseconds: Self.longestChore) { [unowned self] in
        giveWay()
        startChores()
      }
      background(work) { [unowned self] value in
        timer.cancel()
        giveWay()
        finish(value)
        startChores()
      }
    }
    startChores()
  }

  /// Keeps `value` until the loop's present work is over, so that its last reference is dropped on another thread.
  package func release(_ value: any Sendable) {
    guard isShared else { return }
    garbage.append(value)
    guard garbage.count == 1 else { return }
    after(milliseconds: 0) { [unowned self] in
      let parcel = Locked(exchange(&garbage, with: []))
      chore({ parcel.withLock { $0 = [] } }, then: {})
    }
  }

  package func isWorthAThread(cost: Int) -> Bool { isShared && cost >= leastOffLoop }

  /// Goes on with the jobs that have ended, and leaves what does not fit in a slice to the timers.
  package func finishJobs() {
    wakingPipe?.reading.drain()
    let slice = beginSlice()
    for (job, value) in mailbox.withLock({ exchange(&$0, with: []) }) {
      guard let finish = continuations.removeValue(forKey: job) else { continue }
      if slice.isOver { after(milliseconds: 0) { finish(value) } } else { finish(value) }
    }
  }

  private func startChores() {
    while runningChores < Self.mostChores, let start = chores.popFirst() {
      if chores.isEmpty { chores = [] }
      runningChores += 1
      start()
    }
  }
}
