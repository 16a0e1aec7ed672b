/// Work that is done once, on whichever thread asks for its value first. Any other waits for that thread.
package final class Once<Value: Sendable>: Sendable {
  private let work: @Sendable () -> Value
  private let outcome = Locked<Value?>(nil)
  private let hasEnded = Locked(false)

  package init(_ work: @escaping @Sendable () -> Value) { self.work = work }

  /// Asking never waits for the work.
  package var isDone: Bool { hasEnded.withLock { $0 } }

  package var value: Value {
    outcome.withLock { outcome in
      let value = outcome ?? work()
      outcome = value
      hasEnded.withLock { $0 = true }
      return value
    }
  }
}
