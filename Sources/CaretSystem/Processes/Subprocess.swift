import Glibc

/// A child process. It shares this one's environment.
package struct Subprocess {
  package enum Streams {
    /// Those of this process, but for the ones given.
    case shared(input: Descriptor? = nil, output: Descriptor? = nil)
    /// None: the child has a session of its own, with no terminal, and inherits no descriptor.
    case detached
    /// Only these.
    case only(input: Descriptor? = nil, output: Descriptor)
  }

  private let id: pid_t

  /// Looks `program` up in PATH unless it has a slash. No shell is involved.
  ///
  /// - Parameter name: what the child takes itself to be called, if not `program`.
  package init(_ program: FilePath, named name: Argument? = nil, arguments: [Argument], streams: Streams)
    throws(SystemError)
  {
    var actions = posix_spawn_file_actions_t()
    var attributes = posix_spawnattr_t()
    posix_spawn_file_actions_init(&actions)
    posix_spawnattr_init(&attributes)
    let words = ([name ?? program] + arguments).map { strdup($0.cString) }
    defer {
      posix_spawn_file_actions_destroy(&actions)
      posix_spawnattr_destroy(&attributes)
      for word in words { free(word) }
    }

    var flags = POSIX_SPAWN_SETSIGDEF | POSIX_SPAWN_SETSIGMASK
    switch streams {
    case .shared(let input, let output):
      if let input { posix_spawn_file_actions_adddup2(&actions, input.number, STDIN_FILENO) }
      if let output { posix_spawn_file_actions_adddup2(&actions, output.number, STDOUT_FILENO) }
    case .only(let input, let output):
      for number: Int32 in [0, 2] { posix_spawn_file_actions_addopen(&actions, number, "/dev/null", O_RDWR, 0) }
      if let input { posix_spawn_file_actions_adddup2(&actions, input.number, STDIN_FILENO) }
      posix_spawn_file_actions_adddup2(&actions, output.number, STDOUT_FILENO)
    case .detached:
      for number: Int32 in 0...2 { posix_spawn_file_actions_addopen(&actions, number, "/dev/null", O_RDWR, 0) }
      for number in Descriptor.openNumbers where number > 2 { posix_spawn_file_actions_addclose(&actions, number) }
      flags |= Self.newSessionFlag
    }
    // The child should not inherit what this process blocks or ignores.
    var blocked = Signals.set(of: [])
    var restored = Signals.set(of: Signals.ofFailedWrites + Signals.ofKeyboard + [SIGCHLD])
    posix_spawnattr_setsigmask(&attributes, &blocked)
    posix_spawnattr_setsigdefault(&attributes, &restored)
    posix_spawnattr_setflags(&attributes, Int16(flags))

    var id: pid_t = 0
    let code = posix_spawnp(&id, program.cString, &actions, &attributes, words + [nil], environ)
    guard code == 0 else { throw SystemError("start", code: code) }
    self.id = id
  }

  /// Runs a program to its end, and gives what it printed; nil if it failed.
  package static func output(of program: FilePath, _ arguments: [Argument]) -> [UInt8]? {
    run(program, arguments).flatMap { $0.status == 0 ? $0.output : nil }
  }

  /// The same with some input, and with its `exitStatus`; nil if it did not start.
  package static func run(_ program: FilePath, _ arguments: [Argument], input: [UInt8] = []) -> (
    status: Int32, output: [UInt8]
  )? {
    guard let (ours, theirs) = try? Descriptor.makeSocketPair() else { return nil }
    defer { ours.close() }
    let child = try? Subprocess(program, arguments: arguments, streams: .only(input: theirs, output: theirs))
    theirs.close()
    guard let child else { return nil }
    Signals.ignoreFailedWrites()
    ours.setBlocking(false)
    var (unsent, printed) = (input[...], [UInt8]())
    while !unsent.isEmpty, let ready = try? Descriptor.wait(toRead: ours, toWrite: ours) {
      if ready.canRead {
        guard let more = try? ours.readSome(), !more.isEmpty else { break }
        printed += more
      }
      if ready.canWrite, (try? ours.writeSome(of: &unsent)) != true { break }
    }
    ours.endOutput()
    ours.setBlocking(true)
    while let more = try? ours.readSome(), !more.isEmpty { printed += more }
    return (child.exitStatus(), printed)
  }

  /// Starts this very program again, with `stream` as its input and output.
  package static func caretd(_ arguments: [Argument], on stream: Descriptor? = nil) throws(SystemError) -> Subprocess {
    try Subprocess(
      Process.ownProgram, named: "caretd", arguments: arguments, streams: .shared(input: stream, output: stream))
  }

  /// This program's path when it was first asked for. After an upgrade the new program is there.
  package static let installedCaretd = Process.ownProgram.resolved

  /// Starts this program again, to outlive this process. From then on, no child can be waited for.
  package static func startDetachedCaretd(_ arguments: [Argument]) throws(SystemError) {
    guard let program = installedCaretd else { throw SystemError("find this program") }
    signal(SIGCHLD, SIG_IGN)
    do {
      _ = try Subprocess(program, arguments: arguments, streams: .detached)
    } catch {
      throw error.reworded(as: "start \(program)")
    }
  }

  /// Waits for the end, and says what was wrong with it, if anything.
  @discardableResult package func wait() -> String? {
    var status: Int32 = 0
    while waitpid(id, &status, 0) < 0 {
      if errno != EINTR { return SystemError("wait").description }
    }
    if status == 0 { return nil }
    return status & 0x7F == 0 ? "exited with status \(status >> 8 & 0xFF)" : "was killed by signal \(status & 0x7F)"
  }

  /// Waits for the end, and gives the status as a shell does: 128 more than the signal, if one ended it.
  package func exitStatus() -> Int32 {
    var status: Int32 = 0
    while waitpid(id, &status, 0) < 0 {
      if errno != EINTR { return 127 }
    }
    return status & 0x7F == 0 ? status >> 8 & 0xFF : 128 + status & 0x7F
  }

  /// Asks the child to end, unless it has been waited for.
  package func stop() { send(SIGTERM) }

  /// Ends the child without asking, unless it has been waited for.
  package func kill() { send(SIGKILL) }

  private func send(_ signal: Int32) {
    if waitpid(id, nil, WNOHANG) == 0 { Glibc.kill(id, signal) }
  }
}
