import CaretRPC
import CaretServer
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
      guard let end = unread.firstIndex(of: 0x0A) else {
        let more = output.availableData
        try #require(!more.isEmpty, "the daemon hung up")
        unread += more
        continue
      }
      let message = try JSON(parsing: Array(unread[..<end]))
      unread = Data(unread[(end + 1)...])
      if let outcome = message["result"] ?? message["error"] { return outcome }
    }
  }

  @discardableResult func request(_ method: String, _ params: JSON) throws -> JSON {
    try send(method, params)
    return try answer()
  }
}

/// `caretd serve` on a sandbox's socket. It is killed with this value.
final class RunningDaemon {
  let process = Foundation.Process()
  private let sandbox: Sandbox

  /// `prelude` is shell code that runs first, and `wrapper` a command that runs the shell.
  init(in sandbox: Sandbox, prelude: String = ":", wrapper: [String] = [], flags: String = "") throws {
    self.sandbox = sandbox
    signal(SIGPIPE, SIG_IGN)
    process.executableURL = URL(filePath: "/usr/bin/env")
    process.arguments =
      wrapper + ["bash", "-c", "\(prelude); exec \"$0\" serve --socket socket \(flags) 2>log", Sandbox.caretd]
    process.currentDirectoryURL = URL(filePath: sandbox.folder)
    try process.run()
  }

  deinit { if process.isRunning { kill(process.processIdentifier, SIGKILL) } }

  func connect() throws -> Int32 {
    var descriptor: Int32?
    try eventually {
      descriptor = try SharedSocket.connect(to: sandbox.folder + "/socket")
      return descriptor != nil
    }
    return try #require(descriptor)
  }

  /// Waits for its end, after sending a signal if one is given.
  @discardableResult func wait(sending signal: Int32? = nil) throws -> Int32 {
    if let signal { kill(process.processIdentifier, signal) }
    try eventually { !process.isRunning }
    return process.terminationStatus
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
