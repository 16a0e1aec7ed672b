import CaretRPC
import Foundation
import Testing

/// `edit` and `write` beside a person who types.
@Suite struct AgentEditTests {
  private let code = Project.code
  private let scaled = ("w * h", "w * h * scale")
  private let renamed = ("greet", "welcome")
  private let project: Project
  private let person: Person
  private let agent: Agent

  init() throws {
    project = try Project()
    person = try project.person()
    agent = try project.agent()
  }

  @Test func anEditReachesTheDiskAndTheTypingStaysUnsaved() throws {
    try person.type(" * scale", after: "w * h")
    #expect(try agent.read().contains("2\t    return w * h * scale\n"))
    #expect(try agent.edit("greet", "welcome") == "Changed a.py, line 5. The change is on disk.")
    #expect(try person.text == code.with(scaled, renamed))
    #expect(try project.disk() == code.with(renamed))
    #expect(try person.call("refresh")["unsaved"] == true)
    #expect(try person.hunkSources == ["robot"])
    #expect(try project.sandbox.caretd("log", "a.py").output.contains("(robot)"))

    try person.call("discard")
    #expect(try person.text == code.with(renamed))
  }

  @Test func puttingTheFileBackTakesBackTheEditAlone() throws {
    try person.type(" * scale", after: "w * h")
    try agent.edit("greet", "welcome")
    try project.sandbox.write(Data(code.utf8), to: "a.py")
    try person.call("refresh", ["saving": true])
    #expect(try person.text == code.with(scaled))
  }

  @Test(arguments: [
    ("def half(x):", "def halve(x):"), ("    return x / 2\n", "    return x / 2\n    # exact\n"),
    ("    return x / 2", "        return x / 2"), ("def half(x):\n", "def half(x):\n    assert x\n"),
  ])
  func anEditOfUnsavedTypingStaysInTheBuffer(old: String, new: String) throws {
    try person.type("def half(x):\n    return x / 2\n\n\n", after: "h\n\n\n")
    let typed = try person.text
    try agent.read()
    #expect(try agent.edit(old, new).contains("NOT on disk"))
    #expect(try person.text == typed.with((old, new)))
    #expect(try project.disk() == code)

    try agent.edit("greet", "welcome")
    #expect(try project.disk() == code.with(renamed))
    try person.call("discard")
    #expect(try person.text == code.with(renamed))
  }

  @Test(arguments: ["hello', name)\n", "return x / 2\n"]) func aFunctionBesideATypedOneReachesTheDisk(end: String)
    throws
  {
    try person.type("\n\ndef half(x):\n    return x / 2\n", after: "hello', name)\n")
    let added = "\n\ndef double(y):\n    yield y + y\n"
    try agent.edit(end, end + added)
    #expect(try project.disk() == code + added)
  }

  @Test(arguments: [false, true]) func aSaveBetweenReadAndWriteIsKept(closes: Bool) throws {
    try agent.read()
    try person.type(" * scale", after: "w * h")
    try person.call("save")
    if closes { try person.quit() }
    #expect(try agent.write(code.with(renamed)).hasSuffix("see changes."))
    try agent.write(code.with(renamed, ("hello", "hi")))
    #expect(try project.disk() == code.with(scaled, renamed, ("hello", "hi")))
    #expect(try project.person().text == project.disk())
    #expect(try agent.call("changes", ["path": "a.py"]).contains("\n+    return w * h * scale\n"))
  }

  @Test func aConflictKeepsTheTypingUntilTheAgentTakesItIn() throws {
    try agent.read()
    try person.type("howdy", after: "print('", erasing: "hello")
    let wanted = code.with(("hello", "goodbye"), ("area", "size"))
    for _ in 0..<2 {
      let answer = try agent.write(wanted)
      #expect(answer.hasPrefix("error: Conflict in a.py at line 6"))
      #expect(answer.contains("|     print('howdy', name)\n") && answer.contains("|     print('goodbye', name)\n"))
      #expect(try person.text == code.with(("hello", "howdy"), ("area", "size")))
      #expect(try project.disk() == code.with(("area", "size")))
    }
    #expect(try agent.edit("howdy", "howdy and goodbye").contains("NOT on disk"))
    try agent.write(code.with(("hello", "howdy and goodbye!")))
    #expect(try person.text == code.with(("hello", "howdy and goodbye!")))
  }

  @Test func readingOnePageAgainLosesNoTypingElsewhere() throws {
    try agent.read()
    try person.type(" * scale", after: "w * h")
    try person.type(" there", after: "hello")
    try agent.read("a.py", ["line": 5])
    try agent.write(code.with(("hello", "hi there")))
    #expect(try person.text == code.with(scaled, ("hello", "hi there")))
  }

