import CaretClient

/// `caretd stop`. It stops a daemon of any version, and returns once that has gone.
enum StopCommand {
  static func perform(_ invocation: Invocation) throws -> Int32 {
    guard let daemon = try DaemonClient.shared(at: invocation[.socket]) else {
      try Console.print("No shared daemon is running.")
      return ExitStatus.success
    }
    try Console.print("Stopped the daemon, process \(try daemon.stopDaemon()).")
    return ExitStatus.success
  }
}
