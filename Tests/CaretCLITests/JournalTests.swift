import CaretRPC
import Foundation
import Testing

/// The journal through a real daemon and the command line.
@Suite struct JournalTests {
  private let sandbox: Sandbox
  private let file: JSON

  init() throws {
    sandbox = try Sandbox(["f": "sun\nmoon\nstar\n"])
    file = ["uri": .string("file://\(sandbox.folder)/f")]
  }

  /// Opens the file, and types before its first line.
  private func type(_ text: String, in daemon: RunningDaemon, opening: JSON = [:]) throws -> Peer {
    let peer = try Peer(of: daemon)
    try peer.request("caret/open", file.adding(opening))
    try peer.request("caret/command", file.adding(["command": "insertText", "text": .string(text)]))
    return peer
  }

  private func sources(_ name: String = "f") throws -> [String] {
    try Field(sandbox.caretd("log", name, "--json").messages.first)["entries"].elements().map {
      try $0["source"].string()
    }
  }

  private func offers(to peer: Peer) throws -> [Field] {
    try Field(peer.request("caret/recoverable", file))["texts"].elements()
  }

  @Test func anEditorLooksBackAndTakesBack() throws {
    let daemon = try RunningDaemon(in: sandbox)
    let peer = try type("sky\n", in: daemon, opening: ["eol": "crlf"])
    try peer.request("caret/replace", file.adding(["text": "sky\nsun\nmoon\ncomet\n", "source": "agent"]))
    #expect(try sources() == ["agent", "command", "open"])
    let newest = try Field(peer.request("caret/history", file.adding(["limit": 1])))["entries"].elements()
    #expect(newest.map { [$0["id"].value, $0["added"].value, $0["removed"].value] } == [[3, 1, 1]])
    #expect(try peer.request("caret/entryText", file.adding(["id": 2]))["before"] == "sun\r\nmoon\r\nstar\r\n")
    #expect(try peer.request("caret/entryDiff", file.adding(["id": 2]))["diff"]?.stringValue?.contains("+sky") == true)
    try peer.request("caret/revert", file.adding(["id": 2]))
    #expect(try sandbox.caretd("text", "f").output == "sun\nmoon\ncomet\n")
    #expect(try peer.request("caret/restore", file.adding(["id": 99]))["data"] == ["reason": "unknownEntry"])
    #expect(try peer.request("caret/restore", file.adding(["id": 2]))["revision"] == 4)
    #expect(try sandbox.caretd("text", "f").output == "sky\nsun\nmoon\nstar\n")
    #expect(try sandbox.text(of: "f") == "sun\nmoon\nstar\n")
  }

  @Test(arguments: SavedForm.allCases) func aClosedFileIsChangedOnDiskInItsOwnForm(form: SavedForm) throws {
    try sandbox.write(form.data("thé\nmoon\n"), to: "f")
    try #require(sandbox.shell("chmod 640 f").status == 0)
    let daemon = try RunningDaemon(in: sandbox)
    let peer = try type("a ", in: daemon)
    try peer.request("caret/save", file)
    try daemon.wait(sending: SIGTERM)
    try sandbox.write(form.data("a thé\nmoon\nlater\n"), to: "f")
    #expect(try sandbox.caretd("revert", "f", "2").status == 0)
    #expect(try sandbox.data(of: "f") == form.data("thé\nmoon\nlater\n"))
    #expect(try sources() == ["revert", "open", "command", "open"])
    #expect(try sandbox.shell("rm f; caretd restore f 3 && stat -c %a f").output == "Changed f.\n640\n")
    #expect(try sandbox.data(of: "f") == form.data("a thé\nmoon\nlater\n"))
    for id in ["77", "x", "99999999999999999999"] {
      #expect(try sandbox.caretd("restore", "f", id).errors.contains("f has no entry \"\(id)\""))
    }
  }

