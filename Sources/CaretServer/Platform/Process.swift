import Glibc

/// Threads, signals and clocks.
package enum Process {
  /// The end of a pipe that a signal handler writes to. Set once, before any handler is installed.
  nonisolated(unsafe) private static var signalPipe: Int32 = -1

  /// Milliseconds on a clock that never goes back.
  package static var now: Int {
    var time = timespec()
    clock_gettime(CLOCK_MONOTONIC, &time)
    return time.tv_sec * 1000 + time.tv_nsec / 1_000_000
  }

  package static func variable(_ name: String) -> String? {
    getenv(name).map { String(cString: $0) }.flatMap { $0.isEmpty ? nil : $0 }
  }

  /// Runs `body` on a thread of its own. False if the system has none to give.
  static func detach(_ body: @escaping @Sendable () -> Void) -> Bool {
    final class Box {
      let body: () -> Void
      init(_ body: @escaping () -> Void) { self.body = body }
    }
    let box = Unmanaged.passRetained(Box(body))
    var thread = pthread_t()
    let status = pthread_create(
      &thread, nil,
      { pointer in
        pointer.map { Unmanaged<Box>.fromOpaque($0).takeRetainedValue() }?.body()
        return nil
      }, box.toOpaque())
    if status == 0 { pthread_detach(thread) } else { box.release() }
    return status == 0
  }

  /// Makes a closed pipe and a file past the size limit into failed writes, where they would end the process.
  package static func ignoreWriteSignals() {
    signal(SIGPIPE, SIG_IGN)
    signal(SIGXFSZ, SIG_IGN)
  }

  /// A descriptor that becomes readable when the process is asked to stop.
  static func catchStopSignals() throws(SystemError) -> Descriptor {
    let (reading, writing) = try Descriptor.makePipe()
    signalPipe = writing.number
    var stops = sigset_t()
    sigemptyset(&stops)
    for number in [SIGTERM, SIGINT, SIGHUP] {
      sigaddset(&stops, number)
      signal(number) { _ in
        var byte: UInt8 = 0
        _ = write(Process.signalPipe, &byte, 1)
      }
    }
    // A parent's worker thread passes its blocked signals on, and the daemon could then never be stopped.
    pthread_sigmask(SIG_UNBLOCK, &stops, nil)
    return reading
  }

  /// Starts this program again in a session of its own, with no terminal and no pipes of ours.
  static func startDetachedCopy(arguments: [String]) throws(SystemError) {
    guard let program = Path.resolved("/proc/self/exe") else { throw SystemError("find this program") }
    var (actions, attributes) = (posix_spawn_file_actions_t(), posix_spawnattr_t())
    posix_spawn_file_actions_init(&actions)
    posix_spawnattr_init(&attributes)
    let argv = ([program] + arguments).map { strdup($0) }
    defer {
      posix_spawn_file_actions_destroy(&actions)
      posix_spawnattr_destroy(&attributes)
      for argument in argv { free(argument) }
    }
    for number: Int32 in 0...2 { posix_spawn_file_actions_addopen(&actions, number, "/dev/null", O_RDWR, 0) }
    let newSession: Int16 = 0x80
    posix_spawnattr_setflags(&attributes, newSession)
    signal(SIGCHLD, SIG_IGN)
    var child = pid_t()
    let status = posix_spawn(&child, program, &actions, &attributes, argv + [nil], environ)
    guard status == 0 else { throw SystemError("start \(program)", code: status) }
  }
}
