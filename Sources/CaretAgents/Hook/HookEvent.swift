import CaretRPC
import CaretStorage
import CaretSystem

/// An event of Claude Code's, Codex's or Gemini CLI's hooks, as requests to the daemon.
package struct HookEvent {
  package struct Request {
    package let path: FilePath
    package let method: String
    package let params: JSON
  }

  private enum Moment {
    case prompt, before, after
  }

  private typealias Use = (path: FilePath, method: String, details: JSON)

  private static let events: [String: (isGemini: Bool, moment: Moment)] = [
    "UserPromptSubmit": (false, .prompt), "PreToolUse": (false, .before), "PostToolUse": (false, .after),
    "BeforeAgent": (true, .prompt), "BeforeTool": (true, .before), "AfterTool": (true, .after),
  ]

  /// The event's own name, which the answer repeats.
  package let name: String
  package let agent: String
  package let requests: [Request]

  /// Nil for an event that is not about reading or writing a text file.
  package init?(parsing bytes: consuming [UInt8]) throws {
    let event = try Field(JSON(parsing: bytes)).object()
    name = try event["hook_event_name"].string()
    guard let (isGemini, moment) = Self.events[name], event["tool_response"]["error"].given == nil else { return nil }
    agent = isGemini ? "gemini-cli" : event["turn_id"].given == nil ? "claude-code" : "codex"
    let folder = try (event["cwd"].given?.filePath() ?? ".").absolute
    let uses: [Use]
    if moment != .prompt {
      uses = try Self.uses(of: event["tool_name"].string(), event["tool_input"], isAfter: moment == .after)
    } else {
      // Codex puts only the name of a file into the prompt.
      let mentions = agent == "codex" ? [] : Mention.all(in: try event["prompt"].text(), from: folder)
      uses = mentions.map { ($0.path, "caret/didRead", ["partial": .bool($0.isPartial)]) }
    }
    guard !uses.isEmpty else { return nil }
    // A subagent shares the session's id, and has a memory of its own.
    let ids = try [event["session_id"], event["agent_id"]].map { try $0.given?.string(atMost: 256) ?? "" }
    let session = ([agent] + ids).joined(separator: " ")
    requests = uses.map { use in
      let path = folder.appending(use.path)
      let params = use.details.adding(["uri": .string(FileURI.uri(forPath: path)), "session": .string(session)])
      return Request(path: path, method: use.method, params: params)
    }
  }

  private static func uses(of tool: String, _ input: Field, isAfter: Bool) throws -> [Use] {
    let edit = { (path: FilePath, old: JSON, new: JSON) -> Use in
      isAfter ? (path, "caret/didWrite", ["partial": true]) : (path, "caret/willWrite", ["old": old, "new": new])
    }
    switch tool {
    case "Read", "read_file":
      let isPartial = ["offset", "limit", "start_line", "end_line"].contains { input[$0].given != nil }
      let path = try input["file_path"].filePath()
      return [isAfter ? (path, "caret/didRead", ["partial": .bool(isPartial)]) : (path, "caret/willRead", [:])]
    case "Write", "write_file":
      let path = try input["file_path"].filePath()
      return [isAfter ? (path, "caret/didWrite", [:]) : (path, "caret/willWrite", ["text": try text(input["content"])])]
    case "Edit", "replace":
      return [try edit(input["file_path"].filePath(), text(input["old_string"]), text(input["new_string"]))]
    case "NotebookEdit": return [try edit(input["notebook_path"].filePath(), "", text(input["new_source"]))]
    case "apply_patch":
      return PatchedFile.all(in: try input["command"].text()).map { edit($0.path, .text($0.old), .text($0.new)) }
    default: return []
    }
  }

  /// A byte order mark is no part of a document.
  private static func text(_ field: Field) throws -> JSON {
    let text = try field.given?.text() ?? []
    let mark = "\u{FEFF}".utf8
    return .text(text.dropFirst(text.starts(with: mark) ? mark.count : 0))
  }
}
