import CaretRebase
import Testing

@testable import CaretWorkspace

@Suite struct DiscardingTests {
  let desk = Desk("one\ntwo\nsix\n")
  let ann: Buffer
  let bob: Buffer

  init() {
    ann = desk.open("ann")
    bob = desk.open("bob")
    desk.document.fileHolds(desk.document.text)
  }

  private func discard(_ buffer: Buffer) throws -> String {
    let document = buffer.document
    _ = try document.discard(by: buffer.author)
    return document.text.string
  }

  private func edit(_ buffer: Buffer, _ old: String, to new: String) throws {
    try buffer.type(buffer.document.text.string.replacing(old, with: new), at: nil)
  }

  @Test func eachTakesBackOnlyItsOwn() throws {
    try edit(ann, "one", to: "one a")
    try edit(bob, "two", to: "two b")
    try edit(ann, "six\n", to: "")
    try edit(bob, "one a", to: "top\none a")
    #expect(try discard(ann) == "top\none\ntwo b\nsix\n")
    #expect(try discard(ann) == "top\none\ntwo b\nsix\n")
    #expect(try discard(bob) == "one\ntwo\nsix\n")
  }

  @Test func anEmptiedBufferComesBackWithTheOthersTyping() throws {
    try edit(ann, "one", to: "one a")
    try bob.type("", at: nil)
    #expect(try discard(bob) == "one a\ntwo\nsix\n")
    #expect(try discard(ann) == "one\ntwo\nsix\n")
  }

  @Test func whatWasSavedStays() throws {
    try edit(ann, "one", to: "one a")
    desk.document.fileHolds(written: desk.document.snapshot)
    try edit(ann, "two", to: "two a")
    try edit(bob, "six", to: "six b")
    #expect(try discard(ann) == "one a\ntwo\nsix b\n")
  }

  @Test(arguments: [false, true]) func theFileWinsWhereItConflicted(isAlone: Bool) throws {
    try edit(ann, "one", to: "uno")
    if !isAlone { try edit(bob, "six", to: "six b") }
    try desk.write("eins\ntwo\nsix\n")
    #expect(try discard(ann) == (isAlone ? "eins\ntwo\nsix\n" : "eins\ntwo\nsix b\n"))
  }

  @Test func typingIsFoundWhereItsLineMoved() throws {
    try edit(ann, "one", to: "one a")
    try edit(bob, "two", to: "two b")
    try bob.type("two b\nsix\none a\n", at: nil)
    #expect(try discard(ann) == "two b\nsix\none\n")
  }

  @Test(arguments: [false, true]) func typingMayBeOlderThanTheHistory(annIsFirst: Bool) throws {
    try edit(ann, "one", to: "one a")
    try edit(bob, "one a", to: "b one a")
    try edit(ann, "two\n", to: "")
    try desk.write("one\ntwo\nsix\nten\n")
    try outliveHistory()
    try edit(ann, "six", to: "six a")
    #expect(desk.document.commits(since: 4) == nil)
    #expect(try discard(annIsFirst ? ann : bob) == (annIsFirst ? "b one\ntwo\nsix\nten\n" : "one a\nsix a\nten\n"))
    #expect(try discard(annIsFirst ? bob : ann) == "one\ntwo\nsix\nten\n")
  }

  @Test func whatWasSavedStaysThoughItIsForgotten() throws {
    try edit(ann, "one", to: "one a")
    try outliveHistory()
    desk.document.fileHolds(written: desk.document.snapshot)
    try edit(ann, "two", to: "two a")
    try edit(bob, "one a", to: "one a b")
    try outliveHistory()
    #expect(try discard(ann) == "one a b\ntwo\nsix\n")
  }

  /// Bob types a key and erases it, until the history has forgotten commits twice.
  private func outliveHistory() throws {
    for _ in 0...History.commitLimit * 2 / 3 {
      for edit in [Edit(0..<0, text: [0x78]), Edit(0..<1, text: [])] {
        _ = try desk.document.commit(EditList([edit]), by: bob.author, label: "key")
      }
    }
  }

  @Test(arguments: [
    [
      "import zlib\nimport os\n\nx = 1\n", "import zlib\nimport os\n\nx = 1\ny=compute(a,b)\n",
      "import os\nimport zlib\n\nx = 1\ny = calculate(a, b)\n", "import os\nimport zlib\n\nx = 1\n",
    ],
    [
      "import zlib\nimport os\n", "import zlib # z\nimport os\n", "import os\nimport zlib # z\n",
      "import os\nimport zlib\n",
    ],
    ["t = 1\n", "t = 20\n", "t = 30\n", "t = 1\n"],
    ["f(a)\n", "f(a, compute)\n", "g(a, compute)\n", "g(a)\n"],
    ["a\nb = 1\n", "a\nx = compute(y)\nb = 1\n", "a\nx = calculate(y, z)\nb = 2\n", "a\nb = 2\n"],
    ["a;\nb;\n", "a;\nf(x,y)\nb;\n", "a;\n  f(x, y);\nb;\n", "a;\nb;\n"],
    ["a\r\nb\r\n", "a\r\nx = 1\r\ny = 2\r\nb\r\n", "a\r\nx = 1\r\nnew()\r\ny = 2\r\nb\r\n", "a\r\nnew()\r\nb\r\n"],
    ["a\n", "a\ndef half():\n  pass\n", "a\ndef twice():\n  go\ndef half():\n  pass\n", "a\ndef twice():\n  go\n"],
  ])
  func aToolsChangeInsideTheTypingLeavesNoScraps(savedTypedReplacedLeft texts: [String]) throws {
    let desk = Desk(texts[0])
    let document = desk.document
    let typist = desk.open("typist")
    let tool = desk.open("tool")
    document.fileHolds(document.text)
    try typist.type(texts[1], at: nil)
    try replace(with: texts[2], by: tool)
    #expect(try discard(typist) == texts[3])
  }

  @Test func aToolsChangeThatCannotStandWithoutTheTypingIsAConflict() throws {
    try edit(ann, "one", to: "one(compute)")
    try replace(with: "uno(computed)\ntwo\nsix\n", by: bob)
    #expect(try discard(ann) == "one\ntwo\nsix\n")
    #expect(
      desk.document.review.hunks.map { String(utf8: $0.other(in: desk.document.text)) }.contains { $0.contains("uno") })
  }

  @Test func aToolsChangeGoesAlongThoughItIsForgotten() throws {
    try edit(ann, "one", to: "one compute")
    try replace(with: "one computed\ntwo\nten\n", by: bob)
    try outliveHistory()
    #expect(try discard(ann) == "one\ntwo\nten\n")
  }

  private func replace(with text: String, by tool: Buffer) throws {
    let replacement = tool.document.replacement(with: ArraySlice(text.utf8)).prepared()
    _ = try tool.document.commit(replacement, by: tool.author, cause: .replacement(label: "tool"))
  }

  @Test func theTextThatAFirstOpenerBroughtIsItsOwn() throws {
    let desk = Desk("one a\ntwo\n")
    let first = desk.open("first")
    desk.document.fileHolds(Rope("one\ntwo\n"), by: first.client.session)
    let second = desk.open("second")
    #expect(try discard(second) == "one a\ntwo\n")
    try edit(second, "two", to: "two b")
    #expect(try discard(first) == "one\ntwo b\n")
  }
}
