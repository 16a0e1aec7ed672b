import CaretLayout
import CaretText
import TestSupport
import Testing

struct RowLayoutTests {
  private func rows(of text: Rope, _ layout: RowLayout) -> [Range<Int>] {
    Array(sequence(first: layout.row(at: 0, in: text)) { layout.row(below: $0, in: text) })
  }

  @Test(arguments: [
    ("red fox ran far", 7, ["red fox ", "ran far"]),
    ("red      fox", 4, ["red      ", "fox"]),
    ("a marmalade jar", 5, ["a ", "marma", "lade ", "jar"]),
    ("春夏秋冬", 5, ["春夏", "秋冬"]),
    ("春夏", 1, ["春", "夏"]),
    ("a\tb c", 9, ["a\tb ", "c"]),
    ("ab\u{A0}cd e", 4, ["ab\u{A0}c", "d e"]),
    ("ab cd\r\n\r\nef\n", 3, ["ab ", "cd", "", "ef", ""]),
  ])
  func wraps(text: String, column: Int, expected: [String]) {
    let rope = Rope(text)
    #expect(rows(of: rope, RowLayout(wrapColumn: column)).map(rope.string) == expected)
  }

  @Test(arguments: [
    ("ab\t", 4), ("\t\tx", 9), ("春a", 3), ("e\u{301}", 1), ("👩‍👧", 2), ("🇳🇿🇳🇿", 4), ("❤️", 2), ("น้ำ", 1),
    ("a\u{200B}b", 2), ("a\u{AD}b", 3), ("한글", 4),
  ])
  func countsColumns(text: String, columns: Int) {
    #expect(RowLayout(tabWidth: 4, wrapColumn: nil).column(at: text.utf8.count, in: Rope(text)) == columns)
  }

  @Test func findsAColumnInsideAWideCharacter() {
    let (text, layout) = (Rope("春夏"), RowLayout())
    #expect((0...5).map { layout.offset(atColumn: $0, onRow: 0..<6, in: text) } == [0, 3, 3, 6, 6, 6])
    #expect(
      [-1, 0.9, 1.1, 2.9, 9].map { RowPlacer(text, layout).offset(nearestColumn: $0, onRow: 0..<6) } == [0, 0, 3, 3, 6])
  }

  @Test(arguments: 0..<30) func everyQueryAgreesOnTheRows(seed: Int) {
    var random = SeededRandom(seed: seed)
    let text = Rope(random.text(pieces: 60))
    let layout = RowLayout(tabWidth: 4, wrapColumn: seed % 5 == 0 ? nil : 1 + random.below(9))
    let all = rows(of: text, layout)
    for (index, row) in all.enumerated() {
      #expect(text.isGraphemeBoundary(at: row.lowerBound))
      #expect(layout.row(above: row, in: text) == (index > 0 ? all[index - 1] : nil))
      #expect(layout.row(at: row.upperBound, in: text, side: .left) == row)
      #expect(layout.row(index, rowsFrom: 0, in: text) == (row, 0))
      #expect(layout.row(-index - 2, rowsFrom: row.lowerBound, in: text) == (all[0], 2))
      #expect(layout.row(at: layout.offset(atColumn: random.below(12), onRow: row, in: text), in: text) == row)
    }
  }

  @Test(arguments: ["lorem ipsum ", "x", "春", "🇳🇿 "]) func sectionsTileALongParagraph(piece: String) {
    let text = Rope(String(repeating: piece, count: 3 * RowLayout.sectionLength / piece.utf8.count + 1))
    let sections = Array(
      sequence(first: RowLayout().section(at: 0, in: text)) { RowLayout().section(after: $0, in: text) })
    #expect(sections.count >= 3 && sections.map(\.count).reduce(0, +) == text.count)
    for section in sections {
      #expect(RowLayout().section(at: section.upperBound - 1, in: text) == section)
      #expect(RowLayout(wrapColumn: 80).row(at: section.lowerBound, in: text).lowerBound == section.lowerBound)
    }
    let (layout, offset) = (RowLayout(), text.graphemeBoundary(before: text.count))
    #expect(layout.offset(atColumn: layout.column(at: offset, in: text), onRow: 0..<text.count, in: text) == offset)
  }
}
