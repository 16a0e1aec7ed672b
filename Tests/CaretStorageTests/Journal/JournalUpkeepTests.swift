import CaretStorage
import CaretSystem
import CaretText
import Foundation
import TestSupport
import Testing

/// Bounds, privacy and faults.
@Suite struct JournalUpkeepTests {
  /// One word that packs to about half its length.
  private func noise(_ bytes: Int, seed: Int) -> String {
    var random = SeededRandom(seed: seed)
    return (0..<bytes / 16).map { _ in String(random.next() | 1 << 63, radix: 16) }.joined()
  }

  @Test func whatIsOldGoesUnlessItIsStillToBeRecovered() throws {
    let desk = try TestJournal()
    for document in 1...2 { desk.open("old", as: document) }
    desk.change(2, to: "unsaved")
    let hunks = StoredHunks([.init(kind: "k", source: "s", range: 0..<0, other: [])], in: Rope())
    desk.journal.add(.hunks { hunks }, of: 1)
    desk.restart()
    for (days, left) in [(29, ["old"]), (2, [])] {
      desk.wait(days * Dates.day)
      desk.open("new", as: 3)
      #expect(try desk.history() == left)
      #expect(try desk.read { try $0.hunks(of: "/1") != nil } == !left.isEmpty)
    }
    #expect(try desk.unsaved(of: "/2") == [["old", "unsaved"]])
  }

  @Test func aFileWhoseHistoryWasPrunedWhileOpenIsStillRecorded() throws {
    let desk = try TestJournal()
    for document in 1...2 { desk.open("old", as: document) }
    desk.wait(40 * Dates.day)
    #expect(try desk.history() == [])
    desk.change(to: "typed")
    desk.journal.add(.fileHolds(Rope("moved on"), nil), of: 2)
    desk.restart()
    #expect(try desk.unsaved() == [["old", "typed"]] && desk.unsaved(of: "/2") == [["moved on", "old"]])
  }

  @Test func theOldestGoesWhenItIsFull() throws {
    let desk = try TestJournal(mostBytes: 1 << 20)
    for document in 1...40 {
      desk.wait(1)
      desk.open(noise(80_000, seed: document), as: document)
      desk.journal.flush()
    }
    desk.restart()
    let kept = try desk.read { try $0.entries(under: "/").map(\.path) }
    #expect(kept == (41 - kept.count...40).reversed().map { FilePath("/\($0)") } && kept.count >= 15)
    #expect(desk.bytes.count <= 1 << 20)
  }

  @Test func aBusyFileCrowdsOutOnlyItself() throws {
    let desk = try TestJournal(mostBytes: 1 << 20)
    desk.open("quiet")
    var log = Rope()
    desk.open("", as: 2)
    for round in 1...80 {
      let change = TextChange(EditList([Edit(0..<log.count, noise(40_000, seed: round))]), in: log)
      log = change.after
      desk.wait(1000)
      desk.change(2, by: change, .disk)
      desk.save(2)
      desk.journal.flush()
    }
    #expect(try desk.history() == ["quiet"])
    #expect(try desk.history(of: "/2").count < 10 && desk.history(of: "/2").last == log.string)
  }

  @Test func forgettingLeavesNoBytes() throws {
    let desk = try TestJournal()
    for document in [1, 123_456_789] { desk.open("", as: document) }
    for round in 0..<100 {
      desk.change(to: "kept \(round)", .disk)
      desk.change(123_456_789, to: "hunter2" + "!\(round)", .disk)
      desk.change(123_456_789, to: "", .disk)
      desk.journal.flush()
    }
    let traces = { ["hunter2", "123456789"].map { desk.bytes.range(of: Data($0.utf8)) != nil } }
    #expect(traces() == [true, true])
    #expect(try desk.read { try $0.forget("/123456789") } == 201)
    #expect(try traces() == [false, false] && desk.history().count == 101)
  }

  @Test func aCorruptJournalIsSetAsideAndRecordingGoesOn() throws {
    let desk = try TestJournal()
    let rubbish = Data(noise(8000, seed: 1).utf8)
    for round in 1...2 {
      try rubbish.write(to: desk.file)
      desk.open("a")
      #expect(try desk.history() == ["a"])
      #expect(
        desk.journal.takeFaults().map { $0.contains("set aside as \(desk.file.path).corrupt-\(round)") } == [true])
      #expect(FileManager.default.contents(atPath: "\(desk.file.path).corrupt-\(round)") == rubbish)
      desk.restart()
    }
  }

  @Test func aJournalFromALaterVersionIsLeftUntouched() throws {
    let desk = try TestJournal()
    desk.open("a")
    desk.restart()
    var later = try Data(contentsOf: desk.file)
    // The last byte of SQLite's `user_version`.
    later[63] = 9
    try later.write(to: desk.file)
    desk.open("b")
    #expect(throws: JournalError.laterFormat(9)) { try desk.history() }
    #expect(desk.journal.takeFaults().map { $0.contains("a later caretd wrote the journal") } == [true])
    desk.restart()
    #expect(try Data(contentsOf: desk.file) == later)
  }

  @Test func onlyOneDaemonRecords() throws {
    let desk = try TestJournal()
    desk.open("a")
    desk.journal.flush()
    let second = Journal(desk.journal.settings)
    for fault in [[true], []] {
      second.add(.opened("/2", text: Rope("b"), .opening(by: nil, time: Dates.now)), of: 1)
      second.flush()
      #expect(second.takeFaults().map { $0.contains("another daemon") } == fault)
      desk.restart()
    }
    #expect(try desk.history(of: "/2") == ["b"])
  }

  @Test func secretsAreToldByTheirPaths() throws {
    var settings = JournalSettings(folder: "/")
    let secret = [
      "/p/.env", "/p/.env.local", "/h/.ssh/config", "/p/tls.key", "/dev/shm/x", "/t/pass.AbCdEfGhIjKlM/x.txt",
    ]
    let plain = ["/p/environment.md", "/p/keys.c", "/p/dev/shm/x", "/p/pass.c", "/p/my.ssh.txt", "/p/diary/today.md"]
    #expect((secret + plain).filter { settings.secrecy(of: FilePath($0)) == .name } == secret)
    try settings.read(ArraySlice("# mine\r\n\r\nexclude = diary/\r\n include=.env.local \r\ndays = 7".utf8), named: "f")
    #expect(settings.secrecy(of: "/p/diary/today.md") == .name && settings.secrecy(of: "/p/.env.local") == nil)
    #expect(settings.days == 7)
  }

  @Test(arguments: ["days = 0", "days", "enabled = no", "exclude =", "colour = red", "= 1"])
  func aWrongSettingNamesItsLine(line: String) {
    var settings = JournalSettings(folder: "/")
    let error = #expect(throws: JournalError.self) { try settings.read(ArraySlice("\n\(line)".utf8), named: "f") }
    #expect(error?.description.contains("line 2 of f") == true)
  }
}
