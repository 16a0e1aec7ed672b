import CCancellation

/// Lets one thread ask another to cut its work short. What that work gives then is valid but crude, as when its budget
/// has run out, so whoever cancels must throw it away.
package final class Cancellation: @unchecked Sendable {
  private let flag = UnsafeMutablePointer<Bool>.allocate(capacity: 1)

  package init() { flag.initialize(to: false) }

  deinit { flag.deallocate() }

  /// Whether the work that this thread is doing is no longer wanted.
  package static var isRequested: Bool { caret_cancellation_is_requested() }

  package func request() { caret_cancellation_request(flag) }

  package func run<Value>(_ work: () -> Value) -> Value {
    caret_cancellation_heed(flag)
    defer { caret_cancellation_heed(nil) }
    return work()
  }
}
