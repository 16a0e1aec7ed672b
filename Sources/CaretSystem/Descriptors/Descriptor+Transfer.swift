import Glibc

/// Reading and writing.
extension Descriptor {
  /// How much of a stream of unknown length is asked for at a time.
  package static var pieceSize: Int { 64 << 10 }

  /// How many bytes came: 0 at the end, nil if there are none yet.
  package func read(into room: UnsafeMutableRawBufferPointer) throws(SystemError) -> Int? {
    try Self.transfer("read") { Glibc.read(number, room.baseAddress, room.count) }
  }

  /// Reads `limit` bytes, or fewer at the end. It waits for them if it must.
  package func read(upTo limit: Int) throws(SystemError) -> [UInt8] { try read(atLeast: limit, atMost: limit) }

  /// Waits for some bytes, and gives those that have come. None means the end.
  package func readSome() throws(SystemError) -> [UInt8] { try read(atLeast: 1, atMost: Self.pieceSize) }

  /// Throws away what a descriptor that never blocks has ready.
  package func drain() {
    withUnsafeTemporaryAllocation(byteCount: 256, alignment: 1) { room in
      while (try? read(into: room)) ?? 0 > 0 {}
    }
  }

  /// How many bytes went; nil if there is no room yet.
  package func write(_ bytes: UnsafeRawBufferPointer) throws(SystemError) -> Int? {
    try Self.transfer("write") { Glibc.write(number, bytes.baseAddress, bytes.count) }
  }

  /// Writes what there is room for, and drops it from `bytes`. False means that nobody reads any more.
  package func writeSome(of bytes: inout ArraySlice<UInt8>) throws(SystemError) -> Bool {
    do {
      bytes.removeFirst(try write(bytes) ?? 0)
      return true
    } catch {
      guard error.isPeerGone else { throw error }
      return false
    }
  }

  package func writeAll(_ bytes: [UInt8]) throws(SystemError) {
    var rest = bytes[...]
    while !rest.isEmpty {
      if let count = try write(rest) { rest.removeFirst(count) } else { _ = try Self.wait(toWrite: self) }
    }
  }

  private func write(_ bytes: ArraySlice<UInt8>) throws(SystemError) -> Int? {
    try bytes.withUnsafeBufferPointer { part throws(SystemError) in try write(UnsafeRawBufferPointer(part)) }
  }

  private func read(atLeast least: Int, atMost limit: Int) throws(SystemError) -> [UInt8] {
    var bytes = [UInt8](unsafeUninitializedCapacity: max(1, limit)) { _, count in count = limit }
    var filled = 0
    while filled < least {
      let count = try bytes.withUnsafeMutableBufferPointer { room throws(SystemError) in
        try read(into: UnsafeMutableRawBufferPointer(UnsafeMutableBufferPointer(rebasing: room[filled...])))
      }
      if count == 0 { break }
      if let count { filled += count } else { _ = try Self.wait(toRead: self) }
    }
    bytes.removeLast(limit - filled)
    return bytes
  }

  static func transfer(_ action: String, _ call: () -> Int) throws(SystemError) -> Int? {
    while true {
      let count = call()
      if count >= 0 { return count }
      if errno == EAGAIN { return nil }
      if errno != EINTR { throw SystemError(action) }
    }
  }
}
