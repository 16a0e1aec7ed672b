import CaretRPC
import CaretStorage
import CaretSystem
import CaretText
import Foundation
import TestSupport
import Testing

@testable import CaretServer

@Suite final class FileTests {
  let client = TestClient()
  let folder = NSTemporaryDirectory() + "caretd-test-" + UUID().uuidString
  var path: String { folder + "/sub/my é.txt" }
  var uri: JSON { .string(FileURI.uri(forPath: FilePath(path))) }

  init() throws { try FileManager.default.createDirectory(atPath: folder + "/sub", withIntermediateDirectories: true) }
  deinit { try? FileManager.default.removeItem(atPath: folder) }

  private func write(_ text: String, to other: String? = nil) throws {
    try FileWriter.write(text.utf8, to: other ?? path)
  }
  private func bytes(at other: String? = nil) throws -> [UInt8] {
    Array(try Data(contentsOf: URL(filePath: other ?? path)))
  }

  private func open(_ drawing: String) throws {
    try write(drawing.replacing("‸", with: ""))
    try client.request("caret/open", ["uri": uri])
    try client.select(drawing, uri: uri)
  }

  private func picture(after milliseconds: Int = FileWatcher.settle) throws -> String {
    client.daemon.wait(milliseconds: milliseconds)
    return try client.picture(uri)
  }

  @Test func everyWayOfWritingIsSeen() throws {
    try open("b‸ee\n")
    try write("1\nbee\n")
    #expect(try picture() == "1\nb‸ee\n")
    try write("2\nbee\n", to: folder + "/new")
    rename(folder + "/new", path)
    #expect(try picture() == "2\nb‸ee\n")
    unlink(path)
    #expect(try picture() == "2\nb‸ee\n")
    try write("3\nbee\n")
    #expect(try picture() == "3\nb‸ee\n")
    rename(folder + "/sub", folder + "/old")
    mkdir(folder + "/sub", 0o700)
    try write("4\nbee\n")
    #expect(try picture() == "4\nb‸ee\n")
    client.inbox = []
    for number in 5...9 { try write("\(number)\nbee\n") }
    #expect(try picture() == "9\nb‸ee\n")
    #expect(client.take("caret/didChange").map { $0["source"] } == ["disk"])
  }

  @Test func aLinkIsFollowedWhereverItPoints() throws {
    try write("one\n", to: folder + "/first")
    try write("two\n", to: folder + "/second")
    symlink("../first", path)
    try client.request("caret/open", ["uri": uri])
    unlink(path)
    symlink("../second", path)
    #expect(try picture() == "‸two\n")
    try write("two!\n", to: folder + "/second")
    #expect(try picture() == "‸two!\n")
    #expect(try client.text(.string(FileURI.uri(forPath: FilePath(folder + "/second")))) == "two!\n")
  }

  @Test func aSlowWriterIsAwaitedAndTypingSurvives() throws {
    try open("a\nb‸\n")
    client.change(uri, span(0, 1, 1), to: "!", version: 1)
    let writer = try FileWriter(path, keeping: 0)
    #expect(try picture(after: FileWatcher.quiet) == "a!\nb‸\n")
    try writer.write("a\nb\nc\n".utf8)
    #expect(try picture(after: FileWatcher.quiet - 1) == "a!\nb‸\n")
    #expect(try picture(after: 1) == "a!\nb‸\nc\n")
  }

  @Test(arguments: ["", "A\n", "A\nb"]) func keysStayInTheirLineWhileAWriterHoldsHalfOfTheFile(half: String) throws {
    try open("a\nbee\nsea‸\nend\n")
    let writer = try FileWriter(path, keeping: 0)
    try writer.write(half.utf8)
    for count in 0..<4 {
      for _ in 0..<8 { client.daemon.wait(milliseconds: FileWatcher.quiet) }
      client.change(uri, span(2, 3 + count, 3 + count), to: "!", version: count + 1)
    }
    try writer.write("A\nbee\nsea\nend\n".utf8.dropFirst(half.count))
    writer.close()
    #expect(try picture().replacing("‸", with: "") == "A\nbee\nsea!!!!\nend\n")
    #expect(client.take("caret/didConflict").isEmpty)
  }

