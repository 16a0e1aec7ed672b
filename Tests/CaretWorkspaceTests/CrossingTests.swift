import CaretRebase
import Testing

@testable import CaretWorkspace

@Suite struct CrossingTests {
  private typealias Line = (depth: Int, words: String)

  private static let lines: [Line] = [
    (0, "class Bill:"), (1, "def total(self):"), (2, "net = add(self.prices)"), (2, "tax = net * rate"),
    (2, "if self.is_late:"), (3, "warn(self)"), (3, "charge(fee)"), (2, "show(net, tax)"), (2, "return net + tax"),
  ]

  private func text(_ lines: [Line], step: String) -> Rope {
    Rope(lines.map { String(repeating: step, count: $0.depth) + $0.words + "\n" }.joined())
  }

  /// The document's text, once the editor's edit of `before` has crossed the change on disk to `file`.
  private func crossed(_ edit: Edit, in before: Rope, file: Rope, isExtension: Bool) -> Rope {
    var backlog = Backlog(text: before, version: 0)
    backlog.send(TextChange(from: before, to: file), cause: .disk)
    backlog.noteDiskChange(to: file)
    let received = backlog.receive(TextChange(EditList([edit]), in: before), version: 1, isExtension: isExtension)
    #expect(received.conflicts.isEmpty)
    return backlog.latest
  }

  @Test(arguments: [false, true]) func erasingALineIsNoReloadOfTheLineBesideItBeingErased(isExtension: Bool) {
    let (before, file) = (Rope("import os\nimport re\nimport sys\nx = 1\n"), Rope("import os\nimport sys\nx = 1\n"))
    let result = crossed(
      Edit(before.lineStart(2)..<before.lineStart(3), ""), in: before, file: file, isExtension: isExtension)
    #expect(result.string == "import os\nx = 1\n")
  }

  @Test func aLineThatIsMovedOutOfItsBlockStaysOutThoughTheFileIndentsItAlike() {
    let (before, file) = (text(Self.lines, step: "   "), text(Self.lines, step: "  "))
    var expected = Self.lines
    expected[6].depth -= 1
    let key = Edit(before.lineStart(6)..<before.lineStart(6) + 3, "")
    #expect(crossed(key, in: before, file: file, isExtension: true) == text(expected, step: "  "))
  }

  /// The blanks of such a line can pass for the editor's own reload of part of the file.
  @Test(arguments: [("    ", "  "), ("  ", "    "), ("    ", "\t")], [2, 3, 5, 7])
  func aLineThatIsTypedOrErasedWhileTheFileIsReindentedTakesNoIndentationAlong(steps: (String, String), line: Int) {
    let before = text(Self.lines, step: steps.0)
    let (start, end) = (before.lineStart(line), before.lineEnd(line))
    let new: Line = (Self.lines[line].depth, "note()")
    let typed = String(repeating: steps.0, count: new.depth) + new.words
    let keys: [(edit: Edit, lines: Range<Int>, new: [Line])] = [
      (Edit(start..<end + 1, ""), line..<line + 1, []), (Edit(start..<start, typed + "\n"), line..<line, [new]),
      (Edit(end..<end, "\n" + typed), line + 1..<line + 1, [new]),
    ]
    for key in keys {
      var expected = Self.lines
      expected.replaceSubrange(key.lines, with: key.new)
      let file = text(Self.lines, step: steps.1)
      #expect(crossed(key.edit, in: before, file: file, isExtension: true) == text(expected, step: steps.1))
      guard !key.new.isEmpty else { continue }
      // Without the extension, edits are only transformed. A typed line keeps its own indentation, but no other line does.
      let plain = crossed(key.edit, in: before, file: file, isExtension: false).string.split(separator: "\n")
      let old = expected.filter { $0.words != new.words }
      #expect(plain.filter { !$0.hasSuffix(new.words) } == text(old, step: steps.1).string.split(separator: "\n"))
    }
  }
}
