import CaretRPC
import Foundation
import TestSupport
import Testing

/// Which text a change is taken to be made from, and what the agent is told of it.
@Suite struct AgentBaseTests {
  private let code = Project.code
  private let swapped = ("w * h", "h * w")
  private let project: Project

  init() throws { project = try Project() }

  @Test(arguments: [("name)\n", "    # MINE\n", ""), ("hello", " there", ""), ("print(", "", "'hello', ")])
  func aSecondReadLosesNoTyping(anchor: String, typed: String, erased: String) throws {
    let (person, agent) = (try project.person(), try project.agent())
    try agent.read()
    try person.type(typed, after: anchor, erasing: erased)
    let live = try person.text
    try agent.read()
    #expect(try agent.write(code.with(swapped)).contains("They were KEPT"))
    #expect(try person.text == live.with(swapped))
  }

  @Test func aTextFromTheSecondReadMayChangeTheTyping() throws {
    let (person, agent) = (try project.person(), try project.agent())
    try agent.read()
    try person.type("    # MINE and more\n", after: "name)\n")
    let text = try person.text.with(("more", "less"))
    try agent.read()
    #expect(try !agent.write(text).contains("KEPT") && person.text == text)
  }

  @Test(arguments: [1, 2]) func aNamedBaseDecides(base: Int) throws {
    let (person, agent) = (try project.person(), try project.agent())
    #expect(try agent.read().hasPrefix("a.py, lines 1-6 of 6, base=1:"))
    try person.type("    # MINE\n", after: "name)\n")
    try agent.read()
    let arguments: JSON = ["path": "a.py", "text": .string(code.with(swapped))]
    #expect(try agent.call("write", arguments.adding(["base": 9])).hasPrefix("error: base=9 is no recent read"))
    try agent.call("write", arguments.adding(["base": .int(base)]))
    #expect(try person.text == code.with(swapped) + (base == 1 ? "    # MINE\n" : ""))
  }

  @Test func aBaseTakesInItsOwnEdits() throws {
    let agent = try project.agent()
    try agent.read()
    try agent.call("edit", ["path": "a.py", "old": "greet", "new": "hail", "base": 1])
    let text = code.with(("greet", "wave"))
    #expect(try agent.call("write", ["path": "a.py", "text": .string(text), "base": 1]).hasSuffix("is on disk."))
    #expect(try project.disk() == text)
  }

  @Test func anEditFromAnEarlierReadFindsItsText() throws {
    let (person, agent) = (try project.person(), try project.agent())
    try agent.read()
    try person.type(", scale", after: "def area(w, h")
    try agent.read()
    try agent.edit("def area(w, h):", "def size(w, h):")
    #expect(try person.text == code.with(("area(w, h", "size(w, h, scale")))
  }

  @Test(arguments: [
    ("'hello', name", "\"hello\", name", "'hello", " isn\"t"), ("    return w", "return w", "h):\n", "    "),
    ("w * h", "w*h", "w * ", "-"), ("(w, h)", "(\n    w, h\n)", "(w", "idth"),
  ])
  func successMeansThatTheChangeIsThere(old: String, new: String, anchor: String, typed: String) throws {
    let (person, agent) = (try project.person(), try project.agent())
    try agent.read()
    try person.type(typed, after: anchor)
    let before = try person.text
    let answer = try agent.edit(old, new)
    #expect(try answer.hasPrefix("error: ") || person.text != before, "\(answer)")
    #expect(!answer.contains("has this text already"))
  }

