import FuzzLaws
import TestSupport
import Testing

/// Holds the fuzzer's laws on seeded bytes, so that `make test` checks them without libFuzzer.
@Suite struct FuzzTests {
  @Test(arguments: [FuzzTarget.rebase, .merge, .lines]) func lawsHoldOnRandomChoices(target: FuzzTarget) throws {
    var random = SeededRandom(seed: 1)
    for _ in 0..<(target == .lines ? 300 : 40) { try target.check((0..<1000).map { _ in UInt8(random.below(256)) }) }
  }

  @Test(arguments: [(FuzzTarget.audit, 300), (.ledger, 300), (.projects, 20)])
  func lawsHoldOnShortChoices(target: FuzzTarget, rounds: Int) throws {
    var random = SeededRandom(seed: 1)
    for _ in 0..<rounds { try target.check((0..<120).map { _ in UInt8(random.below(256)) }) }
  }

  @Test func lawsHoldOnRandomSessions() throws {
    var random = SeededRandom(seed: 1)
    for _ in 0..<200 { try FuzzTarget.session.check((0..<600).map { _ in UInt8(random.below(256)) }) }
  }

  @Test func workOffTheLoopGivesTheSameMessages() throws {
    var random = SeededRandom(seed: 2)
    for _ in 0..<60 { try FuzzTarget.standins.check((0..<600).map { _ in UInt8(random.below(256)) }) }
  }

  @Test func theJournalTakesNothingOnTrust() throws {
    var random = SeededRandom(seed: 1)
    let bytes: [UInt8] = [0, 0, 1, 1, 2, 3, 0x61, 0xC3, 0xA9, 0xFF]
    for _ in 0..<2000 { try FuzzTarget.journal.check((0..<random.below(9)).map { _ in random.pick(bytes) }) }
  }

  @Test(arguments: [FuzzTarget.framing, .json, .script, .key, .file]) func lawsHoldOnJumbledSyntax(target: FuzzTarget)
    throws
  {
    let pieces = [
      "Content-Length: 2\r\n\r\n", "\n", "{", "}", "[", "]", ",", ":", "\"", #""method""#, #"\u00e9"#, #"\ud800"#, "1",
      "e9",
      "ctrl", "+", "a", "é", "#", "\u{FEFF}",
    ]
    var random = SeededRandom(seed: 1)
    for round in 0..<500 {
      try target.check(Array(random.text(pieces: random.below(8), from: pieces).utf8.dropLast(round % 2)))
    }
  }
}
