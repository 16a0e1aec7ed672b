import CaretText
import Foundation
import TestSupport
import Testing

@testable import CaretLayout

@Suite struct BidiTests {
  private static let pieces = [
    "ab", "x", " ", " ", "אב", "שָׁ", "مر", "12", "٤٢", "(", ")", ".", "\t", "雪", "\n", "\r\n",
  ]

  /// ICU lacks what Unicode 8.0 settled for an override that meets a bracket or an isolate, and for over 63 brackets.
  private func icuDiffers(on scalars: [Unicode.Scalar]) -> Bool {
    let has = { (any: String) in scalars.contains(where: any.unicodeScalars.contains) }
    return has("\u{202D}\u{202E}") && has("(\u{2069}") || scalars.count { $0 == "(" } > 63
  }

  /// Each line has code points, a paragraph direction (2 for automatic), the level that results, each scalar's level,
  /// and the order on screen. Scalars that the algorithm removes have the level x and are not in the order.
  @Test func visualOrderAgreesWithUnicodesTests() throws {
    let path = "/usr/share/unicode/BidiCharacterTest.txt"
    let file = try #require(FileManager.default.contents(atPath: path), "install unicode-data for \(path)")
    let lines = Array(file).split(separator: .lf).filter { $0.first != UInt8(ascii: "#") }
    // The cases at the start are written one by one. The rest are all the combinations of a few scalars.
    let step = ProcessInfo.processInfo.environment["CARETD_ALL_BIDI_CASES"] == nil ? 29 : 1
    #expect(lines.count > 90_000)
    for (number, line) in lines.enumerated() where number < 200 || number % step == 0 {
      let fields = String(utf8: line).split(separator: ";", omittingEmptySubsequences: false)
      let scalars = fields[0].split(separator: " ").compactMap { UInt32($0, radix: 16).flatMap(Unicode.Scalar.init) }
      guard !icuDiffers(on: scalars) else { continue }
      // A mark in front sets the direction, and does to its neighbours what the start of a paragraph does.
      let mark = ["0": "\u{200E}", "1": "\u{200F}"][fields[1]] ?? ""
      let text = Rope(mark + String(String.UnicodeScalarView(scalars)))
      let starts = scalars.reduce(into: [mark.utf8.count]) { $0.append($0[$0.count - 1] + UTF8.width($1)) }
      let order = fields[4].split(separator: " ").compactMap { Int($0) }.map { starts[$0] }
      let placed = RowPlacer(text, RowLayout()).place(0..<text.count, ofRow: 0..<text.count)
      #expect(placed.isRightToLeft == (fields[2] == "1"), "\(fields[0])")
      #expect(
        placed.cells.map(\.range.lowerBound).filter(order.contains) == order.filter(text.isGraphemeBoundary),
        "\(fields[0]);\(fields[1])")
    }
  }

  @Test(arguments: 0..<40) func stepsVisitEveryPositionOnceAndTapsFindItAgain(seed: Int) {
    var random = SeededRandom(seed: seed)
    let text = Rope(random.text(pieces: 30, from: Self.pieces))
    var layout = RowLayout(tabWidth: 4, wrapColumn: seed % 3 == 0 ? nil : 3 + random.below(12))
    layout.linesShareDirection = seed % 4 == 0
    let placer = RowPlacer(text, layout)
    let path = Array(sequence(first: 0) { placer.step(from: $0, forward: true)?.offset }.prefix(text.count + 2))
    #expect(path.sorted() == (0...text.count).filter(text.isGraphemeBoundary))
    for (from, to) in zip(path, path.dropFirst()) {
      #expect(placer.step(from: to, forward: false)?.offset == from)
      #expect(placer.isPosition(from, before: to) && !placer.isPosition(to, before: from))
      let row = layout.row(at: from, in: text)
      let column = placer.hangingColumn(at: from, onRow: row)
      #expect(placer.hit(atColumn: Double(column) + 0.1, onRow: row).offset == from)
      #expect(placer.offset(at: placer.aim(at: from, onRow: row), onRow: row) == from)
      guard to <= row.upperBound else { continue }
      #expect((placer.hangingColumn(at: to, onRow: row) < column) == placer.isRightToLeft(at: from))
    }
  }

  @Test(arguments: ["abc ", "אבג "], [nil, 30]) func aLongLineIsOrderedPieceByPiece(start: String, wrap: Int?) {
    let text = Rope(start + String(repeating: "one שתיים 3 ", count: 3_000))
    let layout = RowLayout(wrapColumn: wrap)
    let placer = RowPlacer(text, layout)
    let seam = layout.section(at: 40_000, in: text).lowerBound
    var offset = text.scalarStart(at: seam - 20)
    for _ in 0..<40 {
      let row = layout.row(at: offset, in: text)
      let column = placer.hangingColumn(at: offset, onRow: row)
      #expect(placer.hit(atColumn: Double(column) + 0.1, onRow: row).offset == offset)
      offset = placer.step(from: offset, forward: true)?.offset ?? 0
      #expect(abs(placer.hangingColumn(at: offset, onRow: row) - column) == 1)
    }
    #expect(offset > seam)
  }
}
