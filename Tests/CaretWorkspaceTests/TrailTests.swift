import CaretRebase
import TestSupport
import Testing

@testable import CaretWorkspace

@Suite struct TrailTests {
  private struct Editor {
    var backlog: Backlog

    init(_ text: Rope, lacking rewritten: Rope, cause: Cause = .disk) {
      backlog = Backlog(text: text, version: 0)
      backlog.send(TextChange(from: text, to: rewritten), cause: cause)
    }

    /// Gives the edits that undo it.
    @discardableResult mutating func type(_ edits: EditList) -> EditList {
      let (change, latest) = (TextChange(edits, in: backlog.seen), backlog.latest)
      let received = backlog.receive(change, version: backlog.version + 1, isExtension: true)
      #expect(latest.applying(received.change.edits) == backlog.latest)
      _ = backlog.cutStep(sparing: edits[0].range.lowerBound) { _ in true }
      #expect(backlog.missing.map { backlog.seen.applying($0.change.edits) } == backlog.latest)
      return edits.inverted(in: change.before)
    }
  }

  @Test func aQuoteThatIsErasedAndTypedAgainStaysInItsPair() {
    var editor = Editor(Rope("x = 'a'\n"), lacking: Rope("x = \"a\"\n"))
    editor.type(editor.type(EditList([Edit(6..<7, "")])))
    #expect(editor.backlog.latest.string == "x = \"a\"\n")
  }

  @Test func whatWasTypedBeforeTheErasingStays() {
    var editor = Editor(Rope("x = old(1)\ny = old(2)\n"), lacking: Rope("x = new(1)\ny = new(2)\n"))
    editor.type(EditList([Edit(9..<9, "0")]))
    editor.type(editor.type(EditList([Edit(0..<12, "")])))
    #expect(editor.backlog.latest.string == "x = new(10)\ny = new(2)\n")
  }

  @Test(arguments: [2, 3000]) func erasingEverythingAndUndoingThatKeepsTheRewrite(lines: Int) {
    let old = (0..<lines).map { "x=call(\($0))\n" }.joined()
    let new = Rope(old.replacing("=", with: " = "))
    var editor = Editor(Rope(old), lacking: new)
    let undo = editor.type(EditList([Edit(0..<old.utf8.count, "")]))
    #expect(editor.backlog.latest.count == 0)
    editor.backlog.dropInvisibleStep()
    editor.type(undo)
    #expect(editor.backlog.latest == new)
  }

  @Test func aLetterThatAnotherPersonErasedCanBeTypedAgain() {
    var editor = Editor(Rope("abc de"), lacking: Rope("ac d"), cause: .typing)
    editor.type(editor.type(EditList([Edit(1..<2, "")])))
    #expect(editor.backlog.latest.string == "abc d")
  }

  @Test func aChangeThatCameBetweenIsNotUndone() {
    var editor = Editor(Rope("x = 'a'\ny = 1\n"), lacking: Rope("x = \"a\"\ny = 1\n"))
    let undo = editor.type(EditList([Edit(12..<13, "")]))
    let latest = editor.backlog.latest
    editor.backlog.send(TextChange(EditList([Edit(0..<0, "# top\n")]), in: latest), cause: .disk)
    editor.type(undo)
    #expect(editor.backlog.latest.string == "# top\nx = \"a\"\ny = 1\n")
  }

  /// The longer rewrite is cut into sections.
  @Test(arguments: [20, 800], 0..<6) func keysThatAreUndoneLeaveNoTrace(functions: Int, seed: Int) {
    var random = SeededRandom(seed: seed)
    let old = (0..<functions).map { "def f\($0)(x):\n  y = old('\($0)')\n  return y\n" }.joined()
    let new = old.replacing("old", with: "new").replacing("'", with: "\"").replacing("  ", with: "\t")
    var editor = Editor(Rope(old), lacking: Rope(new))
    let place = random.below(old.utf8.count - 200)
    var done: [(undo: EditList, latest: Rope)] = []
    for _ in 0..<5 {
      let (start, latest) = (place + random.below(40), editor.backlog.latest)
      let edit = Edit(start..<start + 1 + random.below(25), random.pick(["", "", "#", "%\n"]))
      done.append((editor.type(EditList([edit])), latest))
    }
    for (undo, latest) in done.reversed() {
      editor.type(undo)
      #expect(editor.backlog.latest == latest)
    }
  }
}
