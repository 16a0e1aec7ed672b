import CaretRPC
import CaretStorage
import CaretSystem
import Foundation
import TestSupport
import Testing

@testable import CaretServer

/// Saves among other writers, links and renames.
@Suite struct SavingTests {
  let site: Site

  init() throws { site = try Site() }

  private func renames(of file: OpenFile) -> [JSON?] {
    site.daemon.wait(milliseconds: 2 * FileWatcher.quiet)
    return file.client.take("caret/didRenameFile").map { $0["newUri"] }
  }

  @Test(arguments: [50, 3000]) func aSaveWaitsForAWriterThatIsHalfway(pause: Int) throws {
    let file = try site.open("f", holding: "one\ntwo\nsix\nten\n")
    try file.type("!", after: "six")
    let writer = try FileWriter(site["f"], keeping: 0)
    try writer.write("ONE\ntw".utf8)
    file.beginSaving()
    site.daemon.wait(milliseconds: pause)
    try writer.write("o\nsix\nten\n".utf8)
    writer.close()
    file.client.waitForAnswer()
    #expect(try site.text("f") == "ONE\ntwo\nsix!\nten\n")
  }

  @Test func aWriterThatNeverEndsFailsASaveButNotARefresh() throws {
    let file = try site.open("f", holding: "one\n")
    try file.type("!", after: "one")
    let writer = try FileWriter(site["f"])
    let failure = RPCError.requestFailed("cannot save \(site["f"]): another program is still writing it", reason: "io")
    #expect(file.client.failure("caret/save", ["uri": file.uri]) == failure)
    #expect(file.client.failure("caret/refresh", ["uri": file.uri, "saving": true]) == failure)
    #expect(try file.call("refresh")["baseText"] == "one\n")
    writer.close()
  }

  @Test func aLogThatIsNeverClosedKeepsUpButHalfARewriteIsNotRead() throws {
    for (start, isRead) in [(6, true), (0, false)] {
      let file = try site.open("log\(start)", holding: "start\n")
      let writer = try FileWriter(site[file.name], keeping: start)
      for number in 0..<7 {
        try writer.write("line \(number)\n".utf8)
        site.daemon.wait(milliseconds: 300)
      }
      #expect(try file.text.contains("line 3") == isRead)
    }
  }

  @Test func aWriteThroughAHardLinkElsewhereIsSeen() throws {
    let file = try site.open("f", holding: "one\n")
    link(site["f"], site["sub/twin"])
    try site.write("two\n".utf8, to: "sub/twin")
    site.daemon.wait(milliseconds: FileWatcher.quiet)
    #expect(try file.text == "two\n")
  }

  @Test func aTurnedLinkTakesNobodyElsesSaveAlong() throws {
    try site.write("alpha\n".utf8, to: "a")
    try site.write("beta\n".utf8, to: "b")
    symlink("a", site["link"])
    let linked = try site.open("link")
    let direct = try site.open("a")
    try direct.type("!", after: "alpha")
    unlink(site["link"])
    try direct.call("save")
    #expect(try site.text("a") == "alpha!\n" && !FileManager.default.fileExists(atPath: site["link"]))
    symlink("b", site["link"])
    #expect(renames(of: linked) == [site.uri("a")] && renames(of: direct).isEmpty)
    try direct.type("?", after: "alpha")
    try direct.call("save")
    #expect(try [site.text("a"), site.text("b")] == ["alpha?!\n", "beta\n"])
  }

  @Test func aLinkTurnedToAnOpenFileLeavesThatAlone() throws {
    try site.write("alpha\n".utf8, to: "a")
    let other = try site.open("b", holding: "beta\n")
    symlink("a", site["link"])
    let linked = try site.open("link")
    unlink(site["link"])
    symlink("b", site["link"])
    #expect(renames(of: linked) == [site.uri("a")])
    #expect(try [site.open("a").text, other.text] == ["alpha\n", "beta\n"])
  }

  @Test func aRenameOfTheFileOrItsFolderIsTold() throws {
    let file = try site.open("f", holding: "one\n")
    try file.call("save")
    rename(site["f"], site["sub/new é"])
    #expect(renames(of: file) == [site.uri("sub/new é")])
    let moved = try site.open("sub/new é", ["text": "one!\n", "baseText": "one\n"])
    rename(site["sub"], site["other"])
    #expect(renames(of: moved) == [site.uri("other/new é")])
    #expect(try moved.text == "one!\n")
  }

  @Test func aBackupOrADeletionIsNoRename() throws {
    let file = try site.open("f", holding: "one\n")
    rename(site["f"], site["f.bak"])
    site.daemon.wait(milliseconds: FilePlace.renameGrace - 100)
    try site.write("two\n".utf8, to: "f")
    #expect(renames(of: file).isEmpty)
    unlink(site["f"])
    #expect(renames(of: file).isEmpty)
    try file.call("save")
    rename(site["f"], site["f~"])
    #expect(try renames(of: file).isEmpty && file.text == "two\n")
  }
}
