import Glibc

/// Descriptors to wait on, numbered from 0 in the order that they were added.
package struct WaitList {
  private var entries: [pollfd] = []

  package init() {}

  package mutating func removeAll() { entries.removeAll(keepingCapacity: true) }

  /// With no descriptor, or nothing to wait for, the entry only holds its number, which is the result.
  @discardableResult
  package mutating func add(_ descriptor: Descriptor?, reading: Bool = false, writing: Bool = false) -> Int {
    let events = (reading ? POLLIN : 0) | (writing ? POLLOUT : 0)
    entries.append(pollfd(fd: events == 0 ? -1 : descriptor?.number ?? -1, events: Int16(events), revents: 0))
    return entries.count - 1
  }

  /// Returns when an entry is ready, a signal comes, or the time is up. Nil waits without limit.
  package mutating func wait(milliseconds: Int?) throws(SystemError) {
    let count = poll(&entries, nfds_t(entries.count), Int32(clamping: milliseconds ?? -1))
    guard count >= 0 || errno == EINTR else { throw SystemError("wait") }
  }

  /// Whether a read would give bytes, the end or a fault.
  package func canRead(_ entry: Int) -> Bool { entries[entry].revents & ~Int16(POLLOUT) != 0 }

  /// Whether a write would take bytes or fail.
  package func canWrite(_ entry: Int) -> Bool { entries[entry].revents & ~Int16(POLLIN) != 0 }
}

extension Descriptor {
  /// Waits until either is ready or has ended, or for `timeout`.
  package static func wait(
    toRead reader: Descriptor? = nil, toWrite writer: Descriptor? = nil, timeout: Duration? = nil
  )
    throws(SystemError) -> (canRead: Bool, canWrite: Bool)
  {
    var list = WaitList()
    list.add(reader, reading: true)
    list.add(writer, writing: true)
    try list.wait(milliseconds: timeout.map { Int(max(0, $0 / .milliseconds(1)).rounded(.up)) })
    return (list.canRead(0), list.canWrite(1))
  }
}
