import CaretAgents
import CaretClient
import CaretRPC
import Foundation
import Testing

@Suite struct SetupTests {
  private static let foreignHook = #"{"matcher": "Bash", "hooks": [{"type": "command", "command": "lint s3cret"}]}"#
  private static let own = JSON.string(Sandbox.caretd)

  @Test(arguments: [
    ("claude", "", ".claude/settings.json", ".claude.json", "PostToolUseFailure"),
    ("claude", "CLAUDE_CONFIG_DIR=a/b", "a/b/settings.json", "a/b/.claude.json", "Stop"),
    ("codex", "", ".codex/hooks.json", ".codex/config.toml", "UserPromptSubmit"),
    ("codex", "CODEX_HOME=a", "a/hooks.json", "a/config.toml", "PreToolUse"),
    ("gemini", "", ".gemini/settings.json", ".gemini/settings.json", "BeforeAgent"),
    ("gemini", "GEMINI_CLI_HOME=a", "a/.gemini/settings.json", "a/.gemini/settings.json", "AfterTool"),
  ])
  func eachAgentsFilesAreMadeOnce(agent: String, variable: String, hooks: String, servers: String, event: String) throws
  {
    let home = try Sandbox()
    #expect(try home.atHome("\(variable) caretd setup \(agent) --remove").output.contains("nothing of caretd's"))
    #expect(try home.atHome("test ! -e \(hooks) -a ! -e \(servers)").status == 0)
    let answer = try home.atHome("\(variable) caretd setup \(agent) --json").messages
    let files = try Field(answer.first ?? .null)["files"].elements()
    #expect(try Set(files.map { try $0["path"].string() }) == ["\(home.folder)/\(hooks)", "\(home.folder)/\(servers)"])
    #expect(try files.allSatisfy { try $0["created"].bool() && !$0["diff"].string(atMost: .max).contains("…") })
    #expect(try home.commands(for: event, in: hooks) == ["\(Sandbox.caretd) hook"])
    #expect(try home.text(of: servers).contains(Self.own.description))
    #expect(try home.atHome("stat -c %a \(hooks) \(servers)").output == "600\n600\n")
    #expect(try home.atHome("\(variable) caretd setup \(agent)").output.hasSuffix(" is set up already.\n"))
  }