  @Test(arguments: [
    (
      "\tif a {\n\t\tb()\n\t}\n", "    if a {\n        b()", "    if a {\n        b()\n        c()",
      "\tif a {\n\t\tb()\n\t\tc()\n\t}\n"
    ),
    ("Say “don’t”.\n", "\"don't\"", "\"don't\" or \"won't\"", "Say “don’t” or “won’t”.\n"),
    ("# don’t\nn = 1\n", "don't\nn = 1", "don't\nn = c['n']", "# don’t\nn = c['n']\n"),
    ("20\u{A0}km away\n", "20 km away", "20 km off", "20\u{A0}km off\n"),
    ("cafe\u{301} noir\n", "caf\u{E9} noir", "caf\u{E9} au lait", "cafe\u{301} au lait\n"),
    ("a “b”\nc “b”\n", "\"b\"", "\"d\"", "a “b”\nc “b”\n"), ("x:\n  y\n", "x:\n    y", "x:\n    z", "x:\n  y\n"),
    ("p '1\r2\r3'\necho\n", "2\r3'\n", "2\r3\r4'\nnew\n", "p '1\r2\r3\r4'\nnew\necho\n"),
  ])
  func anEditChangesOnlyWhatItMeans(text: String, old: String, new: String, expected: String) throws {
    try project.sandbox.write(Data(text.utf8), to: "f")
    let answer = try project.agent().edit(old, new, in: "f")
    #expect(try project.sandbox.data(of: "f") == Data(expected.utf8))
    #expect(answer.hasPrefix("error: ") == (text == expected) && !answer.contains("Others"), "\(answer)")
  }

  @Test func lineNumbersAreNotWrittenButATableMayHaveItsOwn() throws {
    let agent = try project.agent()
    let page = try agent.read().split(separator: "\n").dropFirst().joined(separator: "\n")
    #expect(try agent.write(page).contains("line numbers") && project.disk() == code)
    try agent.write("1\ta\n2\tb\n", to: "t")
    try agent.write("1\ta\n2\tc\n", to: "t")
    #expect(try project.disk("t") == "1\ta\n2\tc\n")
  }

  @Test func aLongLineIsReadInPartsAndItsChangeIsShown() throws {
    let line = (0..<4000).map { "\"é\($0)\"" }.joined(separator: ",")
    try project.sandbox.write(Data(line.utf8), to: "f")
    let (person, agent) = (try project.person("f"), try project.agent())
    var (read, column) = ("", Optional(1))
    while let start = column {
      let page = try agent.read("f", ["column": .int(start)])
      #expect(JSON.string(page).encoded.count <= 10_000)
      read += page.split(separator: "\n")[1].dropFirst(2)
      column = page.firstMatch(of: /column=(\d+)/).flatMap { Int($0.1) }
    }
    #expect(read == line)
    try person.type("-mine", after: "é3900")
    #expect(try agent.call("changes", ["path": "f"]).contains("é3900-mine"))
  }

  @Test func aWaitingEditLetsAPingByAndCanBeCancelled() throws {
    let (person, agent) = (try project.person(), try project.agent())
    let writer = try FileWriter("\(project.sandbox.folder)/a.py")
    let call = #"{"name":"edit","arguments":{"path":"a.py","old":"greet","new":"hail"}}"#
    try agent.peer.write(#"{"jsonrpc":"2.0","id":"e","method":"tools/call","params":\#(call)}\#n"#.utf8)
    #expect(try agent.peer.request("ping", [:]) == [:])
    try agent.peer.write(#"{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":"e"}}\#n"#.utf8)
    #expect(try agent.read().contains("greet"))
    writer.close()
    try person.call("save")
    #expect(try project.disk() == code)
  }

  @Test func theNewEraNeedsCapabilitiesAndHasNoPing() throws {
    let agent = try project.agent()
    let meta: JSON = ["io.modelcontextprotocol/protocolVersion": "2026-07-28"]
    try agent.peer.send("tools/list", ["_meta": meta])
    #expect(try agent.peer.answer().description.contains("-32602"))
    try agent.peer.send("ping", ["_meta": meta.adding(["io.modelcontextprotocol/clientCapabilities": [:]])])
    #expect(try agent.peer.answer().description.contains("-32601"))
  }
}
