import CaretRPC
import CaretStorage
import CaretSystem

/// An event of Claude Code's or Gemini CLI's hooks, as a request to the daemon.
package struct HookEvent {
  /// For each event that matters: who sends it, and whether the tool has run.
  private static let events: [String: (agent: String, isAfter: Bool)] = [
    "PreToolUse": ("claude-code", false), "PostToolUse": ("claude-code", true),
    "BeforeTool": ("gemini-cli", false), "AfterTool": ("gemini-cli", true),
  ]

  /// The event's own name, which the answer repeats.
  package let name: String
  package let agent: String
  package let path: FilePath
  package let method: String
  package let params: JSON

  /// Nil for an event that is not about reading or writing a text file.
  package init?(parsing bytes: consuming [UInt8]) throws {
    let event = try Field(JSON(parsing: bytes)).object()
    name = try event["hook_event_name"].string()
    guard let (agent, isAfter) = Self.events[name], event["tool_response"]["error"].given == nil else { return nil }
    self.agent = agent
    let input = event["tool_input"]
    let details: JSON
    switch try event["tool_name"].string() {
    case "Read", "read_file":
      let isPartial = ["offset", "limit", "start_line", "end_line"].contains { input[$0].given != nil }
      method = isAfter ? "caret/didRead" : "caret/willRead"
      details = isAfter ? ["partial": .bool(isPartial)] : [:]
    case "Write", "write_file":
      method = isAfter ? "caret/didWrite" : "caret/willWrite"
      details = isAfter ? [:] : ["text": try Self.text(input["content"])]
    case "Edit", "replace":
      method = isAfter ? "caret/didWrite" : "caret/willWrite"
      details =
        isAfter
        ? ["partial": true] : try ["old": Self.text(input["old_string"]), "new": Self.text(input["new_string"])]
    default: return nil
    }
    path = try (event["cwd"].given?.filePath() ?? ".").absolute.appending(input["file_path"].filePath())
    // A subagent shares the session's id, and has a memory of its own.
    let session = try [event["session_id"], event["agent_id"]].map { try $0.given?.string(atMost: 256) ?? "" }
    params = details.adding([
      "uri": .string(FileURI.uri(forPath: path)), "session": .string(([agent] + session).joined(separator: " ")),
    ])
  }

  /// A byte order mark is no part of a document.
  private static func text(_ field: Field) throws -> JSON {
    let text = try field.text()
    let mark = "\u{FEFF}".utf8
    return .text(text.dropFirst(text.starts(with: mark) ? mark.count : 0))
  }
}
