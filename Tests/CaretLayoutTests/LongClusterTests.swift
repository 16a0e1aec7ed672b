import CaretLayout
import CaretText
import Testing

@Suite struct LongClusterTests {
  @Test(arguments: [
    String(repeating: "\u{1100}", count: 600), "e" + String(repeating: "\u{301}", count: 900) + " x",
    String(repeating: "👩\u{200D}", count: 250),
  ])
  func everyColumnOfARowLiesOnThatRow(cluster: String) {
    let text = Rope(cluster)
    let layout = RowLayout(wrapColumn: 1)
    let starts = layout.rowStarts(ofSection: 0..<text.count, in: text)
    for row in zip(starts, starts.dropFirst() + [text.count]).map({ $0..<$1 }) {
      for column in [0, 0.4, 1, 2, 50] {
        let offset = RowPlacer(text, layout).offset(nearestColumn: column, onRow: row)
        #expect(row.lowerBound <= offset && offset <= row.upperBound)
      }
    }
  }
}
