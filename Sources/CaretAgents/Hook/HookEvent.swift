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
    case prompt, before, after, failure, stop
  }

  private typealias Use = (path: FilePath, method: String, details: JSON)

  private static let events: [String: (isGemini: Bool, moment: Moment)] = [
    "UserPromptSubmit": (false, .prompt), "PreToolUse": (false, .before), "PostToolUse": (false, .after),
    "PostToolUseFailure": (false, .failure), "Stop": (false, .stop), "SessionEnd": (false, .stop),
    "BeforeAgent": (true, .prompt), "BeforeTool": (true, .before), "AfterTool": (true, .after),
    "AfterAgent": (true, .stop),
  ]
  private static let shells = [
    "Bash", "PowerShell", "shell", "shell_command", "local_shell", "exec_command", "write_stdin", "run_shell_command",
  ]

  /// The event's own name, which the answer repeats.
  package let name: String
  package let agent: String
  /// The agent's working folder.
  package let folder: FilePath
  package let isPrompt: Bool
  /// About the texts that a tool reads or writes.
  package private(set) var requests: [Request] = []
  /// About the turn. Before a tool it goes first, and afterwards last.
  package private(set) var claims: (first: [Request], last: [Request]) = ([], [])

  /// Nil for an event that is about no file and no turn.
  package init?(parsing bytes: consuming [UInt8]) throws {
    let event = try Field(JSON(parsing: bytes)).object()
    name = try event["hook_event_name"].string()
    guard let (isGemini, named) = Self.events[name] else { return nil }
    let moment = named == .after && event["tool_response"]["error"].given != nil ? .failure : named
    agent = isGemini ? "gemini-cli" : event["turn_id"].given == nil ? "claude-code" : "codex"
    let folder = try (event["cwd"].given?.filePath() ?? ".").absolute
    (self.folder, isPrompt) = (folder, moment == .prompt)
    let ids = try [event["session_id"], event["agent_id"]].map { try $0.given?.string(atMost: 256) ?? "" }
    // Not every event tells which agent sent it, so the turn goes by the session's id alone.
    let turn: JSON = [
      "uri": .string(FileURI.uri(forPath: folder)), "session": .string(ids[0]), "source": .string(agent),
    ]
    let claim = { (method: String, details: JSON) in
      [Request(path: folder, method: method, params: turn.adding(details))]
    }

    var uses: [Use] = []
    switch moment {
    case .stop: claims.last = claim("caret/endTurn", [:])
    case .prompt:
      let prompt = try event["prompt"].given?.text() ?? []
      claims.first = claim("caret/beginTurn", ["label": .text(prompt)])
      // Codex puts only the name of a file into the prompt.
      let mentions = agent == "codex" ? [] : Mention.all(in: prompt, from: folder)
      uses = mentions.map { ($0.path, "caret/didRead", ["partial": .bool($0.isPartial)]) }
    case .before, .after, .failure:
      let (tool, input) = (try event["tool_name"].string(), event["tool_input"])
      uses = try Self.uses(of: tool, input, isAfter: moment != .before)
      if let details = try Self.claim(
        of: tool, input, writing: uses.filter { $0.method.hasSuffix("Write") }, in: folder)
      {
        let call: JSON = [
          "call": .string(
            try event["tool_use_id"].given?.string(atMost: 256) ?? "\(tool) \(details.encoded.stableHash)")
        ]
        if moment == .before {
          claims.first = claim("caret/willRun", call.adding(details))
        } else {
          claims.last = claim("caret/didRun", call)
        }
      }
      if moment == .failure { uses = [] }
    }
    // A subagent shares the session's id and its turn, and has a memory of its own.
    let session = ([agent] + ids).joined(separator: " ")
    requests = uses.map { use in
      let path = folder.appending(use.path)
      let params = use.details.adding(["uri": .string(FileURI.uri(forPath: path)), "session": .string(session)])
      return Request(path: path, method: use.method, params: params)
    }
    if requests.isEmpty && claims.first.isEmpty && claims.last.isEmpty { return nil }
  }

  /// What a tool may write: the files that it names, or any. Nil if it writes none.
  private static func claim(of tool: String, _ input: Field, writing uses: [Use], in folder: FilePath) throws -> JSON? {
    var paths = uses.map(\.path)
    if tool == "apply_patch" { paths += PatchedFile.names(in: try input["command"].text()) }
    if tool == "MultiEdit" { paths.append(try input["file_path"].filePath()) }
    let isOwn = tool.hasPrefix("mcp_") && tool.split(separator: "_").contains("caretd")
    if isOwn && (tool.hasSuffix("_edit") || tool.hasSuffix("_write")) { paths.append(try input["path"].filePath()) }
    guard paths.isEmpty else {
      return [
        "label": .string(tool), "files": .array(paths.map { .string(FileURI.uri(forPath: folder.appending($0))) }),
      ]
    }
    guard shells.contains(tool) || (tool.hasPrefix("mcp_") && !isOwn) else { return nil }
    return ["label": .string(input["command"].value?.stringValue ?? tool)]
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
