import CaretRPC
import CaretSystem
import CaretText
import TestSupport
import Testing

/// What the daemon does for editor extensions.
@Suite struct ExtensionTests {
  static let initialization: JSON = [
    "capabilities": ["general": ["positionEncodings": ["utf-8"]]], "initializationOptions": ["hunks": true],
  ]

  private let site: Site
  private let client: TestClient

  init() throws {
    site = try Site()
    client = TestClient(site.daemon, initialize: Self.initialization)
  }

  /// Gives all that the editor heard.
  @discardableResult private func exchange(with editor: inout LineEditor) throws -> [JSON] {
    var heard: [JSON] = []
    repeat {
      for message in Swift.exchange(&editor.outbox, with: []) {
        client.send(message.json.encoded)
        client.waitForAnswer()
      }
      for message in Swift.exchange(&client.inbox, with: []) {
        heard.append(message)
        try editor.hear(message)
      }
    } while !editor.outbox.isEmpty
    return heard
  }

  private func open(_ text: String, as shown: String? = nil, fileEol: JSON = "\n") throws -> LineEditor {
    try site.write(text.utf8, to: "f")
    var editor = LineEditor(uri: site.uri("f"), text: shown ?? text, fileEol: fileEol)
    editor.open()
    try exchange(with: &editor)
    return editor
  }

  private func save(_ editor: inout LineEditor, _ params: JSON = [:]) throws -> JSON? {
    editor.request("caret/save", params.adding(["check": editor.check]))
    return try exchange(with: &editor).first { $0["id"] == "other" }?["error"]?["data"]?["reason"]
  }

  private func disk(_ text: String) throws {
    try site.write(text.utf8, to: "f")
    try site.untilNobodyWrites("f")
    try client.request("caret/refresh", ["uri": site.uri("f"), "saving": true, "applied": .null])
  }

