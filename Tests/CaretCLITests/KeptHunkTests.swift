import CaretRPC
import Foundation
import Testing

/// Conflicts and `undone` hunks from one opening of a file to the next, through a real daemon.
@Suite struct KeptHunkTests {
  private static let saved = "a = 10\n-\n-\nb = 20\n"
  private let sandbox: Sandbox
  private let file: JSON

  init() throws {
    sandbox = try Sandbox(["f": "a = 1\n-\n-\nb = 2\n"])
    file = ["uri": .string("file://\(sandbox.folder)/f")]
  }

  /// Leaves the file open and saved, with the conflicts "seven" and "eight".
  private func withConflicts(in daemon: RunningDaemon) throws -> Peer {
    let peer = try Peer(of: daemon)
    let base = try #require(peer.request("caret/open", file)["text"])
    try peer.request("caret/replace", file.adding(["text": .string(Self.saved)]))
    try peer.request("caret/resolveAllHunks", file.adding(["use": "current"]))
    try peer.request("caret/replace", file.adding(["text": "a = seven\n-\n-\nb = eight\n", "baseText": base]))
    try peer.request("caret/save", file)
    try #require(others(peer, file) == ["seven", "eight"])
    return peer
  }

  /// The last word of each conflict's other text.
  private func others(_ peer: Peer, _ file: JSON) throws -> [String] {
    try Field(peer.request("caret/hunks", file))["hunks"].elements().filter { $0["kind"].value == "conflict" }.map {
      String(try $0["other"].string().split(whereSeparator: \.isWhitespace).last ?? "")
    }
  }

