import CaretRPC
import Foundation
import Testing

@Suite struct HookTests {
  struct Dialect {
    let name: String
    let events: [String]
    let tools: [String]

    static let claude = Dialect(
      name: "claude-code", events: ["PreToolUse", "PostToolUse"], tools: ["Read", "Write", "Edit"])
    static let gemini = Dialect(
      name: "gemini-cli", events: ["BeforeTool", "AfterTool"], tools: ["read_file", "write_file", "replace"])
  }

  private let code = Project.code
  private let scaled = ("w * h", "w * h * scale")
  private let renamed = ("greet", "welcome")
  private let project: Project

  init() throws { project = try Project() }

  @Test(arguments: [Dialect.claude, .gemini]) func aWriteIsMergedFromWhatWasReadEvenOverASave(dialect: Dialect) throws {
    #expect(try read(dialect) == "")
    let person = try project.person()
    try save(scaled, by: person)
    _ = try write(code.with(renamed), dialect)
    try eventually { try project.disk() == code.with(scaled, renamed) }
    #expect(try person.text == code.with(scaled, renamed))
    #expect(try person.hunkSources.last == dialect.name)
    #expect(try project.sandbox.caretd("log", "a.py").output.contains("disk (\(dialect.name))"))
  }

  @Test func aReadTellsOfUnsavedTypingAndAWriteOfItsConflicts() throws {
    let person = try project.person()
    try person.type("howdy", after: "print('", erasing: "hello")
    #expect(try read().contains("\n+    print('howdy', name)\n"))
    let note = try edit("hello", "goodbye")
    #expect(note.contains("line 6") && note.contains("howdy") && note.contains("goodbye"))
    #expect(try person.text == code.with(("hello", "howdy")))
  }

  @Test func anEditDoesNotMakeASaveKnownToTheAgent() throws {
    let person = try project.person()
    _ = try read()
    try save(scaled, by: person)
    #expect(try edit("greet", "welcome") == "")
    #expect(try person.hunkSources.last == "claude-code")
    _ = try write(code.with(("greet", "salute")))
    #expect(try person.text == code.with(scaled, ("greet", "salute")))
  }

  @Test(arguments: ["Write", "Edit"]) func aSaveThatAWriteLeftOutSurvivesTheNextToo(tool: String) throws {
    let person = try project.person()
    _ = try read()
    try save(scaled, by: person)
    try save(("hello", "howdy"), by: person)
    let first = code.with(("hello", "goodbye"))
    #expect(try write(first).hasPrefix("Conflict"))
    _ = try tool == "Write" ? write(first.with(renamed)) : edit("greet", "welcome")
    #expect(try person.text == code.with(scaled, renamed, ("hello", "howdy")))
  }

  @Test func aWriteThatNeverCameClaimsNoOtherChange() throws {
    let person = try project.person()
    _ = try read()
    try save(scaled, by: person)
    _ = try send("PreToolUse", "Write", ["content": .string(code.with(renamed))])
    try project.sandbox.write(Data(code.with(("hello", "hi")).utf8), to: "a.py")
    try person.call("refresh", ["saving": true])
    #expect(try person.text == code.with(("hello", "hi")))
    #expect(try !person.hunkSources.contains("claude-code"))
  }

  @Test(arguments: ["Fix @a.py, please", "(@\"a.py\")", "@nobody and @./a.py"])
  func aMentionIsARead(prompt: String) throws {
    let person = try project.person()
    try person.type("2 * ", after: "return ")
    #expect(try send("UserPromptSubmit", "", [:], ["prompt": .string(prompt)]).contains("+    return 2 * w"))
    try save(scaled, by: person)
    _ = try write(code.with(renamed))
    #expect(try person.text == code.with(scaled, renamed, ("return ", "return 2 * ")))
  }