  @Test(arguments: 0..<60)
  func anEditorOfLinesAndItsDocumentNeverDrift(seed: Int) throws {
    var random = SeededRandom(seed: seed)
    let isDOS = seed % 3 == 0
    let pieces =
      ["a", "bb ", "é", "\r", isDOS ? "\r\n" : "\n", isDOS ? "\r\n" : "\n"] + (seed % 2 == 0 ? ["\n", "\r\n"] : [])
    func some(_ pieces: [String]) -> String {
      (0..<Int.random(in: 0..<7, using: &random)).compactMap { _ in pieces.randomElement(using: &random) }.joined()
    }
    let first = some(pieces)
    let shown = isDOS ? String(utf8: BufferForm(lineEnd: .lf, crIsText: true).shown(ArraySlice(first.utf8))) : first
    var editor = try open(first, as: shown, fileEol: isDOS ? "\r\n" : "\n")
    #expect(editor.bytes == Array(shown.utf8) && !editor.isModified, "opening changed \(first.debugDescription)")
    let tool = TestClient(site.daemon)
    for _ in 0..<25 {
      if Bool.random(using: &random) {
        try tool.request("caret/replace", ["uri": editor.uri, "text": .string(some(pieces))])
      }
      if Bool.random(using: &random) {
        let start = Int.random(in: 0...editor.lines.count, using: &random)
        let new = (0..<Int.random(in: 0..<3, using: &random)).map { _ in some(["x", "é", "y\r"]) }
        let finalEol = Int.random(in: 0..<5, using: &random) == 0 ? !editor.hasFinalEol : nil
        editor.replace(
          start..<Int.random(in: start...editor.lines.count, using: &random), with: new, finalEol: finalEol)
      }
      try exchange(with: &editor)
      let (live, saved) = try (tool.text(editor.uri), site.text("f"))
      #expect(try editor.isOpen && Array(client.text(editor.uri).utf8) == editor.bytes)
      #expect(editor.isModified == !live.utf8.elementsEqual(saved.utf8))
      if Int.random(in: 0..<4, using: &random) == 0 { #expect(try save(&editor) == nil && !editor.isModified) }
    }
  }

  @Test(arguments: [
    ("limit = 20", "limit = 99\n", "limit = 20\n", 1), ("limit = 20", "", "limit = 20\n", 1),
    ("#limit = 10", "y = 2\nlimit = 10\n", "y = 2\n#limit = 10\n", 0),
  ])
  func anEditThatCrossesARewriteIsMergedWithIt(typed: String, written: String, merged: String, conflicts: Int) throws {
    let file = { (middle: String) in "import os\n\n\(middle)print(x)\n" }
    var editor = try open(file("limit = 10\n"))
    try site.write(file(written).utf8, to: "f")
    try site.untilNobodyWrites("f")
    try TestClient(site.daemon).request("caret/refresh", ["uri": editor.uri, "saving": true])
    editor.replace(2..<3, with: [typed])
    try exchange(with: &editor)
    #expect(try editor.text == file(merged) && client.text(editor.uri) == file(merged))
    let hunks = try Field(client.request("caret/hunks", ["uri": editor.uri]))["hunks"].elements()
    #expect(hunks.count { $0["kind"].value == "conflict" } == conflicts)
  }

  @Test func aFormatterThatTidiesWhatWasJustSavedHasItsWay() throws {
    var editor = try open("one\ntwo\n")
    editor.replace(0..<1, with: ["one   x"])
    #expect(try save(&editor) == nil)
    try disk("one x\ntwo\n")
    try exchange(with: &editor)
    #expect(editor.text == "one x\ntwo\n" && !editor.isModified)
  }

  @Test func aLineOpenedAtTheEndOfAFileWithNoFinalLineEndStays() throws {
    var editor = try open("a\nb")
    editor.replace(2..<2, with: [""])
    try exchange(with: &editor)
    try disk("A\nb")
    try exchange(with: &editor)
    #expect(editor.lines.map { String(utf8: $0) } == ["A", "b", ""] && !editor.hasFinalEol)
  }

  @Test func aSaveWithAWrongCheckWritesNothingAndLosesNothing() throws {
    var editor = try open("one\n\ntwo\n\nsix\n")
    try disk("one\n\ntwo\n\nsix\nthe tool's\n")
    try exchange(with: &editor)
    // It has typed one line unannounced, and has lost the tool's.
    editor.lines = ["typed", "one", "", "two", "", "six"].map { Array($0.utf8) }
    editor.isModified = true
    #expect(try save(&editor) == "outOfSync" && site.text("f").hasSuffix("tool's\n"))
    #expect(try client.text(editor.uri) == "typed\none\n\ntwo\n\nsix\n")
    let hunks = try Field(client.request("caret/hunks", ["uri": editor.uri]))["hunks"].elements()
    #expect(hunks.filter { $0["kind"].value == "conflict" }.map { $0["other"].value } == ["the tool's\n"])
  }

  @Test func anOpenerWhoseLineEndsAreReadOtherwiseIsTold() throws {
    let file = try site.open("f", holding: "a\rb\nc\n", ["text": "a\rb\nc\n", "eol": "lf"])
    let edits = file.client.take("caret/didChange").first?["edits"]
    #expect(try file.client.applying(edits, to: Rope("a\rb\nc\n")).string == file.text)
  }

  @Test func anUnchangedFileThatTheEditorReadsOtherwiseIsRefused() throws {
    try site.write("one\n\ttwo\n".utf8, to: "f")
    let params: JSON = ["uri": site.uri("f"), "text": "one\n  two\n", "modified": false]
    let failure = client.failure("caret/open", params.adding(["readAt": .int(Dates.now + 1000)]))
    #expect(failure?.message == "caretd reads line 2 of \(site["f"]) otherwise than the editor does")
    #expect(client.failure("caret/open", params.adding(["readAt": 0])) == nil)
  }

  @Test func restoredTextWithNoKnownBaseKeepsBothSides() throws {
    try site.write("one\n\ncommitted\n".utf8, to: "f")
    var editor = LineEditor(uri: site.uri("f"), text: "my one\n\n")
    editor.isModified = true
    editor.open()
    let heard = try exchange(with: &editor)
    #expect(editor.text == "my one\n\n")
    #expect(heard.last { $0["method"] == "caret/didChangeHunks" }?["params"]?["warning"] == "f has 2 open conflicts")
  }

  @Test func aSaveConvertsAndKeepsItsDeadline() throws {
    var editor = try open("да\nb\n")
    editor.replace(1..<2, with: ["c\rd"])
    site.daemon.wait(milliseconds: 10)
    #expect(try save(&editor, ["deadline": 1, "eol": "crlf"]) == "late" && site.text("f") == "да\nb\n")
    #expect(try save(&editor, ["encoding": "latin1", "eol": "crlf"]) == "io" && site.text("f") == "да\nb\n")
    #expect(try save(&editor, ["encoding": "koi8-r", "eol": "crlf"]) == nil)
    #expect(try site.bytes("f") == [0xC4, 0xC1] + Array("\r\nc\rd\r\n".utf8))
    #expect(
      try save(&editor, ["encoding": "utf-16", "bom": true]) == nil && site.bytes("f").starts(with: [0xFE, 0xFF, 4]))
    #expect(editor.text == "да\nc\rd\n" && !editor.isModified)
  }

