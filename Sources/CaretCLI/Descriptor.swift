import CaretRPC
import Glibc

/// An open file, pipe or socket. Whoever made it closes it.
struct Descriptor {
  static let input = Descriptor(raw: STDIN_FILENO)
  static let output = Descriptor(raw: STDOUT_FILENO)
  static let error = Descriptor(raw: STDERR_FILENO)

  /// Longer input is refused: no message could carry it.
  private static let inputLimit = Framing.messageLimit
  private static let readSize = 64 << 10

  let raw: Int32

  /// Two connected sockets, which no child inherits unless it is handed one.
  static func socketPair() throws(Failure) -> (Descriptor, Descriptor) {
    try pair { socketpair(AF_UNIX, Int32(SOCK_STREAM.rawValue), 0, $0) }
  }

  static func pipe() throws(Failure) -> (reading: Descriptor, writing: Descriptor) { try pair { Glibc.pipe($0) } }

  func close() { Glibc.close(raw) }

  func stopBlocking() { _ = fcntl(raw, F_SETFL, fcntl(raw, F_GETFL) | O_NONBLOCK) }

  /// Waits for some bytes. Zero means the end.
  func read(into room: UnsafeMutableRawBufferPointer) throws(Failure) -> Int {
    while true {
      let count = Glibc.read(raw, room.baseAddress, room.count)
      if count >= 0 { return count }
      if errno == ECONNRESET { return 0 }
      guard errno == EINTR || errno == EAGAIN else { throw Failure(errno: errno) }
      _ = try Self.wait(toRead: self)
    }
  }

  /// Waits for some bytes and appends them. False means the end.
  func read(appendingTo bytes: inout [UInt8]) throws(Failure) -> Bool {
    let piece = try [UInt8](unsafeUninitializedCapacity: Self.readSize) { room, count throws(Failure) in
      count = try read(into: UnsafeMutableRawBufferPointer(room))
    }
    guard bytes.count + piece.count <= Self.inputLimit else {
      throw Failure("over the limit of \(Self.inputLimit >> 20) MiB")
    }
    bytes += piece
    return !piece.isEmpty
  }

  func readToEnd() throws(Failure) -> [UInt8] {
    var bytes: [UInt8] = []
    while try read(appendingTo: &bytes) {}
    return bytes
  }

  /// Writes what there is room for, and drops it from `bytes`. False means that nobody reads any more.
  func write(from bytes: inout ArraySlice<UInt8>) throws(Failure) -> Bool {
    let (count, code) = bytes.withUnsafeBytes { (Glibc.write(raw, $0.baseAddress, $0.count), errno) }
    if count >= 0 { bytes.removeFirst(count) }
    if count >= 0 || code == EINTR || code == EAGAIN { return true }
    if code == EPIPE || code == ECONNRESET { return false }
    throw Failure("cannot write: \(Failure(errno: code))")
  }

  func write(_ bytes: [UInt8]) throws(Failure) {
    var rest = bytes[...]
    while !rest.isEmpty {
      guard try write(from: &rest) else { throw Failure("the output was closed") }
      if !rest.isEmpty { _ = try Self.wait(toWrite: self) }
    }
  }

  /// Takes the advisory lock, which closing gives up. False means that another process holds it.
  func tryLock() -> Bool { flock(raw, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK }

  /// Waits until either is ready or has ended, or for `timeout`.
  static func wait(toRead reader: Descriptor? = nil, toWrite writer: Descriptor? = nil, timeout: Duration? = nil)
    throws(Failure) -> (canRead: Bool, canWrite: Bool)
  {
    var watched = [
      pollfd(fd: reader?.raw ?? -1, events: Int16(POLLIN), revents: 0),
      pollfd(fd: writer?.raw ?? -1, events: Int16(POLLOUT), revents: 0),
    ]
    let milliseconds = timeout.map { Int32(max(0, $0 / .milliseconds(1)).rounded(.up)) } ?? -1
    guard poll(&watched, 2, milliseconds) >= 0 || errno == EINTR else { throw Failure(errno: errno) }
    return (watched[0].revents != 0, watched[1].revents != 0)
  }

  private static func pair(_ make: (UnsafeMutablePointer<Int32>) -> Int32) throws(Failure) -> (Descriptor, Descriptor) {
    var ends: [Int32] = [-1, -1]
    guard make(&ends) == 0 else { throw Failure(errno: errno) }
    for end in ends { _ = fcntl(end, F_SETFD, FD_CLOEXEC) }
    return (Descriptor(raw: ends[0]), Descriptor(raw: ends[1]))
  }
}

extension Descriptor {
  init(reading path: String) throws(Failure) {
    raw = open(path, O_RDONLY | O_CLOEXEC | O_NOCTTY)
    if raw < 0 { throw Failure(errno: errno) }
  }
}

extension Failure {
  init(errno code: Int32) { self.init(String(cString: strerror(code))) }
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
