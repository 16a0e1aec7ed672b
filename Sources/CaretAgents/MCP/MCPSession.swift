import CaretClient
import CaretRPC
import CaretSystem

/// `caretd mcp` on standard input and output. Tools run one after another. While one waits for the daemon, a `ping` is
/// answered and a cancellation is heard.
package final class MCPSession {
  private typealias Line = Result<[UInt8], RPCError>

  private var reader = FrameReader(framing: .lines)
  private var hasEnded = false
  private var waiting: [(line: Line, id: JSON?)] = []
  private var running: (id: JSON?, isCancelled: Bool) = (nil, false)
  private let version: String

  private init(version: String) { self.version = version }

  /// Serves until the input ends. No `roots` means the working folder.
  package static func run(roots: [FilePath], socket: FilePath?, version: String) throws -> Int32 {
    Signals.ignoreFailedWrites()
    let session = MCPSession(version: version)
    let daemons = Daemons(socket: socket) {
      try? session.read(timeout: .zero)
      return session.running.isCancelled
    }
    let workbench = Workbench(roots: try Roots(roots), daemons: daemons)
    try session.serve(MCPServer(version: version, tools: workbench.perform))
    return ExitStatus.success
  }

  private func serve(_ server: MCPServer) throws {
    var server = server
    while !hasEnded || !waiting.isEmpty {
      try read(timeout: waiting.isEmpty ? nil : .zero)
      guard !waiting.isEmpty, case (let line, let id) = waiting.removeFirst() else { continue }
      running = (id, false)
      let answer = server.answer(line)
      if !running.isCancelled { try send(answer) }
      running = (nil, false)
    }
  }

  private func read(timeout: Duration?) throws {
    guard !hasEnded, try Descriptor.wait(toRead: .standardInput, timeout: timeout).canRead else { return }
    try reader.fill { room in
      let count = try Descriptor.standardInput.read(into: room)
      hasEnded = count == 0
      return count ?? 0
    }
    if hasEnded { reader.end() }
    while let line = reader.next() {
      switch try? Message(JSON(parsing: line.get())) {
      case .request(_, "ping", _)?:
        var idle = MCPServer(version: version) { _, _ in "" }
        try send(idle.answer(line))
      case .notification("notifications/cancelled", let params)?:
        guard let id = params?["requestId"] else { continue }
        waiting.removeAll { $0.id == id }
        if running.id == id { running.isCancelled = true }
      case .request(let id, _, _)?: waiting.append((line, id))
      default: waiting.append((line, nil))
      }
    }
  }

  private func send(_ answer: JSON?) throws {
    if let answer { try Descriptor.standardOutput.writeAll(answer.encoded + [0x0A]) }
  }
}
