import Glibc

/// A value that one thread will make, and that others may wait for.
package final class Promise<Value: Sendable>: @unchecked Sendable {
  private let signal = UnsafeMutablePointer<sem_t>.allocate(capacity: 1)
  private let outcome = Locked<Value?>(nil)

  package init() { sem_init(signal, 0, 0) }

  deinit {
    sem_destroy(signal)
    signal.deallocate()
  }

  package func keep(with value: Value) {
    outcome.withLock { $0 = value }
    sem_post(signal)
  }

  package func wait() -> Value {
    while true {
      if let value = outcome.withLock({ $0 }) {
        sem_post(signal)
        return value
      }
      sem_wait(signal)
    }
  }
}