  @Test(
    arguments: [
      ("shift_jis", [0x81, 0x60, 0x5C], ["〜\\", "～\\", "〜¥"]), ("euc-jp", [0xA1, 0xC1], ["〜", "～"]),
      ("cp437", [0xE6], ["µ", "μ"]),
    ] as [(String, [UInt8], [String])])
  func eachEditorKeepsItsReadingOfAnOldEncoding(name: String, bytes: [UInt8], readings: [String]) throws {
    for (index, reading) in readings.enumerated() {
      try site.write(bytes + [.lf], to: "f\(index)")
      let file = try site.open(
        "f\(index)", ["text": .string(reading + "\n"), "modified": false, "encoding": .string(name)])
      try file.disk(bytes: bytes + [.lf] + bytes)
      #expect(try Array(file.text.utf8) == Array("\(reading)\n\(reading)".utf8))
      try file.type("x", after: "\n")
      try file.call("save")
      #expect(try site.bytes(file.name) == bytes + Array("\nx".utf8) + bytes)
    }
  }

  @Test func hunksAreFoundFromTheCursor() throws {
    var editor = try open("a = 1\n\nb = 2\n\nc = 3\nd = 4\ne = 5\nlast\n")
    try disk("a = 10\n\nb = 2\n\nc = 30\nd = 4\ne = 5\n")
    try exchange(with: &editor)
    func find(_ direction: JSON, from line: Int) throws -> JSON? {
      try client.request("caret/findHunk", ["uri": editor.uri, "position": at(line, 0), "direction": direction])[
        "firstLine"]
    }
    #expect(try [0, 4, 6].map { try find("next", from: $0) } == [4, 6, 0])
    #expect(
      try [0, 4].map { try find("previous", from: $0) } == [6, 0]
        && [4, 2].map { try find("here", from: $0) } == [4, 4])
    let keep: JSON = ["uri": editor.uri, "use": "current"]
    #expect(client.failure("caret/resolveHunk", keep.adding(["position": at(2, 0)]))?.message == "no hunk on this line")
    try client.request("caret/resolveHunk", keep.adding(["position": at(0, 3)]))
    #expect(
      try client.request("caret/otherText", ["uri": editor.uri])["text"]
        == "a = 10\n\nb = 2\n\nc = 3\nd = 4\ne = 5\nlast\n")
    #expect(
      try client.request("caret/resolveAllHunks", ["use": "current", "kinds": ["change"], "everywhere": true]) == [
        "resolved": 2
      ])
  }
}
