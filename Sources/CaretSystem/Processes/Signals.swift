import Glibc

/// How this process takes signals.
package enum Signals {
  /// Raised by a write to a closed pipe, and by one past the limit on a file's size.
  static let ofFailedWrites = [SIGPIPE, SIGXFSZ]
  /// A terminal sends these to a command and to the program that started it.
  static let ofKeyboard = [SIGINT, SIGQUIT]
  private static let ofStopping = [SIGTERM, SIGINT, SIGHUP]

  /// The end of a pipe that a signal handler writes to. Set once, before any handler is installed.
  nonisolated(unsafe) private static var stopPipe: Int32 = -1

  /// Makes such a write fail, where it would end the process.
  package static func ignoreFailedWrites() { for number in ofFailedWrites { signal(number, SIG_IGN) } }

  /// For a process that is about to run a command, wait for it, and go on however that ends.
  package static func leaveToChild() {
    for number in ofKeyboard { signal(number, SIG_IGN) }
    signal(SIGCHLD, SIG_DFL)
  }

  /// A descriptor that becomes readable when the process is asked to stop.
  package static func catchStopRequests() throws(SystemError) -> Descriptor {
    let (reading, writing) = try Descriptor.makeWakingPipe()
    stopPipe = writing.number
    for number in ofStopping {
      signal(number) { _ in
        var byte: UInt8 = 0
        _ = write(Signals.stopPipe, &byte, 1)
      }
    }
    // A parent's worker thread passes its blocked signals on, and the daemon could then never be stopped.
    var stops = set(of: ofStopping)
    pthread_sigmask(SIG_UNBLOCK, &stops, nil)
    return reading
  }

  static func set(of numbers: [Int32]) -> sigset_t {
    var set = sigset_t()
    sigemptyset(&set)
    for number in numbers { sigaddset(&set, number) }
    return set
  }
}
