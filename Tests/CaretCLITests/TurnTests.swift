import CaretRPC
import Foundation
import Testing

/// Projects through a real daemon and the command line.
@Suite struct TurnTests {
  private let sandbox: Sandbox

  init() throws {
    sandbox = try Sandbox()
    try #require(
      sandbox.shell("mkdir p; cd p; git init -q; seq 20 > a; seq 30 50 > b; git add -A; \(Self.commit)").status == 0)
  }

  private static let commit = "git -c user.name=t -c user.email=t commit -qam x"

  @discardableResult private func run(_ script: String) throws -> Sandbox.Outcome {
    try sandbox.shell("cd p; \(script)")
  }

  private func file(_ name: String) -> JSON { ["uri": .string("file://\(sandbox.folder)/p/\(name)")] }

  private func hook(_ event: String, _ more: JSON = [:]) -> String {
    "echo '\(more.adding(["hook_event_name": .string(event), "session_id": "s"]))' | caretd hook"
  }

  private func turns() throws -> [String] {
    try Field(run("caretd turns --json").messages.first)["turns"].elements().map {
      try "\($0["source"].string()) \($0["label"].string()): "
        + $0["files"].elements().map { try $0["path"].string() }.joined(separator: " ")
    }
  }

  private func hunks(of name: String, by peer: Peer) throws -> [String] {
    try peer.request("caret/open", file(name))
    defer { _ = try? peer.request("textDocument/didClose", file(name)) }
    return try Field(peer.request("caret/hunks", file(name)))["hunks"].elements().map {
      try "\($0["source"].string()) \($0["other"].string())"
    }
  }

  @Test func aPromptStartsTheDaemonAndTheCommandsNeedNone() throws {
    defer { _ = try? sandbox.caretd("stop") }
    let tool: JSON = ["tool_name": "Bash", "tool_input": ["command": "x"]]
    let edit = { (script: String) in "\(hook("PreToolUse", tool)); \(script); \(hook("PostToolUse", tool))" }
    try run("\(hook("UserPromptSubmit", ["prompt": "One\u{1B}[2J\nprivate second line"])); \(edit("rm a"))")
    try run("\(hook("UserPromptSubmit", ["prompt": "Two"])); \(edit("echo x > c")); caretd stop")
    #expect(try turns() == ["claude-code Two: c", "claude-code One\u{1B}[2J: a"])
    #expect(try !run("caretd turns").output.contains("\u{1B}") && run("grep -rl 'second line' ../.state").output == "")
    #expect(try run("caretd undo 1; ls").output == "created    a\nTook back changes in 1 file, as turn 3.\na\nb\nc\n")
    #expect(try run("ls ../socket").status != 0)
  }

  @Test func aHomeFolderIsAProjectOnlyIfItIsWatched() throws {
    let daemon = try RunningDaemon(in: sandbox, prelude: "export HOME=$PWD/p")
    try Peer(of: daemon).request("caret/open", file("a"))
    #expect(try run("caretd turn -- touch c; echo $?; ls").output == "2\na\nb\n")
    #expect(try run("caretd watch; caretd turn -- touch c").status == 0 && turns() == ["touch touch c: c"])
  }

  @Test func projectsCanBeTurnedOff() throws {
    try run("mkdir -p ../.config/caretd; echo 'projects = false' > ../.config/caretd/journal.conf; echo draft > c")
    let daemon = try RunningDaemon(in: sandbox)
    try Peer(of: daemon).request("caret/open", file("a"))
    #expect(try run(hook("UserPromptSubmit", ["prompt": "Words"])).errors == "")
    #expect(
      try run("caretd turns").errors.contains("turned off") && run("grep -rlE 'draft|Words' ../.state").output == "")
  }

  @Test func theHistoryOfAClosedFileHasItsSteps() throws {
    let daemon = try RunningDaemon(in: sandbox)
    _ = try Peer(of: daemon)
    try run("caretd turn -- sh -c 'mkdir d; echo new > d/c; sed -i s/^2$/two/ a'")
    let id = { (name: String) in
      try Field(run("caretd log \(name) --json").messages.first)["entries"].elements()[0]["id"].integer()
    }
    #expect(try run("caretd diff a \(id("a"))").output.contains("-2\n+two\n"))
    #expect(
      try run("caretd revert d/c \(id("d/c")) >&2; caretd revert a \(id("a")) >&2; git status -s; ls").output
        == "a\nb\n")
  }

  @Test func aChangeWaitsForReviewUntilItIsKeptOrCommitted() throws {
    let daemon = try RunningDaemon(in: sandbox)
    let peer = try Peer(of: daemon)
    try run("caretd turn -- sed -i 's/^2$/two/; s/^31$/x/' a b; caretd turn -- perl -pi -e s/19/y/ a")
    #expect(try Field(peer.request("caret/allHunks", [:]))["documents"].count == 2)
    for _ in 0..<2 { #expect(try hunks(of: "a", by: peer) == ["sed 2\n", "perl 19\n"]) }
    #expect(try peer.request("caret/keepTurn", file("a").adding(["turn": 1])) == ["resolved": 2])
    #expect(try hunks(of: "a", by: peer) == ["perl 19\n"] && hunks(of: "b", by: peer) == [])
    try run(Self.commit)
    #expect(try hunks(of: "a", by: peer) == [])
  }

  @Test func aChangeThatIsRecordedLateDoesNotPassOverHunksThatCameAfterIt() throws {
    let first = try RunningDaemon(in: sandbox)
    _ = try Peer(of: first)
    try run("caretd turn -- true")
    try first.wait(sending: SIGTERM)
    try run("sed -i 's/^2$/two/' a")
    let daemon = try RunningDaemon(in: sandbox)
    let peer = try Peer(of: daemon)
    let base = try #require(peer.request("caret/open", file("a"))["text"]?.stringValue)
    try run("caretd turn -- true")
    try peer.request("caret/replace", file("a").adding(["text": .string(base.replacing("two", with: "mine"))]))
    try peer.request("caret/resolveAllHunks", file("a").adding(["use": "current"]))
    let theirs: JSON = ["text": .string(base.replacing("two", with: "theirs")), "baseText": .string(base)]
    try peer.request("caret/replace", file("a").adding(theirs))
    try peer.request("caret/save", file("a"))
    let before = try hunks(of: "a", by: peer)
    #expect(try before.count == 1 && hunks(of: "a", by: peer) == before)
  }

  @Test func unreviewedChangesFollowAClosedFileThatIsRenamed() throws {
    let daemon = try RunningDaemon(in: sandbox)
    let peer = try Peer(of: daemon)
    try run("caretd turn -- sed -i 's/^2$/two/' a; caretd turn -- mv a y; caretd turn -- mv y z")
    for _ in 0..<2 { #expect(try hunks(of: "z", by: peer) == ["sed 2\n"]) }
  }

  @Test func aDeletedFileIsRestoredWithItsMode() throws {
    let daemon = try RunningDaemon(in: sandbox)
    _ = try Peer(of: daemon)
    try run("caretd turn -- sh -c 'chmod 755 a; echo x >> a'")
    let id = try Field(run("caretd log a --json").messages.first)["entries"].elements()[0]["id"].integer()
    #expect(try run("caretd turn -- rm a; caretd restore a \(id) >&2; stat -c %a a").output == "755\n")
  }

  @Test(arguments: [false, true]) func anEditOfUnsavedTypingIsInItsTurn(isSaved: Bool) throws {
    let daemon = try RunningDaemon(in: sandbox)
    let (person, agent) = (
      try Person(of: daemon, at: "\(sandbox.folder)/p/a"), try Agent("robot", in: sandbox, flags: "")
    )
    try person.type(" mine", after: "15")
    try agent.read("p/a")
    try agent.edit("15 mine", "15 mine theirs", in: "p/a")
    if isSaved { try person.call("save") }
    #expect(try run("caretd show 1").output.contains("-15 mine\n+15 mine theirs\n"))
    #expect(try run("caretd undo 1").status == (isSaved ? 0 : 1))
    #expect(try isSaved ? person.text.contains("15 mine\n") : person.hunkSources.contains("undo"))
  }

  @Test func anUndoLeavesAConflictWhereTheUserHasTyped() throws {
    let daemon = try RunningDaemon(in: sandbox)
    let peer = try Peer(of: daemon)
    try run("caretd turn -- sh -c 'sed -i s/^1$/one/ a; echo new > c'")
    for name in ["a", "c"] {
      try peer.request("caret/open", file(name))
      try peer.request("caret/command", file(name).adding(["command": "insertText", "text": "typed"]))
    }
    let undone = try run("caretd undo 1 --json")
    #expect(
      try undone.status == 1
        && Field(undone.messages.first)["files"].elements().map { $0["problem"].value } == ["conflict", "unsaved"])
    #expect(try run("caretd text a | head -1; head -1 a; cat c").output == "typedone\n1\nnew\n")
  }

  @Test func unsavedTypingFollowsItsTextIntoAnotherFile() throws {
    let total =
      "def total(items, rate):\n    net = sum(item.price for item in items)\n    return round(net * rate, 2)\n"
    try sandbox.write(Data((total + "\n\nprint(1)\n").utf8), to: "p/a")
    let daemon = try RunningDaemon(in: sandbox)
    let peer = try Peer(of: daemon)
    let caret: JSON = ["line": 1, "character": 10]
    try peer.request("caret/open", file("a"))
    try peer.request("caret/setSelections", file("a").adding(["selections": [["anchor": caret, "active": caret]]]))
    try peer.request("caret/command", file("a").adding(["command": "insertText", "text": "1 + "]))
    try run("caretd turn -- sh -c 'head -3 a > c; sed -i 1,5d a'")
    try peer.wait(for: "caret/didMoveText")
    try peer.request("caret/open", file("c"))
    #expect(
      try Field(peer.request("caret/followText", file("a")))["selections"].elements()[0]["active"].value == [
        "line": 1, "character": 14,
      ])
    #expect(
      try run("caretd text a; caretd text c; cat c").output == "print(1)\n"
        + total.replacing("= sum", with: "= 1 + sum") + total)
  }

  @Test func theFirstFormatGainsProjectsAndKeepsItsHistory() throws {
    try run(
      "mkdir -p -m 700 ../.state/caretd; cp '\(Sandbox.root)/Tests/Fixtures/journal-1.db' ../.state/caretd/journal.db")
    let history =
      "f=/caretd-fixture/poem.txt; caretd log $f; for n in 1 2 3 4 5; do caretd text $f --at $n; done; caretd recover $f"
    let before = try run(history).output
    let daemon = try RunningDaemon(in: sandbox)
    _ = try Peer(of: daemon)
    #expect(try run("caretd turn -- rm a; caretd undo 1").status == 0 && run("git status -s").output == "")
    #expect(try before.contains("thé pale sun") && run(history).output == before)
  }
}
