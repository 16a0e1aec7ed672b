import CaretText
import TestSupport
import Testing

@testable import CaretWorkspace

/// Typing that crosses a save or a change on disk, and so could pass for a reload.
@Suite struct CrossingTests {
  private static let old = "one\ntwo\nthree\nfour\nfive\n"

  let desk = Desk(Self.old)

  init() { desk.document.fileHolds(desk.document.text) }

  private var text: String { desk.document.text.string }

  private func save() { desk.document.fileHolds(written: desk.document.snapshot) }

  /// Changes the text that the editor has, which has applied nothing.
  private func edit(_ buffer: Buffer, _ old: String, to new: String) throws {
    try buffer.type(buffer.backlog.seen.string.replacing(old, with: new), at: nil, applied: 0)
  }

  @Test(arguments: [false, true])
  func typingThatWasSavedIsNoReload(isRewritten: Bool) throws {
    let ann = desk.open("ann")
    try desk.open("bob").type("bob ", at: 0)
    save()
    try edit(ann, "three", to: "three first")
    save()
    if isRewritten { try desk.write(text + "end\n") }
    try edit(ann, "five", to: "five second")
    #expect(text == "bob one\ntwo\nthree first\nfour\nfive second\n" + (isRewritten ? "end\n" : ""))
  }

  @Test func aReloadKeepsTheEditorsSavedTyping() throws {
    let ann = desk.open("ann")
    try desk.write("new\n" + Self.old)
    try edit(ann, "three", to: "three first")
    save()
    try ann.type(text, at: nil, applied: 0)
    #expect(text == "new\none\ntwo\nthree first\nfour\nfive\n")
  }

  @Test(arguments: ["", " my", " words", " my typed words too"])
  func unsavedTypingCanBeReworked(rest: String) throws {
    let ann = desk.open("ann")
    try edit(ann, "three", to: "three my typed words")
    try desk.write("new\n" + Self.old)
    try edit(ann, " my typed words", to: rest)
    #expect(text == "new\none\ntwo\nthree\(rest)\nfour\nfive\n")
  }

  @Test func erasingPartOfWhatTheFileLostRevivesNothing() throws {
    let ann = desk.open("ann")
    try desk.write("one\nfive\n")
    try edit(ann, "three\nfour\n", to: "")
    #expect(text == "one\nfive\n")
  }

  @Test func aLineMuchLikeAnothersSavedOneIsTypedToo() throws {
    let ann = desk.open("ann")
    try desk.open("bob").type("item1\n", at: 0)
    save()
    try ann.type("item12\n", at: 0, applied: 0)
    #expect(text == "item12\nitem1\n" + Self.old)
  }

  @Test(arguments: 0..<100)
  func everyWordIsThereOnce(seed: Int) throws {
    var random = SeededRandom(seed: seed)
    let editors = [desk.open("ann"), desk.open("bob")]
    var applied = [0, 0]
    var words: [String] = []
    for step in 0..<30 {
      let who = Int.random(in: 0...1, using: &random)
      let editor = editors[who]
      switch Int.random(in: 0..<8, using: &random) {
      case 0, 1: save()
      case 2: try desk.write((desk.document.saved?.text.string ?? "") + "tool\(step)\n")
      case 3: applied[who] = editor.backlog.sent
      default:
        let place = Position(line: Int.random(in: 0..<4, using: &random), character: 0)
        let change = ContentChange(.range(start: place, end: place), text: ArraySlice("word\(step)x\n".utf8))
        _ = try editor.commit(editor.report([change], applied: applied[who]).prepared(), version: editor.version + 1)
        words.append("word\(step)x")
      }
    }
    #expect(text.split(separator: "\n").filter { $0.hasPrefix("word") }.map(String.init).sorted() == words.sorted())
  }
}