  @Test func aWriteDropsNothingThatWasNotShown() throws {
    try agent.read("a.py", ["limit": 2])
    let page = "def area(w, h):\n    return w * h\n"
    #expect(try agent.write(page).hasSuffix("first read with line=5."))
    #expect(try project.disk() == code)
    try agent.read("a.py", ["line": 5])
    try agent.edit("greet", "welcome")
    try agent.write(page)
    #expect(try project.disk() == page)

    let shown = String(repeating: "a", count: 48 << 10)
    try project.sandbox.write(Data((shown + "end\n").utf8), to: "long")
    try agent.read("long")
    #expect(try agent.write(shown + "\n", to: "long").hasSuffix("so use edit."))
    #expect(try project.disk("long") == shown + "end\n")
  }

  @Test func repeatingAWriteThatWasTakenBackIsNoSuccess() throws {
    try agent.read()
    try agent.write(code.with(renamed))
    #expect(try agent.write(code.with(renamed)) == "a.py has this text already.")
    try project.sandbox.write(Data(code.utf8), to: "a.py")
    #expect(try agent.write(code.with(renamed)).hasPrefix("error: a.py was not changed, and does NOT hold"))
    try agent.read()
    try agent.write(code.with(renamed))
    #expect(try project.disk() == code.with(renamed))
  }

  @Test(arguments: [false, true]) func whatTheUserTypedFirstIsNotCalledSaved(changesMore: Bool) throws {
    try agent.read()
    try person.type(" * scale", after: "w * h")
    let rest = changesMore ? code.with(renamed) : code
    #expect(try agent.write(rest.with(scaled)).hasSuffix("NOT on disk until they save."))
    #expect(try project.disk() == rest)
  }

  @Test func allTellsOfMatchesThatCameAfterTheRead() throws {
    try agent.read()
    try person.type(" * len(name)", after: "w * h")
    #expect(try agent.edit("name", "who", all: true).hasSuffix("in 1 place, NOT replaced."))
    try agent.edit("name", "who", all: true)
    #expect(try !person.text.contains("name"))
  }

  @Test(arguments: ["~/b.py", "file:///b.py"]) func aPathInAnotherNotationMakesNoFolder(path: String) throws {
    #expect(try agent.write("x", to: path).hasPrefix("error: Give a plain path"))
  }

  @Test func twoAgentsHaveABaseEach() throws {
    let other = try project.agent("other")
    try agent.read()
    try other.read()
    try agent.write(code.with(renamed))
    try other.write(code.with(scaled))
    #expect(try project.disk() == code.with(scaled, renamed))
    #expect(try person.hunkSources == ["other", "robot"])
    #expect(try other.edit("greet", "salute").hasPrefix("error: Conflict"))
    #expect(try person.text == code.with(scaled, renamed))
  }

  @Test func oldMustMatchOnceUnlessAll() throws {
    #expect(try agent.edit("name", "who").contains("matches 2 times in a.py, at line 5, 6"))
    #expect(try agent.edit("\n\n", "\n").contains("matches 2 times"))
    #expect(try agent.edit("absent", "x").hasPrefix("error: old is not in a.py"))
    #expect(try person.text == code)
    try agent.edit("name", "who", all: true)
    #expect(try project.disk() == code.with(("name", "who")))
    #expect(try agent.write("gone\n").contains("you have not read it"))
  }

  @Test(arguments: ["rm a.py", "mv a.py b.py"], [false, true])
  func aFileThatWentAwayComesBackOnlyOnPurpose(command: String, closes: Bool) throws {
    try agent.read()
    if closes { try person.quit() }
    #expect(try project.sandbox.shell(command).status == 0)
    #expect(try agent.write(code.with(renamed)).hasPrefix("error: a.py was deleted or renamed"))
    #expect(throws: (any Error).self) { try project.disk() }
    try agent.write(code.with(renamed))
    #expect(try project.disk() == code.with(renamed))
  }

  @Test func abandonedTypingGoesWithItsEditor() throws {
    try person.type(" * scale", after: "w * h")
    let seen = try person.text
    try agent.read()
    try agent.edit("hello", "hi")
    try person.quit()
    #expect(try Peer(of: project.daemon).request("caret/status", [:])["documents"] == [])
    try agent.write(seen.with(renamed, ("hello", "hi")))
    #expect(try project.disk() == code.with(renamed, ("hello", "hi")))
  }

  @Test func aDaemonMayDieAndComeBack() throws {
    try agent.read()
    try project.daemon.wait(sending: SIGKILL)
    #expect(try agent.edit("greet", "welcome").hasPrefix("error: The caretd daemon has stopped"))
    #expect(try project.disk() == code)
    try agent.edit("greet", "welcome")
    #expect(try project.disk() == code.with(renamed))

    project.daemon = try RunningDaemon(in: project.sandbox)
    let returned = try project.person()
    try returned.type(" * scale", after: "w * h")
    try agent.write(code.with(renamed, ("hello", "hi")))
    #expect(try returned.text == code.with(scaled, renamed, ("hello", "hi")))
  }
}
