import CaretRPC
import Foundation
import Testing

/// Which files an agent may touch, and what it is shown of them.
@Suite struct AgentFileTests {
  private let project: Project

  init() throws { project = try Project() }

  @Test(arguments: SavedForm.allCases, [false, true])
  func aFileKeepsItsForm(form: SavedForm, isOpen: Bool) throws {
    try project.sandbox.write(form.data("café\none\ntwo\n\nend"), to: "f")
    let person = try isOpen ? project.person("f") : nil
    let agent = try project.agent()
    try person?.type(" of it", after: "end")
    #expect(try agent.read("f").contains("1\tcafé\n2\tone\n"))
    try agent.edit("one\ntwo", "one\nhalf\ntwo", in: "f")
    #expect(try project.sandbox.data(of: "f") == form.data("café\none\nhalf\ntwo\n\nend"))
    try agent.write("\u{FEFF}thé\none\nhalf\ntwo\n\nend" + (isOpen ? " of it" : ""), to: "f")
    #expect(try project.sandbox.data(of: "f") == form.data("thé\none\nhalf\ntwo\n\nend"))
    try person?.call("save")
    #expect(try project.sandbox.data(of: "f") == form.data("thé\none\nhalf\ntwo\n\nend" + (isOpen ? " of it" : "")))
  }

  @Test func mixedLineEndsStay() throws {
    try project.sandbox.write(Data("a\r\nb\nc\r\nd\r\n".utf8), to: "f")
    try project.agent().edit("c\nd", "c\nx\nd", in: "f")
    #expect(try project.disk("f") == "a\r\nb\nc\r\nx\r\nd\r\n")
  }

  @Test func whatTheEncodingCannotHoldChangesNothing() throws {
    try project.sandbox.write(SavedForm.windows1252.data("café\n"), to: "f")
    let person = try project.person("f")
    #expect(try project.agent().edit("café", "🍜", in: "f").contains("cannot hold U+1F35C"))
    #expect(try person.text == "café\n")
  }

  @Test func aNewFileGetsItsFoldersAndAnEntryInTheLog() throws {
    let agent = try project.agent()
    #expect(try agent.write("x\r\n", to: "new/deep/f") == "Created new/deep/f, with 1 line.")
    try agent.write("", to: "new/empty")
    #expect(try [project.disk("new/deep/f"), project.disk("new/empty")] == ["x\r\n", ""])
    #expect(try project.sandbox.caretd("log", "new/deep/f").output.contains("disk (robot)"))
  }

  @Test func nothingOutsideTheRootsIsTouched() throws {
    let made = try project.sandbox.shell(
      """
      mkdir root root2 other && cd root && ln -s ../a.py link && ln -s .. up && ln -s ../made dangling
      ln -s ../a.py 0 && for n in $(seq 45); do ln -s $((n - 1)) $n; done
      """)
    try #require(made.status == 0)
    let person = try project.person()
    let agent = try project.agent(flags: "--root root --root other")
    let ways = ["../a.py", "link", "up/a.py", "dangling", "dangling/f", "new/../../made", "../root2/f", "40", "45"]
    for path in ways.map({ "\(project.sandbox.folder)/root/\($0)" }) {
      #expect(try agent.read(path).contains("leads outside"), "\(path)")
      #expect(try agent.write("x", to: path).contains("leads outside"), "\(path)")
    }
    #expect(try project.sandbox.shell("ls -d made root/new root2/*").output == "")
    #expect(try agent.call("editors", [:]).hasPrefix("No editor"))
    #expect(try person.text == Project.code)
    try agent.write("x", to: "other/f")
    #expect(try project.disk("other/f") == "x")
  }

  @Test func editorsListsSelectionsButNoSecrets() throws {
    try project.sandbox.write(Data("KEY=1\n".utf8), to: ".env")
    let people = try [project.person(), project.person(".env")]
    let selection: JSON = ["anchor": ["line": 4, "character": 4], "active": ["line": 5, "character": 9]]
    try people[0].call("setSelections", ["selections": [selection]])
    #expect(
      try project.agent().call("editors", [:])
        == "a.py\n  an editor: caret on line 6, selected:\n5\tgreet(name):\n6\t    print")
    #expect(try people[1].text == "KEY=1\n")
  }

  @Test func longFilesComeInPages() throws {
    let text = (1...2500).map { "row \($0)\n" }.joined() + String(repeating: "é", count: 40_000)
    try project.sandbox.write(Data(text.utf8), to: "f")
    let agent = try project.agent()
    #expect(try agent.read("f").hasSuffix("535\trow 535\nTo go on, read with line=536."))
    #expect(try project.agent("claude-code").read("f").hasSuffix("2000\trow 2000\nTo go on, read with line=2001."))
    #expect(try agent.read("f", ["line": 2001]).hasSuffix("2500\trow 2500\nTo go on, read with line=2501."))
    #expect(try agent.read("f", ["line": 2501]).contains("é\n[71000 more bytes of this line"))
    #expect(try agent.read("f", ["line": 7, "limit": 1]).hasPrefix("f, line 7 of 2501, base=4:\n7\trow 7\n"))
    #expect(try agent.read("f", ["line": 2502]) == "error: f has only 2501 lines.")
  }

  @Test func badInputIsAToolError() throws {
    try #require(project.sandbox.shell("printf 'a\\0b' >binary; truncate -s 300M huge; mkfifo pipe").status == 0)
    let agent = try project.agent()
    let calls: [(String, JSON, String)] = [
      ("read", ["path": "binary"], "is not text"), ("write", ["path": "binary", "text": "x"], "is not text"),
      ("read", ["path": "huge"], "over the limit"), ("read", ["path": "pipe"], "not a file"),
      ("read", ["path": "absent"], "does not exist"), ("read", ["path": "a.py", "line": 0], "line must be"),
      ("read", [], "must be an object"),
      ("edit", ["path": "a.py", "old": "", "new": "x"], "old is empty"), ("write", ["path": "b"], "text is missing"),
      ("write", ["path": "b", "text": "\0"], "NUL"), ("write", ["path": "b/", "text": ""], "names a folder"),
      ("changes", ["path": "a.py"], "have not read"), ("reveal", ["path": "a.py", "line": 1], "No editor has"),
    ]
    for (tool, arguments, complaint) in calls {
      let answer = try agent.call(tool, arguments)
      #expect(answer.hasPrefix("error: ") && answer.contains(complaint), "\(answer)")
    }
    #expect(try agent.peer.request("tools/call", ["name": "frob"])["code"] == -32602)
    let future: JSON = ["_meta": ["io.modelcontextprotocol/protocolVersion": "2099-01-01"]]
    #expect(try agent.peer.request("tools/list", future)["data"]?["requested"] == "2099-01-01")
  }
}
