import Glibc

/// A file descriptor. Whoever opened it closes it, and no child process inherits it unless it is handed one.
package struct Descriptor: Sendable {
  package static var standardInput: Descriptor { Descriptor(number: STDIN_FILENO) }
  package static var standardOutput: Descriptor { Descriptor(number: STDOUT_FILENO) }
  package static var standardError: Descriptor { Descriptor(number: STDERR_FILENO) }

  package let number: Int32

  private init(number: Int32) { self.number = number }

  /// The result of a call that gives a descriptor or -1.
  init(_ result: Int32, orFailTo action: @autoclosure () -> String) throws(SystemError) {
    let code = errno
    guard result >= 0 else { throw SystemError(action(), code: code) }
    number = result
    _ = fcntl(number, F_SETFD, FD_CLOEXEC)
  }

  /// Two ends that block.
  package static func makePipe() throws(SystemError) -> (reading: Descriptor, writing: Descriptor) {
    try makePair { pipe($0) }
  }

  /// Two ends that never block, by which a thread or a signal handler wakes the loop.
  package static func makeWakingPipe() throws(SystemError) -> (reading: Descriptor, writing: Descriptor) {
    let ends = try makePipe()
    ends.reading.setBlocking(false)
    ends.writing.setBlocking(false)
    return ends
  }

  /// Two connected ends that block.
  package static func makeSocketPair() throws(SystemError) -> (Descriptor, Descriptor) {
    try makePair { socketpair(AF_UNIX, Int32(SOCK_STREAM.rawValue), 0, $0) }
  }

  package func close() { _ = Glibc.close(number) }

  /// Tells the other end of a socket that no more will be sent.
  package func endOutput() { shutdown(number, Int32(SHUT_WR)) }

  package var isOpen: Bool { fcntl(number, F_GETFD) >= 0 }

  package var isTerminal: Bool { isatty(number) == 1 }

  /// Returns whether it was blocking before.
  @discardableResult package func setBlocking(_ blocks: Bool) -> Bool {
    let flags = fcntl(number, F_GETFL)
    _ = fcntl(number, F_SETFL, blocks ? flags & ~O_NONBLOCK : flags | O_NONBLOCK)
    return flags & O_NONBLOCK == 0
  }

  private static func makePair(_ make: (UnsafeMutablePointer<Int32>) -> Int32) throws(SystemError)
    -> (Descriptor, Descriptor)
  {
    var ends: [Int32] = [-1, -1]
    try check(make(&ends), orFailTo: "create a pipe")
    return try (Descriptor(ends[0], orFailTo: "read"), Descriptor(ends[1], orFailTo: "write"))
  }
}
