import CaretSystem

/// Holds a connection's messages back, in order, behind one that is to go out after a pause.
final class Pacer {
  private struct Entry {
    var pause: Int
    let isWanted: () -> Bool
    let send: () -> Void
  }

  /// In milliseconds.
  private static let retryPause = 2

  /// Whether the client has sent something that is not handled yet. A pause goes on meanwhile, since that may be a key,
  /// after which the message is no longer wanted.
  var isBehind = { false }

  private let scheduler: Scheduler
  private var entries: ArraySlice<Entry> = []
  private var timer: Scheduler.Timer?

  init(scheduler: Scheduler) { self.scheduler = scheduler }

  var isEmpty: Bool { entries.isEmpty }

  /// `pause` is in milliseconds from the message before. One that is no longer wanted is dropped, and holds up nothing.
  func add(after pause: Int = 0, while isWanted: @escaping () -> Bool = { true }, _ send: @escaping () -> Void) {
    entries.append(Entry(pause: pause, isWanted: isWanted, send: send))
    proceed()
  }

  /// Sends all now.
  func hurry() {
    guard !isEmpty else { return }
    for index in entries.indices { entries[index].pause = 0 }
    proceed()
  }

  private func proceed() {
    while let first = entries.first, first.pause == 0 || !first.isWanted() {
      timer.take()?.cancel()
      entries.removeFirst()
      if first.isWanted() { first.send() }
    }
    if entries.isEmpty { entries = [] }
    guard timer == nil, let pause = entries.first?.pause else { return }
    timer = scheduler.after(milliseconds: pause) { [weak self] in
      guard let self else { return }
      timer = nil
      entries[entries.startIndex].pause = isBehind() ? Self.retryPause : 0
      proceed()
    }
  }
}
