import CaretRPC
import CaretStorage
import Foundation
import TestSupport
import Testing

@testable import CaretServer

/// Opening, and all else that takes the file for a base, while another program is between truncating and writing it.
@Suite struct OpeningTests {
  private static let old = "one\ntwo\nsix\n"
  private static let new = "one\nTWO 2\nsix\nten\n"
  private static let halves = [0, 6]

  let site: Site

  init() throws {
    site = try Site()
    try site.write(Self.old.utf8, to: "f")
  }

  /// Writes the first `count` bytes of the new text, and gives what writes the rest.
  private func beginWriting(_ count: Int) throws -> () throws -> Void {
    let writer = try FileWriter(site["f"], keeping: 0)
    try writer.write(Self.new.utf8.prefix(count))
    return {
      try writer.write(Self.new.utf8.dropFirst(count))
      writer.close()
    }
  }

  private func expectBoth(in file: OpenFile, after finish: () throws -> Void) throws {
    #expect(try file.text == Self.old)
    try file.type("x", after: "si")
    try finish()
    site.daemon.wait(milliseconds: FileWatcher.quiet)
    #expect(try file.text == Self.new.replacing("six", with: "sixx"))
    #expect(file.client.take("caret/didConflict").isEmpty)
  }

  @Test(arguments: halves) func aFirstOpeningGoesByItsOwnBase(written: Int) throws {
    let finish = try beginWriting(written)
    try expectBoth(in: site.open("f", ["text": .string(Self.old), "baseText": .string(Self.old)]), after: finish)
  }

  @Test(arguments: halves, ["open", "discard"]) func anOpenDocumentKeepsItsBase(written: Int, method: String) throws {
    let file = try site.open("f")
    let finish = try beginWriting(written)
    try file.call(method, ["text": .string(Self.old)])
    try expectBoth(in: file, after: finish)
  }

  @Test(arguments: halves) func aFormatterMayStartRightAfterASave(written: Int) throws {
    let file = try site.open("f")
    let finish = try beginWriting(written)
    file.client.notify("textDocument/didSave", ["textDocument": ["uri": file.uri]])
    try expectBoth(in: file, after: finish)
  }

  @Test(arguments: halves) func oneWritersEndIsNotAnothers(written: Int) throws {
    let file = try site.open("f")
    let finish = try beginWriting(written)
    try FileWriter(site["f"]).close()
    site.daemon.wait(milliseconds: 2 * FileWatcher.settle)
    try expectBoth(in: file, after: finish)
  }

  @Test func anEmptyFileIsNoBase() throws {
    let finish = try beginWriting(0)
    try expectBoth(in: site.open("f", ["text": .string(Self.old)]), after: finish)
  }

  @Test(arguments: [(nil, 100), (.string("typed " + new), 1000)] as [(JSON?, Int)])
  func withNoBaseTheWriterIsWaitedFor(text: JSON?, pause: Int) throws {
    let finish = try beginWriting(6)
    let file = OpenFile(site: site, name: "f", client: TestClient(site.daemon))
    let params: JSON = ["uri": file.uri, "text": text ?? .null]
    file.client.send(Message.request(id: "open", method: "caret/open", params: params).json.encoded)
    site.daemon.wait(milliseconds: pause)
    #expect(file.client.inbox.isEmpty)
    try finish()
    file.client.waitForAnswer()
    #expect(try file.call("refresh")["baseText"] == .string(Self.new))
    #expect(try file.text == text?.stringValue ?? Self.new)
  }

  @Test(arguments: [[:], ["text": .string(old)], ["text": "one\n", "baseText": "one\n"]] as [JSON])
  func aLogThatIsNeverClosedOpensWithoutALongWait(params: JSON) throws {
    let writer = try FileWriter(site["f"])
    let start = site.daemon.server.scheduler.now
    let file = try site.open("f", params)
    #expect(try file.call("refresh")["baseText"] == .string(Self.old) && file.text == Self.old)
    #expect(site.daemon.server.scheduler.now - start < FileWatcher.quiet / 2)
    writer.close()
  }
}
