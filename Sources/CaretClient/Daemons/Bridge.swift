import CaretSystem

/// Joins stdin and stdout to the shared daemon.
package enum Bridge {
  /// A daemon that has not come up by then is started again: it may have met one that was just ending.
  private static let startPatience = Duration.milliseconds(500)
  package static let mostStarts = 20

  /// Starts the daemon if need be, and gives the exit status when it ends the connection.
  /// No `socket` means the user's default.
  package static func run(socket: FilePath?) throws -> Int32 {
    Signals.ignoreFailedWrites()
    let path = try SharedSocket.path(socket)
    // A daemon that is just ending may not answer, and then makes room for a new one.
    if let running = try DaemonClient.shared(at: path) {
      do { try running.initialize(name: "caretd connect") } catch { if running.isOlder { throw error } }
    }
    if try !handOver(to: path) { try forward(to: path) }
    guard try SharedSocket.connect(to: path) != nil else { throw Failure("the daemon at \(path) has gone") }
    return ExitStatus.success
  }

  /// Lets the daemon use stdin and stdout itself, and waits until it is done. False if it cannot.
  private static func handOver(to path: FilePath) throws -> Bool {
    let streams = [Descriptor.standardInput, .standardOutput]
    guard streams.allSatisfy(\.isStream) else { return false }
    let daemon = try SharedSocket.connect(to: path) ?? startDaemon(at: path)
    defer { daemon.close() }
    let blocking = streams.filter { $0.setBlocking(false) }
    defer { for stream in blocking { stream.setBlocking(true) } }
    guard Handover.offer(input: .standardInput, output: .standardOutput, to: daemon) else { return false }
    _ = try? daemon.readSome()
    return true
  }

  private static func forward(to path: FilePath) throws {
    let daemon = try SharedSocket.connect(to: path) ?? startDaemon(at: path)
    let inputFault = Locked<SystemError?>(nil)
    let isForwarding = Threads.start {
      let fault = copy(from: .standardInput, to: daemon, toDo: "read standard input")
      inputFault.withLock { $0 = fault }
      daemon.endOutput()
    }
    guard isForwarding else { throw Failure("cannot start a thread") }
    let outputFault = copy(from: daemon, to: .standardOutput, toDo: "write standard output")
    if let fault = outputFault ?? inputFault.withLock({ $0 }) { throw fault }
  }

  package static func startDaemon(at path: FilePath, tries: Int = mostStarts) throws -> Descriptor {
    for _ in 0..<tries {
      try SharedSocket.openLock(for: path).close()
      try Subprocess.startDetachedCaretd(["serve", "--socket", path])
      if let daemon = try retrying(for: startPatience, { try SharedSocket.connect(to: path) }) { return daemon }
    }
    throw Failure("no daemon came up at \(path); run `caretd serve` to see why")
  }

  /// Gives the fault that stopped it, as a failure of `action`. It is none that either end has gone.
  private static func copy(from source: Descriptor, to sink: Descriptor, toDo action: String) -> SystemError? {
    do {
      while case let bytes = try source.readSome(), !bytes.isEmpty { try sink.writeAll(bytes) }
      return nil
    } catch {
      return error.isPeerGone ? nil : error.reworded(as: action)
    }
  }
}
