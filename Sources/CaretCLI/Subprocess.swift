import CaretServer
import Glibc

/// A child process. It shares this one's environment and standard error.
struct Subprocess {
  private let id: pid_t

  /// Starts `arguments`, looking the program up in PATH. No shell is involved.
  init(_ arguments: [String], program: String? = nil, input: Descriptor? = nil, output: Descriptor? = nil)
    throws
  {
    var (actions, attributes, signals) = (posix_spawn_file_actions_t(), posix_spawnattr_t(), sigset_t())
    posix_spawn_file_actions_init(&actions)
    posix_spawnattr_init(&attributes)
    let words = arguments.map { strdup($0) }
    defer {
      posix_spawn_file_actions_destroy(&actions)
      posix_spawnattr_destroy(&attributes)
      for word in words { free(word) }
    }
    if let input { posix_spawn_file_actions_adddup2(&actions, input.number, STDIN_FILENO) }
    if let output { posix_spawn_file_actions_adddup2(&actions, output.number, STDOUT_FILENO) }
    sigemptyset(&signals)
    posix_spawnattr_setsigmask(&attributes, &signals)
    // This process ignores them; the child should not.
    for number in [SIGPIPE, SIGXFSZ] { sigaddset(&signals, number) }
    posix_spawnattr_setsigdefault(&attributes, &signals)
    posix_spawnattr_setflags(&attributes, Int16(POSIX_SPAWN_SETSIGDEF | POSIX_SPAWN_SETSIGMASK))

    var id: pid_t = 0
    let code = posix_spawnp(&id, program ?? arguments[0], &actions, &attributes, words + [nil], environ)
    guard code == 0 else { throw SystemError("start", code: code) }
    self.id = id
  }

  /// Starts this very program again.
  static func caretd(_ arguments: [String], on stream: Descriptor? = nil) throws -> Subprocess {
    try Subprocess(["caretd"] + arguments, program: "/proc/self/exe", input: stream, output: stream)
  }

  /// Runs `arguments` on `input`, and gives what it printed. Throws unless it succeeds.
  static func output(of arguments: [String], input: ArraySlice<UInt8>) throws -> [UInt8] {
    let (feed, drain) = (try Descriptor.blockingPipe(), try Descriptor.blockingPipe())
    let child = try Subprocess(arguments, input: feed.reading, output: drain.writing)
    feed.reading.close()
    drain.writing.close()
    defer { drain.reading.close() }
    do {
      let output = try exchange(input, through: feed.writing, for: drain.reading)
      if let fault = child.wait() { throw Failure(fault) }
      return output
    } catch {
      child.stop()
      throw error
    }
  }

  /// Waits for the end, and says what was wrong with it, if anything.
  @discardableResult func wait() -> String? {
    var status: Int32 = 0
    while waitpid(id, &status, 0) < 0 {
      if errno != EINTR { return SystemError("wait").description }
    }
    if status == 0 { return nil }
    return status & 0x7F == 0 ? "exited with status \(status >> 8 & 0xFF)" : "was killed by signal \(status & 0x7F)"
  }

  /// Ends the child, unless it has been waited for.
  func stop(by signal: Int32 = SIGTERM) {
    if waitpid(id, nil, WNOHANG) == 0 { kill(id, signal) }
  }

  /// Writes and reads by turns, since a filter may print before it has read everything. Closes `feed`.
  private static func exchange(_ input: ArraySlice<UInt8>, through feed: Descriptor, for drain: Descriptor)
    throws -> [UInt8]
  {
    var (unsent, output, isDraining) = (input, [UInt8](), true)
    Process.ignoreWriteSignals()
    feed.setBlocking(false)
    do {
      defer { feed.close() }
      while !unsent.isEmpty {
        let ready = try Descriptor.wait(toRead: isDraining ? drain : nil, toWrite: feed)
        if ready.canRead { isDraining = try drain.read(appendingTo: &output) }
        if ready.canWrite, try !feed.write(from: &unsent) { break }
      }
    }
    while isDraining { isDraining = try drain.read(appendingTo: &output) }
    return output
  }
}
