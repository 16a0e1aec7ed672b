import CaretRebase
import Testing

@testable import CaretWorkspace

/// An editor that reloads a changed file by itself, having applied nothing of the daemon's.
@Suite struct ReloadTests {
  private static let old = "one\ntwo\nsix\n"
  private static let new = "one\nNEW\nMORE\ntwo\nsix\nEND\n"

  let desk = Desk(Self.old)

  init() { desk.document.fileHolds(desk.document.text) }

  private var text: String { desk.document.text.string }

  /// Reports each text in turn.
  @discardableResult private func report(_ texts: [String], from buffer: Buffer) throws -> [Event] {
    try texts.flatMap { try buffer.type($0, at: nil, applied: 0) }
  }

  @Test(
    arguments: [
      [new], ["", new], ["one\ntwo\nsix\nEND\n", new], ["one\nNEW\ntwo\nsix\n", "one\nNEW\nMORE\ntwo\nsix\n", new],
      ["one\n", "one\nNEW\nMORE\n", new],
    ], [false, true])
  func itCountsOnceHoweverItIsReported(texts: [String], isStock: Bool) throws {
    let editors = [desk.open("ann", takesOffers: isStock), desk.open("bob", takesOffers: isStock)]
    try desk.write(Self.new)
    for editor in editors {
      try report(texts, from: editor)
      _ = try editor.settleOffer()
      #expect(text == Self.new)
    }
  }

  @Test func aWholeHunkIsNeverThereTwice() throws {
    let ann = desk.open("ann")
    try desk.write(Self.new)
    try report(["one\ntwo\nsix\nEND\n"], from: ann)
    #expect(text == Self.new)
  }

  @Test(arguments: [
    "xone\nNEW\nMORE\ntwo\nsix\nEND\n", "one\nNEWx\nMORE\ntwo\nsix\nEND\n", "one\nNEW\nMORE\ntw\nsix\nEND\n",
  ])
  func aKeyThatComesWithItIsKept(typed: String) throws {
    let ann = desk.open("ann")
    try desk.write(Self.new)
    try report([typed], from: ann)
    #expect(text == typed)
  }

  @Test func aLineThatOnlyResemblesTheFilesIsTyping() throws {
    let ann = desk.open("ann")
    try desk.write("import os\n" + Self.old)
    try report(["import re\n" + Self.old], from: ann)
    #expect(text == "import re\nimport os\n" + Self.old)
  }

  @Test func whatAnotherTypesMeanwhileStays() throws {
    let ann = desk.open("ann")
    let bob = desk.open("bob")
    try desk.write(Self.new)
    try bob.type("!", at: 3)
    try report(["", Self.new], from: ann)
    #expect(text == Self.new.replacing("one", with: "one!"))
  }

  @Test func twoEditorsReloadBeforeTheFileIsRead() throws {
    let editors = [desk.open("ann"), desk.open("bob")]
    for editor in editors { try report([Self.new], from: editor) }
    #expect(text == Self.new)
  }

  /// A stock editor that has applied what another typed.
  private func sharing(_ typed: String) throws -> Buffer {
    let helix = desk.open("helix", takesOffers: true)
    try desk.open("ann").type(typed, at: 3)
    try report([text], from: helix)
    return helix
  }

  @Test(arguments: [[old], ["", old], ["myonehi\ntwo\nsix\n", old]])
  func aReloadSparesTypingThatTheEditorHadApplied(texts: [String]) throws {
    let helix = try sharing("hi")
    let events = try report(texts, from: helix)
    #expect(text == "onehi\ntwo\nsix\n" && events.summary.contains("offer 2 helix: \(text)"))
  }

  @Test func anothersTypingCanBeErasedKeyByKey() throws {
    try report(["oneh\ntwo\nsix\n", Self.old], from: sharing("hi"))
    #expect(text == Self.old)
  }

  @Test func aToolsChangeCanBeUndone() throws {
    let helix = desk.open("helix", takesOffers: true)
    try desk.replace(with: Self.new)
    try report([Self.new, Self.old], from: helix)
    #expect(text == Self.old)
  }

  @Test func aLateReloadGivesUpTheEditorsOwnTyping() throws {
    let helix = desk.open("helix", takesOffers: true)
    try helix.type("a", at: 0)
    try desk.write(Self.new)
    try helix.type("b", at: 0)
    #expect(text == "ba" + Self.new)
    try report([Self.new], from: helix)
    #expect(text == Self.new && helix.seesPresentText)
  }
}
