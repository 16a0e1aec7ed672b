import CaretAgents
import CaretRPC
import CaretText

enum AgentLaws {
  /// Each request gets one answer of one line, and a tool only ever gets arguments that make sense.
  static func mcp(_ input: [UInt8]) throws {
    var calls: [ToolCall] = []
    var server = MCPServer(version: "0") { call, _ in
      calls.append(call)
      return "done"
    }
    for line in input.split(separator: .lf).map(Array.init) {
      let answer = server.answer(.success(line))?.encoded
      try require(answer?.contains(.lf) != true, "an answer is one line")
      let parsed = try answer.map { try JSON(parsing: $0) }
      switch try? Message(JSON(parsing: line)) {
      case .request(let id, _, _)?:
        guard case .response(id, _)? = try parsed.map(Message.init) else {
          throw BrokenLaw(description: "a request is answered under its id")
        }
      case .notification?, .response?: try require(answer == nil, "only a request is answered")
      case nil: break
      }
    }
    try require(calls.allSatisfy(isSound), "a tool gets sound arguments: \(calls)")
  }

  /// An event is refused or ignored, or else it names a file from the root and makes a request that can be sent.
  static func hook(_ input: [UInt8]) throws {
    guard let event = try? HookEvent(parsing: input) else { return }
    for request in event.requests {
      try require(request.path.isAbsolute && !request.path.bytes.contains(0), "it names a file")
      let params = Field(try JSON(parsing: request.params.encoded))
      try require((try? params["session"].string()) != nil, "the daemon takes its session")
    }
  }

  private static func isSound(_ call: ToolCall) -> Bool {
    switch call {
    case .read(let path, let line, let limit, let column):
      !path.bytes.contains(0) && min(line, column) >= 1 && limit ?? 1 >= 1
    case .edit(let path, let old, let new, _, _): !path.bytes.contains(0) && !old.isEmpty && old != new
    case .write(let path, let text, _): !(path.bytes + text).contains(0)
    case .changes(let path): !path.bytes.contains(0)
    case .reveal(let path, let lines): !path.bytes.contains(0) && lines.lowerBound >= 1
    case .editors: true
    }
  }
}
