import CaretRebase
import CaretStorage
import CaretSystem
import CaretText
import Foundation
import Testing

/// A journal in a folder of its own, with a clock that the test winds. Document `n` is the file `/n`.
final class TestJournal {
  let folder: FilePath
  private(set) var journal: Journal
  private let clock = Locked(1_000_000_000_000)
  private var texts: [Int: Rope] = [:]

  init(mostBytes: Int = 256 << 20) throws {
    folder = try FileSystem.makeTemporaryFolder()
    var settings = JournalSettings(folder: folder)
    settings.mostBytes = mostBytes
    journal = Journal(settings) { [clock] in clock.withLock { $0 } }
  }

  deinit {
    journal.close()
    FileSystem.removeFolder(folder)
  }

  var now: Int { clock.withLock { $0 } }
  var file: URL { URL(filePath: "\(folder)/journal.db") }
  /// Of all files in the folder. `contents(atPath:)` leaks on an empty one, which fails the address sanitizer.
  var bytes: Data {
    FileSystem.names(in: folder).compactMap { try? FileHandle(forReadingAtPath: "\(folder)/\($0)")?.readToEnd() }
      .reduce(Data(), +)
  }

  func wait(_ milliseconds: Int) { clock.withLock { $0 += milliseconds } }

  /// As after a crash: all is stored, and nothing was closed.
  func restart() {
    journal.close()
    journal = Journal(journal.settings) { [clock] in clock.withLock { $0 } }
  }

  func open(_ text: String, as document: Int = 1) {
    texts[document] = Rope(text)
    journal.add(.opened(FilePath("/\(document)"), text: Rope(text), .opening(by: "ed", time: now)), of: document)
    save(document)
  }

  func save(_ document: Int = 1) { journal.add(.fileHolds(texts[document] ?? Rope(), .utf8), of: document) }

  func close(_ document: Int = 1) { journal.add(.closed(keepingUnsaved: false), of: document) }

  func change(_ document: Int = 1, to text: String, _ kind: JournalEntry.Kind = .typing, by author: String = "ed") {
    change(document, by: TextChange(from: texts[document] ?? Rope(), to: ArraySlice(text.utf8)), kind, author: author)
  }

  func change(_ document: Int = 1, by change: TextChange, _ kind: JournalEntry.Kind, author: String = "ed") {
    texts[document] = change.after
    let origin = JournalEntry.Origin(kind, source: kind.rawValue, author: author, time: now)
    journal.add(.changed(change.edits, to: change.after, origin), of: document)
  }

  func read<Value>(_ body: (JournalStore) throws -> Value) throws -> Value {
    let value = try journal.read(body)
    return try #require(value)
  }

  /// The text after each entry, oldest first.
  func history(of path: FilePath = "/1") throws -> [String] {
    try read { store in try store.entries(under: path).reversed().map { try store.change($0.id, of: path).after.string }
    }
  }

  /// Each as its base and its text.
  func unsaved(of path: FilePath = "/1") throws -> [[String]] {
    try read { try $0.unsavedTexts(of: path).map { [$0.base.string, $0.text.string] } }
  }
}