  private func resolveFirst(_ peer: Peer, use: JSON) throws {
    let id = try #require(
      Field(peer.request("caret/hunks", file))["hunks"].elements().first { $0["kind"].value == "conflict" }?["id"].value
    )
    try peer.request("caret/resolveHunk", file.adding(["id": id, "use": use]))
  }

  private func type(_ text: JSON, _ peer: Peer) throws {
    try peer.request("caret/command", file.adding(["command": "insertText", "text": text]))
  }

  /// Gives the text that an editor would still have. The journal has all of it.
  private func kill(_ daemon: RunningDaemon, keepingTextOf peer: Peer) throws -> JSON {
    let text = try #require(peer.request("caret/text", file)["text"])
    try peer.request("caret/flushJournal", [:])
    try withExtendedLifetime(peer) { _ = try daemon.wait(sending: SIGKILL) }
    return text
  }

  private func reopen(_ peer: Peer) throws {
    try peer.request("textDocument/didClose", file)
    try peer.request("caret/open", file)
  }

  @Test(arguments: ["", "--no-journal"], ["close", "discard"])
  func aHunkThatWasTakenButNotSavedComesBack(flags: String, way: String) throws {
    let daemon = try RunningDaemon(in: sandbox, flags: flags)
    let peer = try withConflicts(in: daemon)
    for _ in 1...2 {
      try type("top\n", peer)
      try resolveFirst(peer, use: "other")
    }
    #expect(try others(peer, file) == [])
    if way == "close" { try reopen(peer) } else { try peer.request("caret/discard", file) }
    #expect(try peer.request("caret/text", file)["text"] == .string(Self.saved))
    #expect(try others(peer, file) == ["seven", "eight"])
    try peer.request("caret/resolveAllHunks", file.adding(["use": "other"]))
    #expect(try peer.request("caret/text", file)["text"] == "a = seven\n-\n-\nb = eight\n")
  }

  @Test(arguments: ["", "--no-journal"]) func savingOrKeepingEndsItForGood(flags: String) throws {
    let daemon = try RunningDaemon(in: sandbox, flags: flags)
    let peer = try withConflicts(in: daemon)
    try resolveFirst(peer, use: "other")
    try peer.request("caret/replace", file.adding(["text": "a = six\n-\n-\nb = 20\n"]))
    try peer.request("caret/save", file)
    try reopen(peer)
    #expect(try others(peer, file) == ["eight"])
    try resolveFirst(peer, use: "current")
    try reopen(peer)
    #expect(try others(peer, file) == [])
  }

  @Test func itComesBackForABufferThatOutlivedItsDaemon() throws {
    let first = try RunningDaemon(in: sandbox)
    let taker = try withConflicts(in: first)
    try resolveFirst(taker, use: "other")
    let text = try kill(first, keepingTextOf: taker)

    let second = try RunningDaemon(in: sandbox)
    let peer = try Peer(of: second)
    try peer.request("caret/open", file.adding(["text": text, "baseText": .string(Self.saved)]))
    #expect(try others(peer, file) == ["eight"])
    try peer.request("caret/discard", file)
    #expect(try others(peer, file) == ["seven", "eight"])
  }

  @Test func aSideThatWasTakenFromTheFileIsGuardedAfterARestart() throws {
    let first = try RunningDaemon(in: sandbox)
    let taker = try Peer(of: first)
    try taker.request("caret/open", file)
    try taker.request("caret/replace", file.adding(["text": .string(Self.saved)]))
    try taker.request("caret/resolveAllHunks", file.adding(["use": "current"]))
    let written = "a = seven\n-\n-\nb = 2\n"
    try sandbox.write(Data(written.utf8), to: "f")
    try taker.request("caret/refresh", file)
    try resolveFirst(taker, use: "other")
    let text = try kill(first, keepingTextOf: taker)

    let second = try RunningDaemon(in: sandbox)
    let peer = try Peer(of: second)
    try peer.request("caret/open", file.adding(["text": text, "baseText": .string(written)]))
    try sandbox.write(Data("a = 1\n-\n-\nb = 2\n".utf8), to: "f")
    try peer.request("caret/refresh", file)
    let hunks = try Field(peer.request("caret/hunks", file))["hunks"].elements()
    #expect(hunks.map { [$0["kind"].value, $0["other"].value] } == [["undone", "a = seven\n"]])
  }

  @Test(arguments: ["", "--no-journal"]) func aClosedFileIsListedAsItIsNow(flags: String) throws {
    let daemon = try RunningDaemon(in: sandbox, flags: flags)
    let peer = try withConflicts(in: daemon)
    let closedFiles = { try sandbox.caretd("status", "--json").messages.first?["closedFiles"] }
    #expect(try closedFiles() == [])
    try peer.request("textDocument/didClose", file)
    try sandbox.write(Data("top\na = seven\n-\n-\nb = 20\n".utf8), to: "f")
    let listed = try Field(peer.request("caret/allHunks", [:]))["documents"].elements()
    #expect(listed.map { [$0["uri"].value, $0["open"].value] } == [[file["uri"], false]])
    #expect(try listed.flatMap { try $0["hunks"].elements() }.map { $0["range"]["start"]["line"].value } == [4])
    #expect(try peer.request("caret/allHunks", ["kinds": ["undone"]]) == ["documents": []])
    if flags.isEmpty { try daemon.wait(sending: SIGTERM) }
    #expect(try closedFiles() == [file.adding(["hunks": 1, "conflicts": 1])])
    #expect(try sandbox.caretd("status").output.contains("1 closed file"))
    try #require(sandbox.shell("rm f").status == 0)
    #expect(try closedFiles() == [])
  }

  @Test(arguments: ["", "--no-journal"], [true, false]) func hunksFollowARename(flags: String, closesFirst: Bool) throws
  {
    let daemon = try RunningDaemon(in: sandbox, flags: flags)
    let peer = try withConflicts(in: daemon)
    let renamed: JSON = ["uri": .string("file://\(sandbox.folder)/g")]
    try #require(sandbox.shell("mv f g").status == 0)
    try peer.wait(for: "caret/didRenameFile")
    if closesFirst { try peer.request("textDocument/didClose", file) }
    try peer.request("caret/open", renamed)
    if !closesFirst { try peer.request("textDocument/didClose", file) }
    #expect(try others(peer, renamed) == ["seven", "eight"])
    try peer.request("caret/resolveAllHunks", renamed.adding(["use": "current"]))
    try peer.request("textDocument/didClose", renamed)
    #expect(try peer.request("caret/allHunks", [:]) == ["documents": []])
  }

  @Test func aSaveUnderTheOldNameKeepsThemUnderBoth() throws {
    let daemon = try RunningDaemon(in: sandbox)
    let peer = try withConflicts(in: daemon)
    try #require(sandbox.shell("mv f g").status == 0)
    try peer.wait(for: "caret/didRenameFile")
    try peer.request("caret/save", file)
    try reopen(peer)
    #expect(try others(peer, file) == ["seven", "eight"])
    #expect(try Field(peer.request("caret/allHunks", [:]))["documents"].elements().count == 2)
  }

  @Test func aRevertOfAClosedFileKeepsItsConflictBesideTheOthers() throws {
    let daemon = try RunningDaemon(in: sandbox)
    let peer = try withConflicts(in: daemon)
    try resolveFirst(peer, use: "other")
    try peer.request("caret/save", file)
    try peer.request("textDocument/didClose", file)
    #expect(try sandbox.caretd("revert", "f", "2").status == 1)
    try peer.request("caret/open", file)
    #expect(try others(peer, file) == ["1", "eight"])
  }

  @Test(arguments: ["closed", "open", "editor"]) func recoveryKeepsTheUnsavedWordsAndAConflict(way: String) throws {
    let first = try RunningDaemon(in: sandbox)
    let typist = try Peer(of: first)
    try typist.request("caret/open", file)
    try typist.request("caret/replace", file.adding(["text": "a = mine\n-\n-\nb = 2\n"]))
    try typist.request("caret/flushJournal", [:])
    try withExtendedLifetime(typist) { _ = try first.wait(sending: SIGKILL) }
    try sandbox.write(Data("a = theirs\n-\n-\nb = 3\n".utf8), to: "f")
    let expected = "a = mine\n-\n-\nb = 3\n"

    let second = try RunningDaemon(in: sandbox)
    let peer = try Peer(of: second)
    if way != "closed" { try peer.request("caret/open", file) }
    let answer: JSON?
    if way == "editor" {
      let offer = try #require(Field(peer.request("caret/recoverable", file))["texts"].elements().first)
      #expect(offer["text"].value == .string(expected))
      answer = try peer.request("caret/recover", file.adding(["id": #require(offer["id"].value)]))
      try peer.request("caret/save", file)
    } else {
      let outcome = try sandbox.caretd("recover", "f", "--save", "--json")
      #expect(outcome.status == 1)
      answer = try outcome.messages.first
    }
    #expect(try Field(answer)["conflicts"].elements().count == 1 && sandbox.text(of: "f") == expected)
    if way == "closed" { try peer.request("caret/open", file) }
    #expect(try others(peer, file) == ["theirs"])
    try peer.request("caret/resolveAllHunks", file.adding(["use": "other", "kinds": ["conflict"]]))
    #expect(try peer.request("caret/text", file)["text"] == "a = theirs\n-\n-\nb = 3\n")
  }
}
