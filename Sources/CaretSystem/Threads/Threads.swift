import Glibc

/// Threads, and the clock that they share.
package enum Threads {
  /// Milliseconds on a clock that never goes back.
  static var now: Int { milliseconds(on: CLOCK_MONOTONIC) }
  /// Milliseconds since 1970.
  static var date: Int { milliseconds(on: CLOCK_REALTIME) }

  private static func milliseconds(on clock: clockid_t) -> Int {
    var time = timespec()
    clock_gettime(clock, &time)
    return time.tv_sec * 1000 + time.tv_nsec / 1_000_000
  }

  /// Runs `body` on a thread of its own. False if the system has none to give.
  package static func start(_ body: @escaping @Sendable () -> Void) -> Bool {
    final class Box {
      let body: () -> Void
      init(_ body: @escaping () -> Void) { self.body = body }
    }
    let box = Unmanaged.passRetained(Box(body))
    var thread = pthread_t()
    let status = pthread_create(
      &thread, nil,
      { pointer in
        pointer.map { Unmanaged<Box>.fromOpaque($0).takeRetainedValue() }?.body()
        return nil
      }, box.toOpaque())
    if status == 0 { pthread_detach(thread) } else { box.release() }
    return status == 0
  }
}

/// Tries `attempt` every few milliseconds until it gives something; nil if it has not after `patience`.
package func retrying<Value>(for patience: Duration, _ attempt: () throws -> Value?) rethrows -> Value? {
  let deadline = ContinuousClock.now + patience
  repeat {
    if let value = try attempt() { return value }
    usleep(5000)
  } while ContinuousClock.now < deadline
  return nil
}
