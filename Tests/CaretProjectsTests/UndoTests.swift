import CaretProjects
import CaretStorage
import CaretSystem
import CaretText
import Testing

/// Taking back a turn after others have gone on.
@Suite struct UndoTests {
  @Test func laterEditsAndRenamesStay() throws {
    let yard = try Yard("seq 20 > a; seq 30 50 > b; commit")
    let turn = try yard.turn("sed -i s/^2$/two/ a; mv b c; sed -i s/31/x/ c")
    try yard.turn("mv a moved; sed -i s/^9$/nine/ moved; sed -i s/49/y/ c", source: "other")
    let sources = try yard.recorder.blame(yard.path("moved"), text: nil).compactMap { $0?.source }
    #expect(try sources == ["agent", "other"] && yard.undo(turn).obstacles == [])
    #expect(
      try yard.shell("ls; seq 20 | sed s/^9$/nine/ | cmp - moved; seq 30 50 | sed s/49/y/ | cmp - b 2>&1")
        == "b\nmoved\n")
  }

  @Test func aMergeKeepsTheEncodingAndTheLineEnds() throws {
    let yard = try Yard(#"printf 'caf\xe9\r\na\r\nb\r\nc\r\nend' > f"#)
    let turn = try yard.turn("sed -i s/caf/th/ f")
    try yard.shell("sed -i s/end/fin/ f; chmod +x f")
    #expect(try yard.undo(turn).obstacles == [])
    #expect(try yard.shell(#"printf 'caf\xe9\r\na\r\nb\r\nc\r\nfin' | cmp - f 2>&1; stat -c %a f"#) == "755\n")
  }

  @Test(arguments: [
    ("echo new > g", "echo later >> g"), ("rm f", "echo again > f"), ("echo 2 > f", "rm f"),
    ("printf '\\0a' > f", "printf '\\0b' > f"),
  ])
  func whatOthersHaveBuiltOnStays(turn: String, later: String) throws {
    let yard = try Yard("echo 1 > f")
    let id = try yard.turn(turn)
    try yard.shell(later)
    let before = try yard.picture()
    #expect(try yard.undo(id).obstacles == [.conflict] && yard.picture() == before)
  }

  @Test func nothingIsWrittenOutsideThroughALink() throws {
    let yard = try Yard("mkdir d ../outside; echo 1 > d/f; echo 1 > g; echo 1 > h")
    let turn = try yard.turn("rm d/f; echo 2 > g; echo 2 > h")
    try yard.shell("rmdir d; ln -s ../outside d; mv g ../outside; ln -s ../outside/g g; ln h ../outside/h")
    let before = try yard.picture(of: "../outside")
    #expect(try yard.undo(turn).obstacles == [.blocked, .conflict] && yard.picture(of: "../outside") == before)
    #expect(try yard.shell("cat h") == "1\n")
  }

  @Test func aFileThatIsWrittenAfterThePlanIsLeftAlone() throws {
    let yard = try Yard("echo 1 > f")
    let plan = try yard.plan(undoing: yard.turn("echo 2 > f; echo 2 > g"))
    try yard.shell("echo 3 > f; echo 3 > g")
    #expect(
      try yard.recorder.undo(plan).reversals.allSatisfy { $0.obstacle != nil } && yard.shell("cat f g") == "3\n3\n")
  }

  @Test(arguments: [true, false])
  func anUndoThatWasCutOffIsFinishedOrTakenBack(isFinished: Bool) throws {
    let yard = try Yard("echo 1 > f; echo 1 > g; seq 9 > h")
    let earlier = try yard.picture()
    let turn = try yard.turn("echo 2 > f; echo 2 > g; mv h i")
    let later = try yard.picture()
    var writer = Writer(session: "undo", source: "undo", patience: Dates.day)
    writer.undoes = turn
    try yard.recorder.beginTurn(of: writer)
    yard.restart()
    try yard.shell("echo 1 > f; mv i h")
    #expect(try yard.turns().first == "undo: modified f, renamed h")
    #expect(
      try yard.undo(isFinished ? turn : turn + 1).obstacles == [] && yard.picture() == (isFinished ? earlier : later))
  }

  @Test func oneHunkOfThePatchIsTakenBack() throws {
    let yard = try Yard("seq 30 > f")
    let turn = try yard.turn("sed -i 's/^2$/two/; /^25$/d' f")
    let contents = Contents(in: yard.journal)
    let patch = Patch(of: try yard.files(of: turn), in: yard.root, isExact: false, contents)
    let line = try #require(String(decoding: patch.bytes, as: UTF8.self).split(separator: "\n").firstIndex(of: "-25"))
    #expect(patch.part(at: 0, isHunk: true) == nil)
    _ = try yard.recorder.undo(
      yard.recorder.plan(undoing: turn, files: [#require(patch.part(at: line, isHunk: true))], contents))
    #expect(try yard.shell("seq 30 | sed s/^2$/two/ | cmp - f 2>&1") == "")
  }

  @Test func typingGoesWithItsTextToAnotherFile() throws {
    let total =
      "def total(items, rate):\n    net = sum(item.price for item in items)\n    tax = round(net * rate, 2)\n    return net + tax\n"
    let rest = "\n\ndef main():\n    print(total(load(), RATE))\n"
    let typed = total.replacing("rate, 2)", with: "rate, 2)  # cents")
    let caret = try #require(Array(typed.utf8).firstRange(of: "cents".utf8)).upperBound
    let move = { (caret: Int) in
      TextMove(
        [Selection(caret: caret)], in: Rope(typed + rest),
        first: (Rope(total + rest), Rope("from money import total\n" + rest)),
        second: (Rope("RATE = 0.2\n"), Rope("RATE = 0.2\n\n\n" + total)))
    }
    #expect(move(caret)?.target.string == "RATE = 0.2\n\n\n" + typed)
    #expect(move(caret)?.selections == [Selection(caret: caret + 13)] && move(typed.utf8.count + 10) == nil)
  }
}
