import Glibc

/// A file descriptor. Whoever opened it closes it.
package struct Descriptor: Sendable {
  package let number: Int32

  package init(_ number: Int32) { self.number = number }

  /// The result of a call that gives a descriptor or -1. Child processes do not inherit it.
  package init(_ result: Int32, orFailTo action: @autoclosure () -> String) throws(SystemError) {
    let code = errno
    guard result >= 0 else { throw SystemError(action(), code: code) }
    number = result
    _ = fcntl(number, F_SETFD, FD_CLOEXEC)
  }

  /// Two ends that never block.
  static func makePipe() throws(SystemError) -> (reading: Descriptor, writing: Descriptor) {
    var ends: [Int32] = [-1, -1]
    guard pipe(&ends) == 0 else { throw SystemError("create a pipe") }
    let (reading, writing) = try (Descriptor(ends[0], orFailTo: "read"), Descriptor(ends[1], orFailTo: "write"))
    reading.setBlocking(false)
    writing.setBlocking(false)
    return (reading, writing)
  }

  package func close() { _ = Glibc.close(number) }

  var status: stat? {
    var status = stat()
    return fstat(number, &status) == 0 ? status : nil
  }

  /// Returns whether it was blocking before.
  @discardableResult package func setBlocking(_ blocks: Bool) -> Bool {
    let flags = fcntl(number, F_GETFL)
    _ = fcntl(number, F_SETFL, blocks ? flags & ~O_NONBLOCK : flags | O_NONBLOCK)
    return flags & O_NONBLOCK == 0
  }

  /// Lets a pipe carry a long message in fewer turns. Does nothing to other descriptors.
  func widenPipe() {
    let setPipeSize: Int32 = 1031
    _ = fcntl(number, setPipeSize, Int32(1 << 20))
  }

  /// How many bytes came: 0 at the end, nil if there are none yet.
  package func read(into room: UnsafeMutableRawBufferPointer) throws(SystemError) -> Int? {
    try Self.transfer("read") { Glibc.read(number, room.baseAddress, room.count) }
  }

  /// How many bytes went; nil if there is no room yet.
  package func write(_ bytes: UnsafeRawBufferPointer) throws(SystemError) -> Int? {
    try Self.transfer("write") { Glibc.write(number, bytes.baseAddress, bytes.count) }
  }

  package func writeAll(_ bytes: [UInt8]) throws(SystemError) { try writeAll(bytes[...]) }

  package func writeAll(_ bytes: ArraySlice<UInt8>) throws(SystemError) {
    var rest = bytes
    while !rest.isEmpty {
      let count = try rest.withUnsafeBufferPointer { part throws(SystemError) in try write(UnsafeRawBufferPointer(part))
      }
      if let count { rest.removeFirst(count) } else { wait(for: POLLOUT) }
    }
  }

  /// Reads up to `limit` bytes, which is fewer only at the end. It waits for them if it must.
  package func read(upTo limit: Int, stoppingEarly: Bool = false) throws(SystemError) -> [UInt8] {
    var bytes = [UInt8](unsafeUninitializedCapacity: limit) { _, count in count = limit }
    var filled = 0
    while filled < limit && (filled == 0 || !stoppingEarly) {
      let count = try bytes.withUnsafeMutableBufferPointer { room throws(SystemError) in
        try read(into: UnsafeMutableRawBufferPointer(UnsafeMutableBufferPointer(rebasing: room[filled...])))
      }
      if count == 0 { break }
      if let count { filled += count } else { wait(for: POLLIN) }
    }
    bytes.removeLast(limit - filled)
    return bytes
  }

  /// Throws away what a descriptor that never blocks has ready.
  func drain() {
    withUnsafeTemporaryAllocation(byteCount: 256, alignment: 1) { room in
      while (try? read(into: room)) ?? 0 > 0 {}
    }
  }

  private func wait(for event: Int32) {
    var entry = pollfd(fd: number, events: Int16(event), revents: 0)
    poll(&entry, 1, -1)
  }

  private static func transfer(_ action: String, _ call: () -> Int) throws(SystemError) -> Int? {
    while true {
      let count = call()
      if count >= 0 { return count }
      if errno == EAGAIN { return nil }
      if errno != EINTR { throw SystemError(action) }
    }
  }
}

extension stat {
  var kind: mode_t { st_mode & S_IFMT }
}
