/// Work that is done once, on whichever thread asks for its value first. Any other waits for that thread.
package final class Once<Value: Sendable>: Sendable {
  private let work: @Sendable () -> Value
  private let outcome = Locked<Value?>(nil)

  package init(_ work: @escaping @Sendable () -> Value) { self.work = work }

  package var value: Value {
    outcome.withLock { outcome in
      let value = outcome ?? work()
      outcome = value
      return value
    }
  }
}
