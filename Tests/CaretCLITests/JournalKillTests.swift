import CaretRPC
import CaretStorage
import CaretSystem
import CaretText
import Foundation
import TestSupport
import Testing

/// Kills a daemon at 200 moments. Its journal is so small that it prunes every few writes.
@Suite struct JournalKillTests {
  private static let rounds = 100
  private static let changesPerRound = 6

  @Test(arguments: 1...2) func theJournalOpensAndHasATextThatTheDocumentHad(seed: Int) throws {
    var random = SeededRandom(seed: seed)
    let sandbox = try Sandbox(["f": "first\n"])
    try #require(
      sandbox.shell("mkdir -p .config/caretd; echo 'mebibytes = 1' >.config/caretd/journal.conf").status == 0)
    let path = FilePath(sandbox.folder + "/f").canonical
    let folder = FilePath(sandbox.folder + "/.state/caretd")
    for round in 1...Self.rounds {
      let texts = try typeAndKill(in: sandbox, &random)
      let store = try #require(try JournalStore(in: folder), "round \(round)")
      let left = try store.unsavedTexts(of: path)
      try #require(left.count == 1, "round \(round)")
      #expect(texts.contains(left[0].text.string) && left[0].base.string == "first\n", "round \(round)")
      try store.dropUnsavedText(left[0].id)
    }
    let store = try #require(try JournalStore(in: folder))
    let entries = try store.entries(under: path)
    #expect(entries.count < Self.rounds, "it never pruned")
    for entry in entries { #expect(try store.change(entry.id, of: path).after.string.hasSuffix("first\n")) }
  }

  /// Gives the texts from the last that was surely stored. The kill comes after some of the writes were asked for, and
  /// a random part of the time that one takes.
  private func typeAndKill(in sandbox: Sandbox, _ random: inout SeededRandom) throws -> [String] {
    let daemon = try RunningDaemon(in: sandbox)
    let peer = try Peer(of: daemon)
    let uri = JSON.string("file://\(sandbox.folder)/f")
    try peer.request("caret/open", ["uri": uri])
    var texts = ["first\n"]
    var writeTime = Duration.zero
    let last = 2 + random.below(Self.changesPerRound - 1)
    for version in 1...last {
      let line = (0..<1 + random.below(1500)).map { _ in String(random.next(), radix: 16) }.joined() + "\n"
      let start: JSON = ["line": 0, "character": 0]
      let change: JSON = ["range": ["start": start, "end": start], "text": .string(line)]
      try peer.request(
        "textDocument/didChange", ["textDocument": ["uri": uri, "version": .int(version)], "contentChanges": [change]])
      texts = [texts[texts.count - 1], line + texts[texts.count - 1]]
      if version < last { writeTime = try ContinuousClock().measure { try peer.request("caret/flushJournal", [:]) } }
    }
    try peer.send("caret/flushJournal", [:])
    usleep(UInt32(min(writeTime, .milliseconds(20)) / .microseconds(1) * Double(random.below(150)) / 100))
    try withExtendedLifetime(peer) { _ = try daemon.wait(sending: SIGKILL) }
    return texts
  }
}
