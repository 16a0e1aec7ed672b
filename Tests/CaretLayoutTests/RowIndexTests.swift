import CaretText
import TestSupport
import Testing

@testable import CaretLayout

@Suite struct RowIndexTests {
  private func allRowStarts(of text: Rope, _ layout: RowLayout) -> [Int] {
    sequence(first: layout.section(at: 0, in: text)) { layout.section(after: $0, in: text) }
      .flatMap { layout.rowStarts(ofSection: $0, in: text) }
  }

  @Test(arguments: 1...4)
  func agreesWithAFullLayoutAfterEveryChange(seed: Int) {
    var random = SeededRandom(seed: seed)
    var layout = RowLayout(wrapColumn: 30)
    let long = seed % 2 == 0 ? random.text(pieces: 24_000, from: ["word ", "ab", " ", "longer"]) : ""
    var text = Rope(random.text(pieces: 2_500) + long + random.text(pieces: 2_500))
    var index = RowIndex()
    index.use(text, layout)
    for step in 0..<10 {
      let edits = random.edits(in: text, reach: step % 4 == 0 ? 3_000 : 5)
      let change = TextChange(edits, in: text)
      text = change.after
      layout.carry(through: change)
      index.follow(edits, to: text, layout)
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
    _ = window.display.contentHeight(of: window.text)
    for place in [100_000, 100_001, 10, 99_000] {
      let before = window.display.index.bytesCounted
      window.change(EditList([Edit(place..<place, "x")]))
      _ = window.display.contentHeight(of: window.text)
      #expect(window.display.index.bytesCounted - before < 4 * RowLayout.sectionLength)
    }
  }

  @Test func aKeystrokeMovesNoRowFarBelowItInALongLine() {
    var window = Window(String(repeating: "ab cde ", count: 15_000), wrap: 20)
    let before = allRowStarts(of: window.text, window.display.rows).filter { $0 > 50_000 }
    for _ in 0..<5 { window.change(EditList([Edit(9..<9, "xyz")])) }
    #expect(allRowStarts(of: window.text, window.display.rows).suffix(before.count) == before.map { $0 + 15 }[...])
  }
}
