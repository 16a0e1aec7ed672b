import CaretRPC
import CaretServer
import Glibc

/// What a command needs and a daemon does not: children to talk to, and input of unknown length.
extension Descriptor {
  /// Longer input is refused: no message could carry it.
  private static let inputLimit = Framing.messageLimit
  private static let readSize = 64 << 10

  /// Anything that can be read, a pipe too.
  init(reading path: String) throws(SystemError) {
    try self.init(open(path, O_RDONLY | O_NOCTTY), orFailTo: "open")
  }

  /// Two connected ends that block, and that no child inherits unless it is handed one.
  static func socketPair() throws -> (Descriptor, Descriptor) {
    try pair { socketpair(AF_UNIX, Int32(SOCK_STREAM.rawValue), 0, $0) }
  }

  static func blockingPipe() throws -> (reading: Descriptor, writing: Descriptor) { try pair { pipe($0) } }

  /// Waits for some bytes and appends them. False means the end.
  func read(appendingTo bytes: inout [UInt8]) throws -> Bool {
    let piece = try read(upTo: Self.readSize, stoppingEarly: true)
    guard bytes.count + piece.count <= Self.inputLimit else {
      throw Failure("over the limit of \(Self.inputLimit >> 20) MiB")
    }
    bytes += piece
    return !piece.isEmpty
  }

  /// Writes what there is room for, and drops it from `bytes`. False means that nobody reads any more.
  func write(from bytes: inout ArraySlice<UInt8>) throws -> Bool {
    do {
      bytes.removeFirst(try bytes.withUnsafeBytes { try write($0) } ?? 0)
      return true
    } catch let error as SystemError where error.code == EPIPE || error.code == ECONNRESET {
      return false
    }
  }

  /// Takes the advisory lock, which closing gives up. False means that another process holds it.
  func tryLock() -> Bool { flock(number, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK }

  /// Waits until either is ready or has ended, or for `timeout`.
  static func wait(toRead reader: Descriptor?, toWrite writer: Descriptor? = nil, timeout: Duration? = nil)
    throws(SystemError) -> (canRead: Bool, canWrite: Bool)
  {
    var watched = [
      pollfd(fd: reader?.number ?? -1, events: Int16(POLLIN), revents: 0),
      pollfd(fd: writer?.number ?? -1, events: Int16(POLLOUT), revents: 0),
    ]
    let milliseconds = timeout.map { Int32(max(0, $0 / .milliseconds(1)).rounded(.up)) } ?? -1
    guard poll(&watched, 2, milliseconds) >= 0 || errno == EINTR else { throw SystemError("wait") }
    return (watched[0].revents != 0, watched[1].revents != 0)
  }

  private static func pair(_ make: (UnsafeMutablePointer<Int32>) -> Int32) throws -> (Descriptor, Descriptor) {
    var ends: [Int32] = [-1, -1]
    guard make(&ends) == 0 else { throw SystemError("create a pipe") }
    return try (Descriptor(ends[0], orFailTo: "read"), Descriptor(ends[1], orFailTo: "write"))
  }
}

/// Tries `attempt` every few milliseconds until it gives something; nil if it has not after `patience`.
func retrying<Value>(for patience: Duration, _ attempt: () throws -> Value?) rethrows -> Value? {
  let deadline = ContinuousClock.now + patience
  repeat {
    if let value = try attempt() { return value }
    usleep(5000)
  } while ContinuousClock.now < deadline
  return nil
}
