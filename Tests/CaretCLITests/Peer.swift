import CaretRPC
import CaretSystem
import Foundation
import Testing

/// A client of a real daemon, with one message a line.
final class Peer {
  private let input: FileHandle
  private let output: FileHandle
  private var unread = Data()

  init(writing input: FileHandle, reading output: FileHandle) throws {
    (self.input, self.output) = (input, output)
    try request("initialize", [:])
  }

  /// Waits for the daemon's socket.
  convenience init(of daemon: RunningDaemon) throws {
    let handle = FileHandle(fileDescriptor: try daemon.connect(), closeOnDealloc: true)
    try self.init(writing: handle, reading: handle)
  }

  func write(_ bytes: some Sequence<UInt8>) throws { try input.write(contentsOf: Data(bytes)) }

  func send(_ method: String, _ params: JSON) throws {
    try write(Message.request(id: 1, method: method, params: params).json.encoded + [0x0A])
  }

  /// The result or the error of the next response.
  func answer() throws -> JSON {
    while true {
      let message = try next()
      if let outcome = message["result"] ?? message["error"] { return outcome }
    }
  }

  /// Reads on until such a notification has come.
  func wait(for method: String) throws { while try next()["method"] != .string(method) {} }

  private func next() throws -> JSON {
    while true {
      if let end = unread.firstIndex(of: 0x0A) {
        defer { unread = Data(unread[(end + 1)...]) }
        return try JSON(parsing: Array(unread[..<end]))
      }
      let more = output.availableData
      try #require(!more.isEmpty, "the daemon hung up")
      unread += more
    }
  }

  @discardableResult func request(_ method: String, _ params: JSON) throws -> JSON {
    try send(method, params)
    return try answer()
  }
}

/// `caretd serve` on a sandbox's socket. It is killed with this value.
final class RunningDaemon {
  let id: pid_t
  private let sandbox: Sandbox
  private var hasEnded = false

  /// `prelude` is shell code that runs first, and `wrapper` a command that runs the shell.
  init(in sandbox: Sandbox, prelude: String = ":", wrapper: [String] = [], flags: String = "") throws {
    self.sandbox = sandbox
    signal(SIGPIPE, SIG_IGN)
    id = try sandbox.spawn(wrapper + ["bash", "-c", "\(prelude); exec caretd serve \(flags) 2>log"])
  }

  deinit {
    guard !hasEnded else { return }
    kill(id, SIGKILL)
    id.wait()
  }

  func connect() throws -> Int32 {
    var descriptor: Int32?
    try eventually {
      descriptor = try SharedSocket.connect(to: FilePath(sandbox.folder + "/socket"))?.number
      return descriptor != nil
    }
    return try #require(descriptor)
  }

  /// Waits for its end, after sending a signal if one is given.
  @discardableResult func wait(sending signal: Int32? = nil) throws -> Int32 {
    if let signal { kill(id, signal) }
    var end = siginfo_t()
    try eventually { waitid(P_PID, id_t(id), &end, WEXITED | WNOHANG | WNOWAIT) == 0 && end.si_signo != 0 }
    hasEnded = true
    return id.wait()
  }
}

/// Polls until `holds`. The minute's limit only keeps a broken test from hanging.
func eventually(at source: SourceLocation = #_sourceLocation, _ holds: () throws -> Bool) throws {
  let deadline = ContinuousClock.now + .seconds(60)
  while try !holds() {
    try #require(ContinuousClock.now < deadline, "it never happened", sourceLocation: source)
    usleep(500)
  }
}
