import CaretStorage
import CaretSystem
import CaretText
import TestSupport
import Testing

@Suite struct RecordingTests {
  private let desk: TestJournal

  init() throws { desk = try TestJournal() }

  @Test func aRunOfTypingEndsWithAPauseASaveOrAnotherWriter() throws {
    desk.open("")
    desk.change(to: "a")
    desk.journal.flush()
    desk.change(to: "ab")
    desk.wait(10_000)
    desk.change(to: "abc")
    desk.save()
    desk.change(to: "abcd")
    desk.change(to: "abcde", by: "other")
    desk.change(to: "x", .disk)
    desk.change(to: "y", .disk)
    #expect(try desk.history() == ["", "ab", "abc", "abcd", "abcde", "x", "y"])
  }

  @Test func aParagraphThatWasTypedAndCutHasAnEntry() throws {
    let paragraph = String(repeating: "word ", count: 50)
    desk.open("")
    desk.change(to: paragraph)
    desk.change(to: "")
    #expect(try desk.history() == ["", paragraph, ""])
  }

  @Test func openingAgainRecordsOnlyWhatChangedMeanwhile() throws {
    for text in ["a\nb\n", "a\nb\n", "a\nc\nd\n"] {
      desk.open(text)
      desk.close()
    }
    #expect(try desk.read { try $0.entries(under: "/1").map { [$0.added, $0.removed] } } == [[2, 1], [0, 0]])
  }

  @Test func unsavedTextIsOfferedOnlyOnceItsDaemonHasGone() throws {
    desk.open("a\n")
    desk.change(to: "a\nb\n")
    desk.save()
    desk.change(to: "a\nb\nc\n")
    desk.change(to: "z\nb\nc\n", .disk)
    desk.journal.add(.fileHolds(Rope("z\nb\n"), nil), of: 1)
    #expect(try desk.unsaved() == [])
    desk.restart()
    #expect(try desk.unsaved() == [["z\nb\n", "z\nb\nc\n"]])
    desk.open("z\nb\n")
    #expect(try desk.unsaved().count == 1)
    // An editor that outlived the daemon brings the text back.
    desk.open("top\nz\nb\nc\n")
    #expect(try desk.unsaved() == [])
  }

  @Test(arguments: [10, 30_000]) func aFileThatHasTheUnsavedTextNeedsNoRecovery(lines: Int) throws {
    let journal = try TestJournal()
    let text = (0..<lines).map { "line number \($0) of it\n" }.joined()
    journal.open(text)
    journal.change(to: "typed\n" + text)
    journal.restart()
    let later = "typed\n" + text + "appended\n"
    journal.open(later)
    #expect(try journal.unsaved().count == (lines == 10 ? 0 : 1))
    #expect(try journal.read { try $0.unsavedTexts(of: "/1", missingFrom: Rope(later)) }.isEmpty)
    journal.change(to: "typed\n" + text)
    journal.save()
    #expect(try journal.unsaved().isEmpty)
  }

  @Test func historyUnsavedTextAndHunksFollowARename() throws {
    let hunks = StoredHunks([.init(kind: "conflict", source: "disk", range: 0..<2, other: [0x37])], in: Rope("é"))
    desk.open("a")
    desk.change(to: "é")
    desk.journal.add(.hunks { hunks }, of: 1)
    desk.journal.flush()
    desk.journal.add(.renamed(to: "/new"), of: 1)
    desk.restart()
    #expect(try desk.history() == [] && desk.history(of: "/new") == ["a", "é"])
    #expect(try desk.unsaved(of: "/new") == [["a", "é"]])
    #expect(try desk.read { try [$0.hunks(of: "/1"), $0.hunks(of: "/new")] } == [nil, hunks])
  }

  @Test func anEntryOfAnotherFileIsUnknown() throws {
    desk.open("a")
    #expect(throws: JournalError.unknownEntry(1)) { try desk.read { try $0.change(1, of: "/2") } }
  }

  @Test(arguments: 1...3) func everyEntryAndTheUnsavedTextReadBack(seed: Int) throws {
    var random = SeededRandom(seed: seed)
    var text = Rope(random.text(pieces: 40))
    var base = text
    var expected = [text]
    desk.open(text.string)
    for _ in 0..<150 {
      let change = TextChange(random.edits(in: text), in: text)
      // Each wait ends a run, and every tenth or so a chain.
      desk.wait(random.pick([10_000, 5 * Dates.hour]))
      desk.change(by: change, random.pick([.typing, .disk]))
      text = change.after
      expected.append(text)
      if random.below(10) == 0 {
        base = text.applying(random.edits(in: text))
        desk.journal.add(.fileHolds(base, nil), of: 1)
      }
      if random.below(3) == 0 { desk.journal.flush() }
    }
    desk.restart()
    #expect(try desk.history().map(Rope.init) == expected)
    #expect(try desk.unsaved().map { $0.map(Rope.init) } == (base == text ? [] : [[base, text]]))
  }
}
