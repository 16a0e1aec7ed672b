import Glibc

/// The ways to run the daemon. Each gives the process's exit status.
package enum Daemon {
  package static let version = "0.1.0"
  /// How long a shared daemon outlives its last client.
  package static let defaultIdleSeconds = 600
  /// How often, and how many milliseconds apart, `bridge` tries to reach the daemon that it started.
  private static let connecting = (tries: 2000, pause: 5, triesPerStart: 100)

  /// A private daemon on stdin and stdout.
  package static func serveStdio(trace: String?) throws(SystemError) -> Int32 {
    let (input, output) = (Descriptor(STDIN_FILENO), Descriptor(STDOUT_FILENO))
    guard input.status != nil, output.status != nil else { throw SystemError(message: "stdin or stdout is closed") }
    input.widenPipe()
    output.widenPipe()
    // A terminal's mode is shared with the shell, so only a pipe or a socket is made not to block.
    let wasBlocking = isatty(output.number) == 0 && output.setBlocking(false)
    defer { if wasBlocking { output.setBlocking(true) } }
    return try EventLoop(trace: trace).run(input: input, output: output)
  }

  /// A shared daemon on a socket (nil: the default).
  package static func serve(socket: String?, idleSeconds: Int?, trace: String?) throws(SystemError) -> Int32 {
    let loop = try EventLoop(trace: trace)
    let socket = try SharedSocket(listeningAt: socket)
    // It may live long, and should not keep the folder that it was started in busy.
    _ = chdir("/")
    return loop.run(socket: socket, idleSeconds: idleSeconds ?? defaultIdleSeconds)
  }

  /// Joins stdin and stdout to the shared daemon, starting it if need be.
  package static func bridge(socket: String?) throws(SystemError) -> Int32 {
    Process.ignoreWriteSignals()
    let path = try SharedSocket.path(socket)
    let daemon = try connect(startingAt: path)
    let isForwarding = Process.detach {
      try? copy(from: Descriptor(STDIN_FILENO), to: daemon)
      SharedSocket.endOutput(of: daemon)
    }
    guard isForwarding else { throw SystemError(message: "cannot start a thread") }
    try? copy(from: daemon, to: Descriptor(STDOUT_FILENO))
    guard try SharedSocket.connect(to: path) != nil else {
      throw SystemError(message: "the daemon at \(path) has gone")
    }
    return 0
  }

  private static func connect(startingAt path: String) throws(SystemError) -> Descriptor {
    for attempt in 0..<connecting.tries {
      if let number = try SharedSocket.connect(to: path) { return Descriptor(number) }
      if attempt % connecting.triesPerStart == 0 {
        try SharedSocket.openLock(for: path).close()
        try Process.startDetachedCopy(arguments: ["serve", "--socket", path])
      }
      usleep(UInt32(connecting.pause * 1000))
    }
    throw SystemError(message: "no daemon came up at \(path); run `caretd serve` to see why")
  }

  private static func copy(from source: Descriptor, to sink: Descriptor) throws(SystemError) {
    while case let bytes = try source.read(upTo: 64 << 10, stoppingEarly: true), !bytes.isEmpty {
      try sink.writeAll(bytes)
    }
  }
}
