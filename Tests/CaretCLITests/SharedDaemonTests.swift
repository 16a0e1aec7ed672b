import CaretRPC
import Foundation
import Testing

@Suite struct SharedDaemonTests {
  private let sandbox: Sandbox
  private let uri: JSON = "untitled:a"

  init() throws { sandbox = try Sandbox() }

  @Test func aClientKilledInsideAMessageChangesNothing() throws {
    let daemon = try RunningDaemon(in: sandbox)
    let editor = try Peer(of: daemon)
    try editor.request("caret/open", ["uri": uri, "text": "kept"])
    try Peer(of: daemon).write(
      #"{"jsonrpc":"2.0","id":2,"method":"caret/replace","params":{"uri":"untitled:a","text":"lo"#.utf8)
    try eventually { try Field(editor.request("caret/status", [:]))["clients"].elements().count == 1 }
    #expect(try editor.request("caret/text", ["uri": uri])["text"] == "kept")
  }

  @Test func aClientThatNeverReadsHoldsUpNobody() throws {
    let daemon = try RunningDaemon(in: sandbox)
    let (editor, deaf) = try (Peer(of: daemon), Peer(of: daemon))
    try deaf.request("caret/open", ["uri": uri, "text": .string(String(repeating: "line\n", count: 10_000))])
    // Far more than a socket holds.
    for _ in 0..<40 { try deaf.send("caret/text", ["uri": uri]) }
    try editor.request("caret/replace", ["uri": uri, "text": "short"])
    #expect(try editor.request("caret/text", ["uri": uri])["text"] == "short")
  }

  @Test func keysTypedWhileALongReplacementIsPreparedAreKept() throws {
    let daemon = try RunningDaemon(in: sandbox)
    let (editor, tool) = try (Peer(of: daemon), Peer(of: daemon))
    let lines = (0..<6000).map { "row\($0)=\($0)\n" }.joined()
    try editor.request("caret/open", ["uri": uri, "text": .string("top\n" + lines)])
    let revision = try #require(tool.request("caret/text", ["uri": uri])["revision"])
    let spaced = lines.replacingOccurrences(of: "=", with: " = ")
    try tool.send("caret/replace", ["uri": uri, "text": .string("top\n" + spaced), "baseRevision": revision])
    try tool.send("caret/text", ["uri": uri])
    for _ in 0..<50 { try editor.request("caret/command", ["uri": uri, "command": "insertText", "text": "k"]) }
    #expect(try tool.answer()["conflicts"] == [])
    #expect(try tool.answer()["text"]?.stringValue?.hasSuffix(spaced) == true)
    #expect(
      try editor.request("caret/text", ["uri": uri])["text"]
        == .string(String(repeating: "k", count: 50) + "top\n" + spaced))
  }

  @Test func largeOpeningsAndSavesAtOnceLoseNoKey() throws {
    let lines = String(repeating: "a line of text\n", count: 75_000)
    try sandbox.write(Data(lines.utf8), to: "f")
    let daemon = try RunningDaemon(in: sandbox)
    let (peers, file) = (try (0..<3).map { _ in try Peer(of: daemon) }, JSON.string("file://\(sandbox.folder)/f"))
    for peer in peers { try peer.send("caret/open", ["uri": file]) }
    for peer in peers {
      for _ in 0..<3 {
        try peer.send("caret/command", ["uri": file, "command": "insertText", "text": "k"])
        try peer.send("caret/save", ["uri": file])
      }
    }
    for peer in peers {
      // The long answer is not overtaken.
      #expect(try peer.answer()["text"]?.stringValue?.hasSuffix(lines) == true)
      for _ in 0..<6 { #expect(try peer.answer()["revision"] != nil) }
    }
    #expect(try peers[0].request("caret/refresh", ["uri": file])["unsaved"] == false)
    #expect(try sandbox.text(of: "f") == "kkkkkkkkk" + lines)
  }

  @Test func aConflictOutlastsTheDaemonUntilItIsResolved() throws {
    try sandbox.write(Data("w = 10\n".utf8), to: "f")
    let file = JSON.string("file://\(sandbox.folder)/f")
    func session(_ work: (Peer) throws -> Void) throws {
      let daemon = try RunningDaemon(in: sandbox)
      let editor = try Peer(of: daemon)
      try editor.request("caret/open", ["uri": file])
      try work(editor)
      try editor.request("caret/flushJournal", [:])
      try daemon.wait(sending: SIGKILL)
    }
    try session { try $0.request("caret/replace", ["uri": file, "text": "w = 7\n", "baseText": "w = 1\n"]) }
    try sandbox.write(Data("top\nw = 10\n".utf8), to: "f")
    try session { editor in
      try editor.request("caret/resolveAllHunks", ["uri": file, "use": "other"])
      let text = try editor.request("caret/text", ["uri": file])["text"]
      #expect(text == "top\nw = 7\n")
      try editor.request("caret/save", ["uri": file])
    }
    try session { editor in
      let hunks = try editor.request("caret/hunks", ["uri": file])["hunks"]
      #expect(hunks == [])
    }
  }

  @Test func aStaleSocketIsReplacedAndALiveOneIsNot() throws {
    let first = try RunningDaemon(in: sandbox)
    _ = try Peer(of: first)
    #expect(try sandbox.caretd("serve").errors.contains("a daemon already serves"))
    try first.wait(sending: SIGKILL)
    let second = try RunningDaemon(in: sandbox, flags: "--idle-timeout 2")
    _ = try Peer(of: second)
    #expect(
      try FileManager.default.attributesOfItem(atPath: sandbox.folder + "/socket")[.posixPermissions] as? Int == 0o600)
    #expect(try second.wait() == 0)
    #expect(!FileManager.default.fileExists(atPath: sandbox.folder + "/socket"))
  }

  @Test func clientsThatStartAtOnceShareOneDaemon() throws {
    let outcome = try sandbox.shell(
      #"""
      hello() { echo '{"jsonrpc":"2.0","id":1,"method":"initialize"}'; until [[ -e done ]]; do sleep 0.05; done; }
      for n in 1 2 3; do hello | caretd connect >"answer$n" & done
      until [[ -s answer1 && -s answer2 && -s answer3 ]]; do sleep 0.05; done
      caretd status --json
      touch done; wait
      # The daemon is detached, so it is known by this sandbox's socket among its arguments.
      started() { grep -lzxF -f <(echo "$PWD/socket") /proc/[0-9]*/cmdline 2>/dev/null | cut -d/ -f3; }
      while [[ -n $(started) ]]; do kill $(started) 2>/dev/null; sleep 0.05; done
      """#)
    #expect(try Field(outcome.messages.first)["clients"].elements().count == 3)
  }

  @Test func theDefaultFolderMustBeTheUsersAlone() throws {
    let outcome = try sandbox.shell("mkdir -m 755 caretd; CARETD_SOCKET= XDG_RUNTIME_DIR=$PWD caretd serve")
    #expect(outcome.status != 0 && outcome.errors.contains("must be a folder that only you can enter"))
  }
}
