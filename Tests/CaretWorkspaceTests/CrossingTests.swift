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
      var backlog = Backlog(text: before, version: 0)
      let file = text(Self.lines, step: steps.1)
      backlog.send(TextChange(from: before, to: file), cause: .disk)
      backlog.noteDiskChange(to: file)
      let received = backlog.receive(TextChange(EditList([key.edit]), in: before), version: 1, merging: true)
      var expected = Self.lines
      expected.replaceSubrange(key.lines, with: key.new)
      #expect(backlog.latest == text(expected, step: steps.1) && received.conflicts.isEmpty)
    }
  }
}
