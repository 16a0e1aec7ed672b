import CICU
import CaretText
import TestSupport
import Testing

@testable import CaretLayout

struct LineBreakTests {
  private func rows(of text: String, _ column: Int, onlyAtBlanks: Bool = false) -> [String] {
    var layout = RowLayout(wrapColumn: column)
    layout.breaksOnlyAtBlanks = onlyAtBlanks
    let rope = Rope(text)
    return layout.rows(from: layout.row(at: 0, in: rope), atMost: .max, in: rope).map(rope.string)
  }

  /// Where ICU allows a break in all of `text`.
  private func opportunities(in text: Rope) -> [Int] {
    text.bytes.withUnsafeBufferPointer { bytes in
      #expect(caret_break_set_text(.line, bytes.baseAddress, Int32(bytes.count)))
      return sequence(first: 0) { caret_break_following(.line, $0) }.dropFirst().prefix { $0 > 0 }.map(Int.init)
    }
  }

  /// The rule, said plainly: a row ends at the last of `breaks` before the first grapheme that does not fit.
  private func expectedStarts(of text: Rope, breaks: [Int], _ layout: RowLayout) -> [Int] {
    let solid = text.bytes.withUnsafeBufferPointer { bytes in
      sequence(first: 0) { text.graphemeBoundary(after: $0) }.prefix { $0 < text.count }
        .filter { !layout.cell(in: bytes, at: $0, column: 0).isBlank }
    }
    let starts = sequence(first: 0) { start in
      let unfit = solid.first {
        $0 > start
          && layout.column(at: text.graphemeBoundary(after: $0), onRow: start..<text.count, in: text)
            > layout.wrapColumn ?? .max
      }
      return unfit.map { unfit in breaks.last { $0 > start && $0 <= unfit && solid.contains($0) } ?? unfit }
    }
    return Array(starts)
  }

  @Test(arguments: [
    ("用 vim 写下今天的日记", 10, ["用 vim 写", "下今天的日", "记"]),
    ("雨です。晴れ「かも」", 6, ["雨で", "す。晴", "れ「か", "も」"]),
    ("ฉันชอบกินข้าวผัด", 7, ["ฉันชอบกิน", "ข้าวผัด"]),
    ("a far-off isle", 7, ["a far-", "off ", "isle"]),
    ("see a.org/map", 11, ["see a.org/", "map"]),
    ("eh bien !", 8, ["eh ", "bien !"]),
    ("pay $1,250.75", 10, ["pay ", "$1,250.75"]),
  ])
  func wrapsEachScript(text: String, column: Int, expected: [String]) { #expect(rows(of: text, column) == expected) }

  @Test func emacsBreaksOnlyAfterBlanks() {
    #expect(rows(of: "a far-off isle", 7, onlyAtBlanks: true) == ["a ", "far-off ", "isle"])
    #expect(rows(of: "用 写下今天。", 8, onlyAtBlanks: true) == ["用 ", "写下今天", "。"])
  }

  /// A line separator leads each case, so that a row can end before it and need not be cut inside it.
  @Test func rowsEndWhereUnicodesTestAllows() throws {
    let cases = try UnicodeBreakCase.all("Line").filter { !$0.text.bytes.contains(where: \.isLineBreak) }
    try #require(cases.count > 6000)
    var tailored = 0
    for test in cases {
      let text = Rope("\u{2028}" + test.text.string)
      let breaks = ([0] + test.breaks).map { $0 + 3 }
      for column in 1...RowLayout().column(at: text.count, in: text) {
        let layout = RowLayout(wrapColumn: column)
        let starts = layout.rowStarts(ofSection: 0..<text.count, in: text)
        guard starts != expectedStarts(of: text, breaks: breaks, layout) else { continue }
        // ICU's two tailorings: a hyphen that starts a word stays with it, and so does a stop before a digit.
        let visible = String(String.UnicodeScalarView(test.scalars.filter { $0 != "\u{308}" }))
        #expect(visible.first == "-" || visible.contains(/[.,][0-9]/), "\(test.scalars) at \(column)")
        tailored += 1
        break
      }
    }
    #expect(tailored < 30)
  }

  /// This holds the shortcut for ASCII words to ICU.
  @Test(arguments: 0..<200) func rowsAreAsFullAsICUAllows(seed: Int) {
    var random = SeededRandom(seed: seed)
    let plain = ["a", "the", "Word", " ", " ", " ", ".", ","]
    let others = ["(", ")", "-", "/", "\"", "7", "!", "\t", "\u{301}", "\u{A0}", "\u{200B}", "雪", "。", "ข้าว", "👩‍👧"]
    let text = Rope(random.text(pieces: 40, from: plain + plain + (seed % 4 == 0 ? [] : others)))
    let layout = RowLayout(tabWidth: 4, wrapColumn: 1 + random.below(14))
    let expected = expectedStarts(of: text, breaks: opportunities(in: text), layout)
    #expect(layout.rowStarts(ofSection: 0..<text.count, in: text) == expected, "\(text.string.debugDescription)")
  }

  @Test(arguments: ["雨。", "「雨」、", "ฉันชอบกินข้าว", "far-off ( isle ) "])
  func sectionsStartWhereARowMay(piece: String) {
    let text = Rope(String(repeating: piece, count: 4 * RowLayout.sectionLength / piece.utf8.count))
    let layout = RowLayout(wrapColumn: 40)
    let ends = sequence(first: layout.section(at: 0, in: text)) { layout.section(after: $0, in: text) }
      .map(\.upperBound)
    #expect(ends.count >= 4 && Set(ends).isSubset(of: opportunities(in: text)))
  }
}
