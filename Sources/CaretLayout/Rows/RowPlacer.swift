import CICU
import CaretText

/// Says where on its row each thing is drawn, by the Unicode Bidirectional Algorithm. Columns count from the left.
///
/// Each section is ordered by itself, so no question reads more than a few. A plain one, in which everything runs left
/// to right, is not ordered at all. It remembers what it read last, so keep one for nearby questions, on one thread.
package final class RowPlacer {
  struct Section {
    var range: Range<Int>
    var isRightToLeft: Bool
    var isPlain: Bool
  }

  /// How many bytes a blank line looks each way for text. If it finds none, it runs left to right.
  private static let blankReach = 1 << 10

  let text: Rope
  let layout: RowLayout
  private var work = 0
  private var lastSection: Section?
  /// The embedding level at the first byte of each scalar of a section.
  private var lastLevels: (range: Range<Int>, levels: [UInt8])?
  private var lastPlaced: PlacedText?
  /// Text in which nothing runs right to left.
  private var knownPlain = 0..<0

  package init(_ text: Rope, _ layout: RowLayout) {
    self.text = text
    self.layout = layout
  }

  /// How many bytes have been ordered since the last call, for callers that bound their work.
  package func takeWork() -> Int { exchange(&work, with: 0) }

  /// The direction of the paragraph that `offset` lies in.
  package func isRightToLeft(at offset: Int) -> Bool { section(at: offset).isRightToLeft }

  /// Whether all the text from one position to another is drawn left to right, and in order.
  package func isPlain(from start: Int, to end: Int) -> Bool {
    section(at: start).isPlain && section(at: end).isPlain && !mayReorder(min(start, end)..<max(start, end))
  }

  func section(at offset: Int) -> Section {
    if let lastSection, lastSection.range.contains(offset) { return lastSection }
    let paragraph = text.lineRange(at: offset)
    let range = layout.section(at: offset, ofParagraph: paragraph, in: text)
    let isRightToLeft = direction(ofParagraph: leader(of: paragraph)) == .rightToLeft
    let section = Section(range: range, isRightToLeft: isRightToLeft, isPlain: !isRightToLeft && !mayReorder(range))
    lastSection = section
    return section
  }

  /// The section that holds `offset` as a position of `row`, whose end may be the start of another.
  func section(at offset: Int, onRow row: Range<Int>) -> Section {
    section(at: max(row.lowerBound, min(offset, row.upperBound - 1)))
  }

  /// Where a right-to-left row starts: at the margin, or beyond it if the row is too long and does not wrap.
  func rightEdge(of row: Range<Int>) -> Int {
    layout.softWrap ?? max(layout.margin ?? 0, layout.column(at: row.upperBound, onRow: row, in: text))
  }

  /// `part` is what `row` has of one section, or any stretch of that if the section is plain.
  func place(_ part: Range<Int>, ofRow row: Range<Int>) -> PlacedText {
    if let lastPlaced, lastPlaced.range == part { return lastPlaced }
    work += part.count
    let section = section(at: part.lowerBound, onRow: row)
    let levels = section.isPlain ? [] : levels(of: section)
    let first = layout.column(at: part.lowerBound, onRow: row, in: text)
    let measuredEnd = layout.measuredEnd(of: row, in: text)
    var cells: [PlacedText.Cell] = []
    var trailingBlanks = 0
    text.bytes(in: part).withUnsafeBufferPointer { bytes in
      var start = 0
      var column = first
      while start < bytes.count {
        let cell = layout.cell(in: bytes, at: start, column: column)
        let range = (start..<cell.end).shifted(by: part.lowerBound)
        let width = range.lowerBound < measuredEnd ? cell.columns : bytes[start..<cell.end].count { !$0.isContinuation }
        let level = levels.isEmpty ? 0 : levels[range.lowerBound - section.range.lowerBound]
        cells.append(PlacedText.Cell(range: range, columns: width, level: level))
        trailingBlanks = cell.isBlank && cell.end - start == bytes[start].scalarLength ? trailingBlanks + 1 : 0
        start = cell.end
        column += width
      }
    }
    // Rule L1: the blanks at which a row wraps take the paragraph's direction.
    for index in cells.indices.suffix(trailingBlanks) { cells[index].level = section.isRightToLeft ? 1 : 0 }
    let edge = section.isRightToLeft ? rightEdge(of: row) - first : first
    let placed = PlacedText(cells, range: part, edge: edge, isRightToLeft: section.isRightToLeft)
    lastPlaced = placed
    return placed
  }

  /// The part of a row that holds the byte at `offset`, which must not be a line break.
  func place(around offset: Int) -> PlacedText {
    let section = section(at: offset)
    if let lastPlaced, lastPlaced.range.contains(offset), !section.isPlain { return lastPlaced }
    let row = layout.row(at: offset, in: text)
    work += section.range.count / 8
    return place(section.range.clamped(to: row), ofRow: row)
  }

  private func levels(of section: Section) -> [UInt8] {
    if let lastLevels, lastLevels.range == section.range { return lastLevels.levels }
    guard !section.range.isEmpty else { return [] }
    work += section.range.count
    var levels = [UInt8](repeating: 0, count: section.range.count)
    caret_bidi_levels(text.bytes(in: section.range), Int32(section.range.count), section.isRightToLeft, &levels)
    lastLevels = (section.range, levels)
    return levels
  }

  /// The paragraph whose direction this one takes: itself, or if it is blank, the nearest above that is not, or else
  /// the nearest below.
  private func leader(of paragraph: Range<Int>) -> Range<Int> {
    let (start, end) = (paragraph.lowerBound, paragraph.upperBound)
    guard paragraph.count <= Self.blankReach, text.byte(at: start)?.isWhitespace != false,
      text.bytes(in: paragraph).allSatisfy(\.isWhitespace)
    else { return paragraph }
    let near = text.scalarStart(at: start - Self.blankReach)..<text.scalarStart(at: end + Self.blankReach)
    let (bytes, split) = (text.bytes(in: near), start - near.lowerBound)
    let found = bytes[..<split].lastIndex { !$0.isWhitespace } ?? bytes[split...].firstIndex { !$0.isWhitespace }
    return found.map { text.lineRange(at: text.scalarStart(at: near.lowerBound + $0)) } ?? paragraph
  }

  private func direction(ofParagraph paragraph: Range<Int>) -> CaretDirection {
    let (start, reach) = (paragraph.lowerBound, RowLayout.sectionLength)
    guard layout.linesShareDirection else {
      let head = text.bytes(in: start..<text.scalarStart(at: min(paragraph.upperBound, start + reach)))
      return caret_bidi_direction(head, Int32(head.count))
    }
    let near = text.scalarStart(at: start - reach)..<text.scalarStart(at: start + reach)
    guard mayReorder(near) else { return .leftToRight }
    work += near.count / 16
    return text.bytes(in: near).withUnsafeBufferPointer { Self.sharedDirection(at: start - near.lowerBound, in: $0) }
  }

  /// As in GNU Emacs: that of the first strong letter since a blank line. Lines with none go by those above them.
  private static func sharedDirection(at lineStart: Int, in bytes: ByteView) -> CaretDirection {
    var direction = CaretDirection.none
    var isSettled = false
    var start = 0
    while start < bytes.count && !(isSettled && start > lineStart) {
      let end = ByteScan.firstLineBreak(in: bytes, from: start) ?? bytes.count
      let line = bytes.view(start..<end)
      if line.allSatisfy(\.isWhitespace) {
        if start >= lineStart && start > 0 { break }
        isSettled = false
      } else if !isSettled, case let found = caret_bidi_direction(line.baseAddress, Int32(line.count)), found != .none {
        direction = found
        isSettled = true
      }
      start = end + (bytes[end...].starts(with: [.cr, .lf]) ? 2 : 1)
    }
    return direction
  }

  /// Reads only what lies outside `knownPlain`, so that a series of nearby questions reads each byte once.
  private func mayReorder(_ range: Range<Int>) -> Bool {
    let known = knownPlain.clamped(to: range)
    var found = false
    for part in [range.lowerBound..<known.lowerBound, known.upperBound..<range.upperBound] {
      text.forEachChunk(in: part) { found = found || caret_bidi_may_reorder($0.baseAddress, Int32($0.count)) }
    }
    if !found { knownPlain = known.isEmpty ? range : knownPlain.hull(range) }
    return found
  }
}
