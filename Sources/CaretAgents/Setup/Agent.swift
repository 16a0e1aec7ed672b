import CaretClient
import CaretSystem

/// A coding agent that `caretd setup` knows: where its settings are, and what it calls its events.
package enum Agent: String, CaseIterable, Sendable {
  case claude, codex, gemini

  package var title: String {
    switch self {
    case .claude: "Claude Code"
    case .codex: "Codex"
    case .gemini: "Gemini CLI"
    }
  }

  /// What is left for the user to do.
  package var advice: String {
    self == .codex ? "Start it anew, and trust the hooks under /hooks: until then it runs none." : "Start it anew."
  }

  var events: [String] {
    switch self {
    case .claude:
      ["UserPromptSubmit", "PreToolUse", "PostToolUse", "PostToolUseFailure", "Stop", "StopFailure", "SessionEnd"]
    case .codex: ["UserPromptSubmit", "PreToolUse", "PostToolUse", "Stop", "Interrupt", "SessionEnd"]
    case .gemini: ["BeforeAgent", "BeforeTool", "AfterTool", "AfterAgent", "SessionEnd"]
    }
  }

  /// What starts a variable in its settings. There is no way to escape that.
  var variableMark: String? {
    switch self {
    case .claude: "${"
    case .codex: nil
    case .gemini: "$"
    }
  }

  /// The user's own. The two may be one file.
  func files() throws -> (hooks: FilePath, servers: FilePath) {
    switch self {
    case .claude:
      let named = Process.path(inVariable: "CLAUDE_CONFIG_DIR")?.absolute
      let folder = try named ?? Self.home().appending(".claude")
      // Claude Code prefers the file's former name while there is one.
      let former = folder.appending(".config.json")
      let servers = try (try? FileStatus(of: former)) == nil ? (named ?? Self.home()).appending(".claude.json") : former
      return (folder.appending("settings.json"), servers)
    case .codex:
      let folder = try Process.path(inVariable: "CODEX_HOME")?.absolute ?? Self.home().appending(".codex")
      return (folder.appending("hooks.json"), folder.appending("config.toml"))
    case .gemini:
      let file = try (Process.path(inVariable: "GEMINI_CLI_HOME")?.absolute ?? Self.home()).appending(
        ".gemini/settings.json")
      return (file, file)
    }
  }

  private static func home() throws -> FilePath {
    guard let home = Process.path(inVariable: "HOME"), home.isAbsolute else { throw Failure("HOME names no folder") }
    return home
  }
}
