import Glibc

/// Threads for the loop's jobs. A few stay for the next job, since starting one takes as long as a keystroke.
final class Workers: Sendable {
  private typealias Task = @Sendable () -> Void

  private final class Worker: @unchecked Sendable {
    private let signal = UnsafeMutablePointer<sem_t>.allocate(capacity: 1)
    private let task = Locked<Task?>(nil)

    init() { sem_init(signal, 0, 0) }

    deinit {
      sem_destroy(signal)
      signal.deallocate()
    }

    func hand(_ next: @escaping Task) {
      task.withLock { $0 = next }
      sem_post(signal)
    }

    func runNextTask() {
      while sem_wait(signal) != 0 {}
      task.withLock { $0.take() }?()
    }
  }

  private static let mostIdle = 2

  private let idle = Locked<[Worker]>([])

  /// Starts `task` at once. False if the system has no thread to give.
  func start(_ task: @escaping @Sendable () -> Void) -> Bool {
    if let worker = idle.withLock({ $0.popLast() }) {
      worker.hand(task)
      return true
    }
    let worker = Worker()
    worker.hand(task)
    return Threads.start { [self] in
      repeat { worker.runNextTask() } while keep(worker)
    }
  }

  private func keep(_ worker: Worker) -> Bool {
    idle.withLock { idle in
      guard idle.count < Self.mostIdle else { return false }
      idle.append(worker)
      return true
    }
  }
}