  @Test func aShorterFileCountsInTheEndThoughItsWriterStays() throws {
    try open("‸old log\n")
    let writer = try FileWriter(path, keeping: 0)
    defer { writer.close() }
    try writer.write("new\n".utf8)
    for _ in 0...DocumentFile.patienceWithHalf / FileWatcher.quiet {
      #expect(try client.text(uri) == "old log\n")
      client.daemon.wait(milliseconds: FileWatcher.quiet)
    }
    #expect(try client.text(uri) == "new\n")
  }

  @Test func aBusyLogThatWasEmptiedIsFollowedAgain() throws {
    try open("‸old log\n")
    let writer = try FileWriter(path, keeping: 0)
    defer { writer.close() }
    for number in 0..<50 {
      try writer.write("line \(number)\n".utf8)
      client.daemon.wait(milliseconds: 300)
    }
    #expect(try client.text(uri).hasPrefix((0..<44).map { "line \($0)\n" }.joined()))
  }

  @Test func lostEventsAndAMissingInotifyOnlyDelayAChange() throws {
    try open("‸a\n")
    try write("a\nb\n")
    client.daemon.server.watcher.descriptor?.drain()
    client.daemon.server.watcher.handle(Inotify.Event(watch: -1, name: "", change: .overflow))
    #expect(try picture() == "‸a\nb\n")
    client.notify("textDocument/didClose", ["textDocument": ["uri": uri]])
    client.daemon.server.watcher = FileWatcher(scheduler: client.daemon.server.scheduler) { nil }
    try open("‸a\n")
    try write("a\npolled\n")
    #expect(try picture(after: 2 * FileWatcher.pollPeriod) == "‸a\npolled\n")
  }

  @Test func anEditorsSaveOnlyMovesTheBase() throws {
    try open("‸a\n")
    client.change(uri, span(0, 1, 1), to: "b", version: 1)
    client.change(uri, span(0, 1, 2), to: "", version: 2)
    try write("ab\n")
    #expect(try picture() == "‸a\n")
    try write("ab\nz\n")
    #expect(try picture() == "‸a\nz\n")
  }

  @Test func aFormatterThatRunsRightAfterASaveIsMergedFromIt() throws {
    try open("‸x\n")
    client.change(uri, span(0, 1, 1), to: "=1", version: 1)
    try write("x = 1\n")
    client.notify("textDocument/didSave", ["textDocument": ["uri": uri]])
    #expect(try picture() == "‸x = 1\n")
  }

  @Test func anEditorsOwnReloadCountsOnce() throws {
    try open("‸a\n")
    try write("a\nnew\n")
    #expect(try picture() == "‸a\nnew\n")
    client.inbox = []
    client.change(uri, span(1, 0, 0), to: "new\n", version: 1, applied: 0)
    #expect(try picture() == "‸a\nnew\n")
    #expect(client.take("caret/didChange").isEmpty)
  }

  @Test func aConflictOutlastsSavingAndClosing() throws {
    try open("w = 1\n")
    client.change(uri, span(0, 4, 5), to: "10", version: 1)
    try write("w = 7\n")
    try client.request("caret/save", ["uri": uri])
    client.notify("textDocument/didClose", ["textDocument": ["uri": uri]])
    try open("top\nw = 10\n")
    try client.request("caret/resolveAllHunks", ["uri": uri, "use": "other"])
    #expect(try client.text(uri) == "top\nw = 7\n")
  }