  @Test(arguments: [
    "{}\n", "\u{FEFF}{\"n\":1.50,\"big\":123456789012345678901234567890,\"key\":\"s3cret\"}",
    "{\r\n\t\"z\": 1e3,\r\n\t\"a\": \"\\u00e9 // s3cret\"\r\n}\r\n",
    "// mine\n{\n  /* } s3cret */\n  \"key\": \"s3cret\" // s3cret\n}\n", "{\n  // nothing yet\n}",
    "{\n    \"hooks\": {\n        \"BeforeTool\": [\(foreignHook)]\n    },\n    \"mcpServers\": {\"a\": {\"env\": {\"K\": \"s3cret\"}}}\n}",
  ])
  func allElseStaysAndIsNotShown(settings: String) throws {
    let home = try Sandbox(["real": settings])
    let added = try home.atHome(
      "mkdir .gemini; ln -s ../real .gemini/settings.json; chmod 640 real; caretd setup gemini")
    #expect(added.status == 0 && added.output.contains("\(Sandbox.caretd) hook") && !added.output.contains("s3cret"))
    var rest = try home.data(of: "real")[...]
    for byte in settings.utf8 { rest = try rest[(#require(rest.firstIndex(of: byte)) + 1)...] }
    #expect(try home.atHome("caretd setup gemini --json").messages.first?["files"] == [])
    let removed = try home.atHome("caretd setup gemini --remove")
    #expect(removed.output.contains("\(Sandbox.caretd) hook") && !removed.output.contains("s3cret"))
    #expect(try home.data(of: "real") == Data(settings.utf8))
    #expect(try home.atHome("readlink .gemini/settings.json; stat -c %a real").output == "../real\n640\n")
  }

  @Test(arguments: [
    "", "# s3cret\r\nmodel = 'a'\r\n", "mcp_servers.other.command = \"s3cret\"\n",
    """
    note = \"""
    [mcp_servers.caretd]
    args = ["mcp"] \\\""" \"\"\"\"
    list = [ # ]
      [1_000, -inf], {a.b = 'c\\', d = 1979-05-27 07:32:00Z},
    ]
    [[x]]
    a = true
    [[x]]
    a = false
    [ mcp_servers . "other" ]
    env = { KEY = "s3cret" }

    """,
  ])
  func tomlStaysAsItIs(settings: String) throws {
    let home = try Sandbox(["config.toml": settings])
    let added = try home.atHome("CODEX_HOME=. caretd setup codex")
    #expect(added.output.contains("+[mcp_servers.caretd]") && !added.output.contains("s3cret"))
    let text = try home.text(of: "config.toml")
    #expect(text.hasPrefix(settings) && text.contains(#"env_vars = ["CARETD_SOCKET", "XDG_RUNTIME_DIR""#))
    #expect(try home.atHome("CODEX_HOME=. caretd setup codex --remove").status == 0)
    #expect(try home.text(of: "config.toml") == settings)
  }

  @Test func aSetUpByHandIsBroughtUpToDate() throws {
    let hooks = """
      {"hooks": {"PreToolUse": [{"matcher": "apply_patch", "hooks": [
        {"command": "caretd hook --socket /s"},
        {"command": "audit; caretd hook"}]}],
      "Stop": [{"hooks": [{"command": "'/old place/caretd' hook", "timeout": 7}]}]}}
      """
    let (server, other) = ("[mcp_servers.caretd]\ncommand = 'caretd'\nargs = ['mcp', '--root', '/']\n", "# b\n[b]\n")
    let home = try Sandbox([
      "hooks.json": hooks, "config.toml": server + other + "[mcp_servers.caretd.env]\nK = 's3cret'\n",
    ])
    #expect(try home.atHome("CODEX_HOME=. caretd setup codex").status == 0)
    #expect(
      try home.commands(for: "PreToolUse", in: "hooks.json") == [
        "audit; caretd hook", "\(Sandbox.caretd) hook --socket /s",
      ])
    #expect(try home.text(of: "hooks.json").contains(#"{"command": "\#(Sandbox.caretd) hook", "timeout": 7}"#))
    #expect(try home.text(of: "config.toml").contains("]\ncommand = \(Self.own)\nargs = ['mcp', '--root', '/']\n"))

    #expect(try !home.atHome("CODEX_HOME=. caretd setup codex --remove").output.contains("s3cret"))
    #expect(try home.text(of: "config.toml") == other)
    let left: JSON = [
      "hooks": ["PreToolUse": [["matcher": "apply_patch", "hooks": [["command": "audit; caretd hook"]]]]]
    ]
    #expect(try JSON(parsing: Array(home.data(of: "hooks.json"))) == left)
  }

  @Test func aServerOfTheSameNameThatRunsSomethingElseStays() throws {
    let servers = #"{"mcpServers": {"caretd": {"command": "ssh", "args": ["host", "caretd", "mcp"]}}}"#
    let home = try Sandbox([".claude.json": servers])
    #expect(try home.atHome("caretd setup claude && caretd setup claude --remove").status == 0)
    #expect(try home.text(of: ".claude.json") == servers)
  }

  @Test(arguments: [
    ("claude", ".claude.json", #"{"key": "a" "s3cret"}"#, "not valid JSON"),
    ("claude", ".claude.json", "{} // no comments here", "not valid JSON"),
    ("claude", ".claude.json", String(repeating: "[", count: 100_000), "nesting"),
    ("claude", ".claude.json", "[]", "it is not an object"), ("claude", "settings.json", "}", "not valid JSON"),
    ("claude", "settings.json", #"{"hooks": {"Stop": {}}}"#, "hooks.Stop is not an array"),
    ("claude", "settings.json", #"{"hooks": {}, "hooks": {}}"#, "it has hooks twice"),
    ("codex", "config.toml", "a = 1\nkey = \"s3cret\n", "line 2 is not valid TOML"),
    ("codex", "config.toml", "a = s3cret", "line 1 is not valid TOML"), ("codex", "config.toml", "a = \"\\", "line 1"),
    ("codex", "config.toml", "a = '\0'", "not UTF-8 text"),
    ("codex", "config.toml", "[a]\n[a]", "line 2 repeats a key"),
    ("codex", "config.toml", "a = " + String(repeating: "[", count: 100_000), "too deeply"),
    ("codex", "config.toml", "mcp_servers = {}", "a heading of its own"),
  ])
  func badSettingsChangeNothing(agent: String, name: String, text: String, complaint: String) throws {
    let home = try Sandbox([name: text])
    let outcome = try home.atHome("CLAUDE_CONFIG_DIR=~ CODEX_HOME=~ caretd setup \(agent)")
    #expect(outcome.status == 2 && outcome.output.isEmpty && !outcome.errors.contains("s3cret"))
    #expect([name, complaint, "No file was changed"].allSatisfy { outcome.errors.contains($0) }, "\(outcome.errors)")
    #expect(try home.atHome("ls -A | grep -E 'json|toml'").output == name + "\n")
    #expect(try home.text(of: name) == text)
  }

  @Test func aFailedWriteTakesBackTheOneBefore() throws {
    let home = try Sandbox(["hooks.json": "{}"])
    let outcome = try home.atHome("ln -s missing/file config.toml; CODEX_HOME=~ caretd setup codex")
    #expect(outcome.status == 2 && outcome.errors.contains("No file was changed"))
    #expect(try home.text(of: "hooks.json") == "{}")
  }

  @Test func theProgramsPathStaysText() throws {
    let name = #"it's $(touch ran) `touch ran` "a" \ hook"#
    let home = try Sandbox(["name": name])
    let program = #""$(cat name)/caretd""#
    #expect(
      try home.atHome("mkdir \"$(cat name)\"; cp \"$(which caretd)\" \(program); \(program) setup claude").status == 0)
    let command = try #require(home.commands(for: "Stop", in: ".claude/settings.json").first)
    #expect(try home.run(["sh", "-c", command + " --help"]).output.hasPrefix("Usage: caretd hook"))
    #expect(try home.atHome("\(program) setup gemini").errors.contains("for a variable"))
    #expect(try home.atHome("caretd setup claude --remove && test ! -e ran").status == 0)
    #expect(try home.text(of: ".claude/settings.json") == "{}\n")
  }

  @Test(arguments: ["claude", "codex", "gemini"]) func theHookKnowsEveryEventThatIsSetUp(agent: String) throws {
    let home = try Sandbox()
    #expect(try home.atHome("caretd setup \(agent) >/dev/null && cp .\(agent)/*.json hooks").status == 0)
    guard case .object(let events) = try JSON(parsing: Array(home.data(of: "hooks")))["hooks"] else {
      throw Failure("there are no hooks")
    }
    for (name, _) in events {
      let input: JSON = ["hook_event_name": .string(name), "tool_name": "Bash", "tool_input": ["command": "make"]]
      let event = try HookEvent(parsing: input.encoded)
      #expect(event.map { $0.claims.first.count + $0.claims.last.count } == 1, "\(name)")
    }
  }

  @Test func anUnknownAgentIsRefused() throws {
    let outcome = try Sandbox().atHome("caretd setup vim")
    #expect(outcome.status == 2 && outcome.errors.contains("the agents are claude, codex, gemini"))
  }
}

extension Sandbox {
  /// Runs bash with this folder as the home, and no variable that leads to other settings.
  fileprivate func atHome(_ script: String) throws -> Outcome {
    try shell("export HOME=$PWD; unset CLAUDE_CONFIG_DIR CODEX_HOME GEMINI_CLI_HOME; \(script)")
  }

  fileprivate func commands(for event: String, in name: String) throws -> [String] {
    try Field(JSON(parsing: Array(data(of: name))))["hooks"][event].elements().flatMap { group in
      try group["hooks"].elements().map { try $0["command"].string() }
    }
  }
}