  @Test func aPatchIsCodexsAndEachSessionHasItsMark() throws {
    let person = try project.person()
    for (session, old, new) in [("one", "w * h", "h * w"), ("two", "name)\n", "name, 1)\n")] {
      let patch = "*** Begin Patch\n*** Update File: a.py\n@@\n-\(old)\n+\(new)\n*** End Patch"
      let more: JSON = ["turn_id": "t", "session_id": .string(session)]
      _ = try send("PreToolUse", "apply_patch", ["command": .string(patch)], more)
      try project.sandbox.write(Data(project.disk().with((old, new)).utf8), to: "a.py")
      _ = try send("PostToolUse", "apply_patch", ["command": .string(patch)], more)
    }
    #expect(try person.hunkSources == ["codex", "codex"])
    let marks = try project.sandbox.caretd("log", "a.py").output.matches(of: /\(codex\) #(\w+)/).map(\.1)
    #expect(Set(marks).count == 2)
  }

  @Test func aNotebooksEditHasTheAgentsName() throws {
    try project.sandbox.write(Data(#"{"source": ["x = 1\n", "plot(x)"]}"#.utf8), to: "n.ipynb")
    let person = try project.person("n.ipynb")
    _ = try use("NotebookEdit", ["notebook_path": "n.ipynb", "new_source": "x = \"a\"\nplot(x)"], .claude) {
      try project.sandbox.write(Data(#"{"source": ["x = \"a\"\n", "plot(x)"]}"#.utf8), to: "n.ipynb")
    }
    #expect(try person.hunkSources == ["claude-code"])
  }

  @Test func itsOwnFailureBlocksNoTool() throws {
    for input in ["", "{", "[]", #"{"hook_event_name":"PreToolUse","tool_name":"Read"}"#] {
      let outcome = try project.sandbox.caretd("hook", input: input)
      #expect(outcome.status == 0 && outcome.output.isEmpty && !outcome.errors.isEmpty)
    }
    #expect(try project.sandbox.caretd("hook", "--frob").status == 1)
    try project.daemon.wait(sending: SIGTERM)
    #expect(try read() == "")
    #expect(try project.sandbox.caretd("status").output == "No shared daemon is running.\n")
  }

  /// By a replacement, which unlike a run of typing is not kept over a stale write anyway.
  private func save(_ change: (String, String), by person: Person) throws {
    try person.call("replace", ["text": .string(person.text.with(change))])
    try person.call("save")
  }

  private func read(_ dialect: Dialect = .claude) throws -> String { try use(dialect.tools[0], [:], dialect) {} }

  private func write(_ text: String, _ dialect: Dialect = .claude) throws -> String {
    try use(dialect.tools[1], ["content": .string(text)], dialect) {
      try project.sandbox.write(Data(text.utf8), to: "a.py")
    }
  }

  private func edit(_ old: String, _ new: String) throws -> String {
    try use("Edit", ["old_string": .string(old), "new_string": .string(new)], .claude) {
      try project.sandbox.write(Data(project.disk().with((old, new)).utf8), to: "a.py")
    }
  }

  /// What the model is told afterwards.
  private func use(_ tool: String, _ input: JSON, _ dialect: Dialect, run: () throws -> Void) throws -> String {
    #expect(try send(dialect.events[0], tool, input) == "")
    try run()
    return try send(dialect.events[1], tool, input)
  }

  private func send(_ name: String, _ tool: String, _ input: JSON, _ more: JSON = [:]) throws -> String {
    let event: JSON = [
      "cwd": .string(project.sandbox.folder), "hook_event_name": .string(name),
      "tool_name": .string(tool), "tool_input": input.adding(["file_path": "a.py"]),
    ]
    let outcome = try project.sandbox.caretd(
      "hook", input: event.adding(more["session_id"] == nil ? more.adding(["session_id": "s"]) : more).description)
    #expect(outcome.status == 0 && outcome.errors.isEmpty, "\(outcome.errors)")
    guard let output = try outcome.messages.first?["hookSpecificOutput"] else { return "" }
    #expect(output["hookEventName"] == .string(name))
    return try #require(output["additionalContext"]?.stringValue)
  }
}
