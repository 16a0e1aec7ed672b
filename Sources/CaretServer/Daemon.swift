import CaretSystem

/// The ways to run the daemon. Each gives the process's exit status.
package enum Daemon {
  /// How long a shared daemon outlives its last client.
  package static let defaultIdleSeconds = 600

  /// A private daemon on stdin and stdout.
  package static func serveStdio(trace: FilePath?, keepsJournal: Bool) throws(SystemError) -> Int32 {
    let input = Descriptor.standardInput
    let output = Descriptor.standardOutput
    guard input.isOpen, output.isOpen else { throw SystemError(message: "stdin or stdout is closed") }
    Heap.favourSpeed()
    input.widenPipe()
    output.widenPipe()
    // A terminal's mode is shared with the shell, so only a pipe or a socket is made not to block.
    let wasBlocking = !output.isTerminal && output.setBlocking(false)
    defer { if wasBlocking { output.setBlocking(true) } }
    return try EventLoop(trace: trace, keepsJournal: keepsJournal).run(input: input, output: output)
  }

  /// A shared daemon on a socket (nil: the default).
  package static func serve(socket: FilePath?, idleSeconds: Int?, trace: FilePath?, keepsJournal: Bool)
    throws(SystemError) -> Int32
  {
    Heap.favourSharing()
    let loop = try EventLoop(trace: trace, keepsJournal: keepsJournal)
    let socket = try SharedSocket(listeningAt: socket)
    Process.leaveWorkingFolder()
    return loop.run(socket: socket, idleSeconds: idleSeconds ?? defaultIdleSeconds)
  }
}
