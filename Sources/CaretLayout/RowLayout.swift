import CaretText

/// How a view cuts paragraphs into rows and counts display columns.
///
/// A row is a range of the text without its line break. Rows break after blanks, which stay on the upper row even
/// if they reach past the margin; only a word wider than a row is cut. Tab stops count from the row's start.
package struct RowLayout: Equatable, Sendable {
  /// The most bytes that a query lays out, give or take `longestSectionOverrun`. A longer paragraph starts a fresh
  /// row at each multiple of this length. Unwrapped, every scalar beyond it counts as one column.
  package static let sectionLength = 16 << 10
  /// How far a section runs on to end after a blank. If it finds none, it ends inside the word.
  private static let longestSectionOverrun = 256

  /// At least one.
  package var tabWidth = 8
  /// Nil for no soft wrap; else at least one.
  package var wrapColumn: Int?

  package init() {}

  package init(tabWidth: Int = 8, wrapColumn: Int?) {
    self.tabWidth = tabWidth
    self.wrapColumn = wrapColumn
  }

  /// The row that `offset` lies on. Where a row wraps, the offset belongs to the row on that `side`.
  package func row(at offset: Int, in text: Rope, side: Side = .right) -> Range<Int> {
    let paragraph = text.lineRange(at: offset)
    guard wrapColumn != nil else { return paragraph }
    let probe = side == .left && offset > paragraph.lowerBound ? offset - 1 : offset
    let section = Self.section(at: probe, ofParagraph: paragraph, in: text)
    return text.bytes(in: section).withUnsafeBufferPointer { bytes in
      var start = 0
      while true {
        let end = rowEnd(in: bytes, from: start)
        if end == bytes.count || section.lowerBound + end > probe {
          return section.lowerBound + start..<section.lowerBound + end
        }
        start = end
      }
    }
  }

  /// Nil for the first row.
  package func row(above row: Range<Int>, in text: Rope) -> Range<Int>? {
    guard row.lowerBound > 0 else { return nil }
    return self.row(at: row.lowerBound - 1, in: text)
  }

  /// Nil for the last row.
  package func row(below row: Range<Int>, in text: Rope) -> Range<Int>? {
    guard let byte = text.byte(at: row.upperBound) else { return nil }
    let lineBreak = !byte.isLineBreak ? 0 : text.splitsCRLF(at: row.upperBound + 1) ? 2 : 1
    return self.row(at: row.upperBound + lineBreak, in: text)
  }

  /// The row `distance` rows below the one that starts at `start` (above, if negative), or the last one that there is
  /// in that direction; and how many rows were missing.
  package func row(_ distance: Int, rowsFrom start: Int, in text: Rope) -> (row: Range<Int>, missing: Int) {
    guard wrapColumn != nil else {
      let wanted = text.line(at: start) + distance
      let line = max(0, min(wanted, text.lineCount - 1))
      return (text.lineStart(line)..<text.lineEnd(line), abs(wanted - line))
    }
    var section = Self.section(at: start, in: text)
    var starts = rowStarts(ofSection: section, in: text)
    var index = starts.partitionPoint { $0 > start } - 1 + distance
    while index < 0 && section.lowerBound > 0 {
      section = Self.section(at: section.lowerBound - 1, in: text)
      starts = rowStarts(ofSection: section, in: text)
      index += starts.count
    }
    while index >= starts.count, let next = Self.section(after: section, in: text) {
      index -= starts.count
      section = next
      starts = rowStarts(ofSection: section, in: text)
    }
    let found = max(0, min(index, starts.count - 1))
    return (starts[found]..<(found + 1 < starts.count ? starts[found + 1] : section.upperBound), abs(index - found))
  }

  /// Whether the next row continues this one's paragraph.
  package func isWrapped(_ row: Range<Int>, in text: Rope) -> Bool {
    text.byte(at: row.upperBound).map { !$0.isLineBreak } ?? false
  }

  // MARK: Sections

  /// The stretch around `offset` that wraps independently of all other text: its paragraph, or a part of a long one.
  /// An edit moves the later sections of its own paragraph, and no others.
  package static func section(at offset: Int, in text: Rope) -> Range<Int> {
    section(at: offset, ofParagraph: text.lineRange(at: offset), in: text)
  }

  /// Nil for the last section.
  package static func section(after section: Range<Int>, in text: Rope) -> Range<Int>? {
    guard let byte = text.byte(at: section.upperBound) else { return nil }
    let lineBreak = !byte.isLineBreak ? 0 : text.splitsCRLF(at: section.upperBound + 1) ? 2 : 1
    return self.section(at: section.upperBound + lineBreak, in: text)
  }

  /// Where each row of a section starts. There is at least one.
  package func rowStarts(ofSection section: Range<Int>, in text: Rope) -> [Int] {
    var starts = [section.lowerBound]
    guard wrapColumn != nil else { return starts }
    text.bytes(in: section).withUnsafeBufferPointer { bytes in
      var end = rowEnd(in: bytes, from: 0)
      while end < bytes.count {
        starts.append(section.lowerBound + end)
        end = rowEnd(in: bytes, from: end)
      }
    }
    return starts
  }

  /// How many rows the bytes of one section make.
  package func rowCount(ofSection bytes: ByteView) -> Int {
    var count = 1
    var end = rowEnd(in: bytes, from: 0)
    while end < bytes.count {
      count += 1
      end = rowEnd(in: bytes, from: end)
    }
    return count
  }

  private static func section(at offset: Int, ofParagraph paragraph: Range<Int>, in text: Rope) -> Range<Int> {
    guard paragraph.count > sectionLength else { return paragraph }
    func start(_ index: Int) -> Int {
      guard index > 0 else { return paragraph.lowerBound }
      let nominal = paragraph.lowerBound + index * sectionLength
      guard nominal < paragraph.upperBound else { return paragraph.upperBound }
      let ahead = text.bytes(in: nominal..<min(nominal + longestSectionOverrun, paragraph.upperBound))
      let word = ahead.indices.dropFirst().first { ahead[$0 - 1].isSpaceOrTab && !ahead[$0].isSpaceOrTab }
      return text.graphemeBoundary(at: text.scalarStart(at: nominal + (word ?? 0)), rounding: .left)
    }
    var index = (min(offset, paragraph.upperBound - 1) - paragraph.lowerBound) / sectionLength
    var section = start(index)..<start(index + 1)
    if offset < section.lowerBound {
      section = start(index - 1)..<section.lowerBound
    } else if offset >= section.upperBound && section.upperBound < paragraph.upperBound {
      index += 1
      section = section.upperBound..<start(index + 1)
    }
    return section
  }

  /// Where the row that starts at `start` ends. It holds at least one grapheme, if there is one.
  private func rowEnd(in bytes: ByteView, from start: Int) -> Int {
    guard let wrapColumn else { return bytes.count }
    var offset = start
    var column = 0
    var afterBlank = start
    while offset < bytes.count {
      let cell = cell(in: bytes, at: offset, column: column)
      column &+= cell.columns
      if cell.isBlank {
        afterBlank = cell.end
      } else if column > wrapColumn && offset > start {
        return afterBlank > start ? afterBlank : offset
      }
      offset = cell.end
    }
    return bytes.count
  }
}
