import CaretText
import TestSupport
import Testing

@testable import CaretLayout

@Suite struct RowIndexTests {
  private func allRowStarts(of text: Rope, _ layout: RowLayout) -> [Int] {
    sequence(first: RowLayout.section(at: 0, in: text)) { RowLayout.section(after: $0, in: text) }
      .flatMap { layout.rowStarts(ofSection: $0, in: text) }
  }

  @Test(arguments: 1...4)
  func agreesWithAFullLayoutAfterEveryChange(seed: Int) {
    var random = SeededRandom(seed: seed)
    let layout = RowLayout(wrapColumn: 30)
    let long = seed % 2 == 0 ? random.text(pieces: 9_000, from: ["word ", "ab", " ", "longer"]) : ""
    var text = Rope(random.text(pieces: 2_500) + long + random.text(pieces: 2_500))
    var index = RowIndex()
    index.use(text, layout)
    for step in 0..<10 {
      let edits = random.edits(in: text, reach: step % 4 == 0 ? 3_000 : 5)
      text = text.applying(edits)
      index.follow(edits, to: text)
      let starts = allRowStarts(of: text, layout)
      for number in (0..<3).map({ _ in random.below(starts.count) }) {
        #expect(index.row(at: starts[number]).number == number)
        #expect(index.row(numbered: number).range.lowerBound == starts[number])
      }
      if step % 3 == 0 { #expect(index.rowCount(atMost: .max) == starts.count) }
    }
  }

  @Test(arguments: ["", "\n", "a\r\n", "ab cd\r"])
  func countsTheEmptyLastRow(string: String) {
    let (text, layout) = (Rope(string), RowLayout(wrapColumn: 2))
    var index = RowIndex()
    index.use(text, layout)
    #expect(index.rowCount(atMost: .max) == allRowStarts(of: text, layout).count)
    #expect(index.row(numbered: 99).range == text.count..<text.count)
  }

  @Test(arguments: ["\n", " "])
  func aKeystrokeCountsOnlyTheRowsAroundIt(separator: String) {
    var window = Window(String(repeating: "a few words that wrap" + separator, count: 20_000), wrap: 12)
    let before = window.display.index.bytesCounted
    #expect(before > window.text.count)
    window.caret = 100_000
    window.change(EditList([Edit(100_000..<100_000, "x")]), isOwn: true)
    _ = window.display.reveal(window.caret, in: window.text, cause: .command)
    #expect(window.display.index.bytesCounted - before < 3 * RowLayout.sectionLength)
  }
}
