import CaretRPC
import CaretStorage
import Testing

@testable import CaretServer

/// An editor that writes the file itself, and sees one kind of line end.
@Suite struct GuardingTests {
  let site: Site

  init() throws { site = try Site() }

  /// It has typed after "one", and is about to write.
  private func saving(_ text: String) throws -> OpenFile {
    let file = try site.open("f", holding: text, ["eol": "lf"])
    try file.type("!", after: "one")
    try file.call("refresh", ["saving": true, "guard": true])
    return file
  }

  private func write(_ texts: String..., pause: Int = 0) throws {
    for text in texts {
      try site.write(text.utf8, to: "f")
      try site.untilNobodyWrites("f")
      site.daemon.wait(milliseconds: pause)
    }
  }

  private func didSave(_ file: OpenFile) {
    file.client.notify("textDocument/didSave", ["textDocument": ["uri": file.uri]])
    file.client.waitForAnswer()
  }

  @Test(arguments: [0, 100]) func whatItWritesOverIsMergedBack(pause: Int) throws {
    let file = try saving("one\ntwo\nsix\n")
    try write("one\ntwo\nsix\nten\n", "one!\ntwo\nsix\n", "top\none!\ntwo\nsix\n", pause: pause)
    didSave(file)
    #expect(try [site.text("f"), file.text] == Array(repeating: "top\none!\ntwo\nsix\nten\n", count: 2))
  }

  @Test func keysPressedDuringTheWriteStay() throws {
    let file = try saving("one\ntwo\n")
    try write("one\ntwo\nsix\n", "one!\ntwo\n")
    try file.type("?", after: "one!")
    #expect(try file.call("refresh", ["guard": false])["baseText"] == "one!?\ntwo\nsix\n")
  }

  @Test func mixedLineEndsAreKeptUntilAToolChangesThem() throws {
    let file = try saving("one\ntwo\r\nsix\n")
    try write("one!\ntwo\nsix\n", pause: 100)
    didSave(file)
    #expect(try site.text("f") == "one!\ntwo\r\nsix\n")
    try file.disk("one!\ntwo\nsix\n")
    try file.call("save")
    #expect(try site.text("f") == "one!\ntwo\nsix\n")
  }

  @Test(arguments: ["one!\ntwo\n", "one!\r\ntwo\r\n"]) func aPlainWriteOrAConversionIsLeftAlone(text: String) throws {
    let file = try saving("one\ntwo\n")
    try write(text)
    let stamp = Disk.Stamp(.init(site["f"]))
    didSave(file)
    #expect(try Disk.Stamp(.init(site["f"])) == stamp && site.open("f").text == text)
  }

  @Test func aWriteThatNeverComesHoldsNothingUpForLong() throws {
    let file = try saving("one\ntwo\n")
    try write("one\ntwo\nsix\n")
    try site.open("f").call("save")
    #expect(try [site.text("f"), file.text] == Array(repeating: "one!\ntwo\nsix\n", count: 2))
  }
}
