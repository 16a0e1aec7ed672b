import CaretSystem
import CaretText
import Foundation
import TestSupport
import Testing

@testable import CaretStorage

@Suite struct JournalLongWorkTests {
  @Test func keysAreStoredWhileALargeTextIs() throws {
    let desk = try TestJournal()
    desk.open("small")
    desk.open("large", as: 2)
    desk.journal.flush()
    let folder = desk.folder
    let count: @Sendable () -> Int = { (try? JournalStore(in: folder)?.entries(under: "/1").count) ?? 0 }
    let seen = Locked(0)
    let journal = desk.journal
    desk.change(2, to: String(repeating: "line\n", count: JournalStore.mostQuickBytes / 4))
    journal.add(
      .hunks {
        journal.add(.changed(EditList(), to: Rope("small"), .init(.disk, source: "", author: nil, time: 1)), of: 1)
        seen.withLock { $0 = retrying(for: .seconds(30)) { count() == 2 ? 2 : nil } ?? 0 }
        return StoredHunks([], in: Rope())
      }, of: 2)
    journal.flush()
    #expect(seen.withLock { $0 } == 2)
  }

  @Test func forgettingWipesRowsThatMovedAndLetsOthersRecord() throws {
    let desk = try TestJournal()
    var random = SeededRandom(seed: 1)
    for document in 1...3 { desk.open("", as: document) }
    for round in 0..<1500 {
      let document = 1 + random.below(3)
      let filler = (0..<random.below(round % 10 == 0 ? 3000 : 8)).map { _ in String(random.next(), radix: 36) }
      desk.change(document, to: filler.joined(), .disk, by: document == 2 ? "hunter2" : "ed")
    }
    _ = try desk.read { try $0.forget("/3") }
    let kept = try desk.history()
    desk.change(to: "before", .disk)
    let during = try desk.read { store in
      desk.change(to: "during", .disk)
      try store.forget("/2")
      return try store.entries(under: "/1").count
    }
    #expect(during == kept.count + 2 && desk.bytes.range(of: Data("hunter2".utf8)) == nil)
    desk.restart()
    #expect(try desk.read { try $0.database.rows("PRAGMA integrity_check") { $0.text(0) } } == ["ok"])
    #expect(try Set(desk.history()).isSuperset(of: kept))
  }

  @Test func aJournalOnANetworkHasNoSharedMemory() throws {
    let desk = try TestJournal()
    desk.open("kept")
    desk.journal.close()
    let store = try JournalStore(creatingIn: desk.folder, isRemote: true)
    #expect(try store.entries(under: "/1").count == 1)
    #expect(Set(FileSystem.names(in: desk.folder)) == ["journal.db", "lock"])
    #expect(try store.forget("/1") == 1)
  }
}
