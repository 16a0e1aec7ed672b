extension Scheduler {
  package final class Timer {
    let due: Int
    /// Timers that are due together fire in the order that they were set.
    let serial: Int
    var action: (() -> Void)?

    init(due: Int, serial: Int, action: @escaping () -> Void) {
      self.due = due
      self.serial = serial
      self.action = action
    }

    package func cancel() { action = nil }

    fileprivate func precedes(_ other: Timer) -> Bool { (due, serial) < (other.due, other.serial) }
  }
}

/// Timers in a binary heap, so that setting one costs the same among thousands. A cancelled one leaves when it is first.
struct TimerQueue {
  private var heap: [Scheduler.Timer] = []

  mutating func first() -> Scheduler.Timer? {
    while let first = heap.first, first.action == nil { removeFirst() }
    return heap.first
  }

  mutating func insert(_ timer: Scheduler.Timer) {
    var index = heap.count
    heap.append(timer)
    while index > 0, case let parent = (index - 1) / 2, timer.precedes(heap[parent]) {
      heap.swapAt(index, parent)
      index = parent
    }
  }

  func cancelAll() { for timer in heap { timer.cancel() } }

  private mutating func removeFirst() {
    heap.swapAt(0, heap.count - 1)
    heap.removeLast()
    var index = 0
    while case var child = 2 * index + 1, child < heap.count {
      if child + 1 < heap.count && heap[child + 1].precedes(heap[child]) { child += 1 }
      guard heap[child].precedes(heap[index]) else { return }
      heap.swapAt(index, child)
      index = child
    }
  }
}