  @Test func refreshMergesAtOnceAndGivesTheBase() throws {
    try open("a\n")
    client.change(uri, span(0, 1, 1), to: "!", version: 1)
    try write("a\nb\n")
    let file: JSON = ["encoding": "UTF-8", "bom": false, "eol": "\n", "fault": .null]
    #expect(
      try client.request("caret/refresh", ["uri": uri])
        == ["revision": 2, "unsaved": true, "baseText": "a\nb\n", "file": file])
  }

  @Test func reconnectingMergesTheBufferWithTheFile() throws {
    try write("n=7\nb\nfrom disk\n")
    let answer = try client.request("caret/open", ["uri": uri, "text": "n=10\nb\n", "baseText": "n=1\nb\n"])
    #expect(answer["text"] == "n=10\nb\nfrom disk\n")
    #expect(client.take("caret/didChange").count == 1 && client.take("caret/didConflict").count == 1)
  }

  @Test(
    arguments: [
      [0xEF, 0xBB, 0xBF, 0xE2, 0x82, 0xAC, 13, 10], [0xFF, 0xFE, 0xAC, 0x20, 13, 0, 10, 0],
      [0xFE, 0xFF, 0x20, 0xAC, 0, 13, 0, 10], [0x80, 13, 10],
    ] as [[UInt8]])
  func aFileIsSavedAsItWas(original: [UInt8]) throws {
    try FileWriter.write(original, to: folder + "/real")
    chmod(folder + "/real", 0o750)
    symlink(folder + "/real", path)
    #expect(try client.request("caret/open", ["uri": uri])["text"] == "€\r\n")
    for text: JSON in ["plain", "€\r\n"] {
      try client.request("caret/replace", ["uri": uri, "text": text])
      try client.request("caret/save", ["uri": uri])
    }
    #expect(try bytes(at: folder + "/real") == original)
    #expect(try FileManager.default.attributesOfItem(atPath: folder + "/real")[.posixPermissions] as? Int == 0o750)
    #expect(FilePath(path).linkTarget == FilePath(folder + "/real"))
  }

  @Test func aSaveMergesWhatItHasNotSeenAndKeepsHardLinks() throws {
    try open("a\nb\n")
    link(path, folder + "/twin")
    client.change(uri, span(0, 1, 1), to: "!", version: 1)
    try write("a\nb\nc\n")
    try client.request("caret/save", ["uri": uri])
    #expect(try bytes(at: folder + "/twin") == Array("a!\nb\nc\n".utf8))
    #expect(try FileManager.default.contentsOfDirectory(atPath: folder + "/sub") == ["my é.txt"])
  }

  @Test func aSaveThatCannotBeDoneSaysWhyAndLeavesTheFile() throws {
    try FileWriter.write([0xE9], to: path)
    try client.request("caret/open", ["uri": uri])
    try client.request("caret/replace", ["uri": uri, "text": "é\n雪"])
    #expect(
      client.failure("caret/save", ["uri": uri])
        == .requestFailed("Windows-1252, the file's encoding, cannot hold U+96EA on line 2", reason: "io"))
    #expect(try bytes() == [0xE9])
    try client.request("caret/replace", ["uri": uri, "text": "e"])
    try FileManager.default.removeItem(atPath: folder + "/sub")
    #expect(client.failure("caret/save", ["uri": uri])?.message == "cannot save \(path): No such file or directory")
  }

  @Test func whatIsNoTextFileIsRefused() throws {
    try FileWriter.write([0x7F, 0x45, 0, 1], to: path)
    mkfifo(folder + "/pipe", 0o600)
    try write("", to: folder + "/huge")
    #expect(truncate(folder + "/huge", documentSizeLimit + 100) == 0)
    let reasons = [path, folder, folder + "/pipe", "/dev/zero", folder + "/none", folder + "/huge"].map {
      client.failure("caret/open", ["uri": .string(FileURI.uri(forPath: FilePath($0)))])?.data?["reason"]
    }
    #expect(reasons == ["notText", "io", "io", "io", "io", "tooLarge"])
  }
}