  @Test(arguments: ["caret/recover", "caret/declineRecovery"]) func aCrashLeavesOneOffer(answer: String) throws {
    let first = try RunningDaemon(in: sandbox)
    let typist = try type("sky\n", in: first)
    try typist.request("caret/flushJournal", [:])
    try withExtendedLifetime(typist) { _ = try first.wait(sending: SIGKILL) }
    try sandbox.write(Data("sun\nmoon\ncomet\n".utf8), to: "f")
    #expect(try sandbox.caretd("recover").output.hasSuffix("  f\n"))
    #expect(try sandbox.caretd("recover", "f").output == "sky\nsun\nmoon\ncomet\n")

    let second = try RunningDaemon(in: sandbox)
    let peer = try Peer(of: second)
    try peer.request("caret/open", file)
    let offer = try #require(offers(to: peer).first)
    #expect(offer["text"].value == "sky\nsun\nmoon\ncomet\n")
    try peer.request(answer, file.adding(["id": #require(offer["id"].value)]))
    #expect(
      try peer.request("caret/text", file)["text"]
        == (answer == "caret/recover" ? offer["text"].value : "sun\nmoon\ncomet\n"))
    #expect(try offers(to: peer).isEmpty && sandbox.caretd("recover", "f").status == 2)
  }

  @Test(arguments: ["textDocument/didClose", "shutdown", "caret/save", "caret/status"])
  func onlyAnEditorThatDiesUnsavedLeavesText(lastWord: String) throws {
    let daemon = try RunningDaemon(in: sandbox)
    try type("sky\n", in: daemon).request(lastWord, file)
    let watcher = try Peer(of: daemon)
    try eventually { try watcher.request("caret/status", [:])["documents"] == [] }
    let hasDied = lastWord == "caret/status"
    #expect(try sandbox.caretd("recover", "f", "--save").status == (hasDied ? 0 : 2))
    #expect(try sandbox.text(of: "f").hasPrefix("sky") == (hasDied || lastWord == "caret/save"))
    #expect(try sandbox.caretd("recover", "--json").messages == [["texts": []]])
  }

  @Test(arguments: [("", false), ("exclude = f", true), ("enabled = false", true), ("wrong", true)])
  func whatIsLeftOutLeavesNoFile(setting: String, isWanted: Bool) throws {
    let daemon = try RunningDaemon(
      in: sandbox, prelude: "mkdir -p .config/caretd; echo '\(setting)' >.config/caretd/journal.conf")
    let peer = try type("sky\n", in: daemon, opening: ["journal": .bool(isWanted)])
    try withExtendedLifetime(peer) { _ = try daemon.wait(sending: SIGTERM) }
    #expect(try sources() == [] && sandbox.shell("find .state -type f -size +0").output == "")
    #expect(try sandbox.text(of: "log").contains("line 1 of") == (setting == "wrong"))
  }

  @Test func aFileThatIsForgottenWhileOpenIsRecordedNoMore() throws {
    let daemon = try RunningDaemon(in: sandbox)
    let peer = try type("hunter2", in: daemon)
    #expect(try sandbox.caretd("forget", "f").output == "Erased 2 entries of f.\n")
    try peer.request("caret/command", file.adding(["command": "insertText", "text": "hunter2"]))
    #expect(try sources() == [] && sandbox.shell("grep -r hunter2 .state").status == 1)
  }

  @Test func aJournalThatCannotBeWrittenIsNamedOnceAndTakenUpAgain() throws {
    let daemon = try RunningDaemon(in: sandbox, prelude: "touch .state")
    let peer = try type("a", in: daemon)
    let key = file.adding(["command": "insertText", "text": "b"])
    try eventually { try sandbox.text(of: "log").contains("Not a directory") }
    try FileManager.default.removeItem(atPath: sandbox.folder + "/.state")
    try peer.request("caret/command", key)
    try eventually { try sources() == ["open"] }
    // What the file holds is a record of its own, which may not have been stored with the opening.
    try peer.request("caret/flushJournal", [:])
    try withExtendedLifetime(peer) { _ = try daemon.wait(sending: SIGKILL) }
    #expect(try sandbox.caretd("recover", "f").output == "absun\nmoon\nstar\n")
    #expect(try sandbox.text(of: "log").split(separator: "\n").count == 1)
  }

  @Test func historyFollowsARename() throws {
    let daemon = try RunningDaemon(in: sandbox)
    let peer = try type("sky\n", in: daemon)
    try #require(sandbox.shell("mv f g").status == 0)
    try withExtendedLifetime(peer) { try eventually { try sources("g") == ["command", "open"] } }
    #expect(try sources() == [])
  }

  @Test func aSaveUnderTheOldNameBringsHistoryAndRecoveryBack() throws {
    let daemon = try RunningDaemon(in: sandbox)
    let peer = try type("sky\n", in: daemon)
    try #require(sandbox.shell("mv f g").status == 0)
    try peer.wait(for: "caret/didRenameFile")
    try peer.request("caret/save", file)
    try peer.request("caret/command", file.adding(["command": "insertText", "text": "sea\n"]))
    #expect(try sources() == ["command", "command", "open"] && sources("g") == ["command", "open"])
    try withExtendedLifetime(peer) { _ = try daemon.wait(sending: SIGKILL) }
    #expect(try sandbox.caretd("recover", "f").output == "sky\nsea\nsun\nmoon\nstar\n")
    #expect(try sandbox.caretd("recover", "g").status == 2)
  }

  /// The buffer has changed its words at each crash. One that had not seen them says nothing about them.
  @Test(arguments: [true, false]) func aBufferThatOutlivedItsDaemonOutdatesItsText(hadSeenIt: Bool) throws {
    let now = { JSON.int(Int(Date().timeIntervalSince1970 * 1000)) }
    var start = now()
    var daemon = try RunningDaemon(in: sandbox)
    var peer = try type("sky\n", in: daemon)
    for word in ["sky", "sea"] {
      try peer.request("caret/flushJournal", [:])
      try withExtendedLifetime(peer) { _ = try daemon.wait(sending: SIGKILL) }
      let times: JSON = hadSeenIt ? ["from": start, "to": now()] : ["from": 0, "to": 1]
      daemon = try RunningDaemon(in: sandbox)
      peer = try Peer(of: daemon)
      start = now()
      try peer.request("caret/open", file.adding(["text": .string("\(word)\nsun\nmoon\nstar\n"), "resumes": times]))
    }
    try peer.request("caret/discard", file)
    try peer.request("textDocument/didClose", file)
    try peer.request("caret/open", file)
    #expect(try offers(to: peer).map { $0["text"].value } == (hadSeenIt ? [] : ["sky\nsun\nmoon\nstar\n"]))
  }

  @Test(arguments: [true, false]) func stoppingWarnsOfUnsavedTextThatIsLeftOut(isWanted: Bool) throws {
    let daemon = try RunningDaemon(in: sandbox)
    let peer = try type("sky\n", in: daemon, opening: ["journal": .bool(isWanted)])
    let outcome = try withExtendedLifetime(peer) { try sandbox.caretd("stop") }
    let warning = "caretd: f has unsaved text that is not in the journal, so only its editor has it now\n"
    #expect(outcome.status == 0 && outcome.errors == (isWanted ? "" : warning))
  }

  @Test func revertSaysWhatItChanged() throws {
    let daemon = try RunningDaemon(in: sandbox)
    let peer = try type("sky\n", in: daemon)
    let revert = { try sandbox.caretd("revert", "f", "2").output }
    try peer.request("caret/save", file)
    #expect(try revert() == "Changed f in its editor only: the file on disk is as it was.\n")
    #expect(try revert() == "Nothing changed in f.\n")
    try peer.request("textDocument/didClose", file)
    #expect(try revert() == "Changed f.\n")
    #expect(try revert() == "Nothing changed in f.\n")
  }

  /// Format 1, as the first version with a journal wrote it. Every later version must read it.
  @Test func theFirstFormatStillOpens() throws {
    let fixture = "\(Sandbox.root)/Tests/Fixtures/journal-1.db"
    try #require(sandbox.shell("mkdir -p -m 700 .state/caretd; cp '\(fixture)' .state/caretd/journal.db").status == 0)
    let poem = "/caretd-fixture/poem.txt"
    #expect(try sources(poem) == ["command", "disk", "agent", "command", "open"])
    #expect(try sandbox.caretd("text", poem, "--at", "3").output == "thé sun\ncomet\nstar\n")
    #expect(try sandbox.caretd("diff", poem, "4").output.hasSuffix(" comet\n-star\n+雪\n"))
    #expect(try sandbox.caretd("recover", poem).output == "thé pale sun\ncomet\n雪\n")
  }
}
