import CaretText

/// How a view cuts paragraphs into rows and counts display columns.
///
/// A row is a range of the text without its line break. `RowBreaker` says where it ends. Tab stops count from
/// the row's start.
package struct RowLayout: Equatable, Sendable {
  /// About the most bytes that a query lays out. A longer paragraph starts a fresh row at each of its sections.
  /// Unwrapped, every scalar beyond this length counts as one column.
  package static let sectionLength = 16 << 10
  package static let tabWidths = 1...1000
  package static let wrapColumns = 1...1_000_000

  /// One of `tabWidths`.
  package var tabWidth = 8
  /// Nil for no soft wrap; else one of `wrapColumns`.
  package var wrapColumn: Int? {
    didSet { if wrapColumn != oldValue { seams = nil } }
  }
  /// Whether rows break after blanks alone, as under GNU Emacs's `word-wrap`.
  package var breaksOnlyAtBlanks = false
  /// Whether all the lines between two blank lines have one direction, as in GNU Emacs.
  package var linesShareDirection = false
  /// The last column of the view's frame, if that is known.
  var lastColumn: Int?
  /// While a client reports its own rows, `wrapColumn` is not used.
  var own: OwnRows?
  var seams: Seams?

  package init() {}

  package init(tabWidth: Int = 8, wrapColumn: Int?) {
    self.tabWidth = tabWidth
    self.wrapColumn = wrapColumn
  }

  /// Whether a paragraph may have several rows.
  package var wraps: Bool { wrapColumn != nil || own != nil }

  /// Whether both cut any text into the same rows, seams apart.
  func wrapsLike(_ other: RowLayout) -> Bool {
    wrapColumn == other.wrapColumn
      && (wrapColumn == nil || (tabWidth == other.tabWidth && breaksOnlyAtBlanks == other.breaksOnlyAtBlanks))
  }

  /// The column at which the daemon itself breaks rows.
  var softWrap: Int? { own == nil ? wrapColumn : nil }
  /// The column that right-to-left rows are set against.
  var margin: Int? { softWrap ?? lastColumn }

  /// Nil also for a text that the client's report has not been carried to.
  func ownRows(of text: Rope) -> OwnRows? { own?.text.isIdentical(to: text) == true ? own : nil }

  mutating func carry(through change: TextChange) {
    own = ownRows(of: change.before)
    own?.carry(through: change)
    if wrapColumn != nil { carrySeams(through: change) }
  }

  /// The row that `offset` lies on. Where a row wraps, the offset belongs to the row on that `side`.
  package func row(at offset: Int, in text: Rope, side: Side = .right) -> Range<Int> {
    let paragraph = text.lineRange(at: offset)
    let probe = side == .left && offset > paragraph.lowerBound ? offset - 1 : offset
    guard softWrap != nil else { return ownRows(of: text)?.row(at: probe, ofParagraph: paragraph) ?? paragraph }
    let section = self.section(at: probe, ofParagraph: paragraph, in: text)
    return text.bytes(in: section).withUnsafeBufferPointer { bytes in
      var breaker = RowBreaker(bytes, self)
      var start = 0
      while true {
        let end = breaker.rowEnd(from: start)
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
    text.start(after: row).map { self.row(at: $0, in: text) }
  }

  /// `first` and the rows below it, `count` in all if the text has as many. Wrapping stops after `bytes`.
  package func rows(from first: Range<Int>, atMost count: Int, bytes: Int = Scene.mostBytes, in text: Rope) -> [Range<
    Int
  >] {
    guard softWrap != nil else { return Array(sequence(first: first) { row(below: $0, in: text) }.prefix(count)) }
    var rows: [Range<Int>] = []
    var next: Range<Int>? = section(at: first.lowerBound, in: text)
    while rows.count < count, let section = next, section.lowerBound - first.lowerBound < bytes {
      let starts = rowStarts(ofSection: section, in: text).filter { $0 >= first.lowerBound }
      rows += zip(starts, starts.dropFirst() + [section.upperBound]).map { $0..<$1 }
      next = self.section(after: section, in: text)
    }
    return Array(rows.prefix(count))
  }

  /// The row `distance` rows below the one that starts at `start` (above, if negative), or the last one that there is
  /// in that direction; and how many rows were missing.
  package func row(_ distance: Int, rowsFrom start: Int, in text: Rope) -> (row: Range<Int>, missing: Int) {
    if let own = ownRows(of: text) { return own.row(distance, rowsFrom: start) }
    guard softWrap != nil else {
      let wanted = text.line(at: start) + distance
      let line = max(0, min(wanted, text.lineCount - 1))
      return (text.lineStart(line)..<text.lineEnd(line), abs(wanted - line))
    }
    var section = self.section(at: start, in: text)
    var starts = rowStarts(ofSection: section, in: text)
    var index = starts.partitionPoint { $0 > start } - 1 + distance
    while index < 0 && section.lowerBound > 0 {
      section = self.section(at: section.lowerBound - 1, in: text)
      starts = rowStarts(ofSection: section, in: text)
      index += starts.count
    }
    while index >= starts.count, let next = self.section(after: section, in: text) {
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

  /// Where each row of a section starts. There is at least one.
  package func rowStarts(ofSection section: Range<Int>, in text: Rope) -> [Int] {
    var starts = [section.lowerBound]
    guard wrapColumn != nil else { return starts }
    text.bytes(in: section).withUnsafeBufferPointer { bytes in
      var breaker = RowBreaker(bytes, self)
      var end = breaker.rowEnd(from: 0)
      while end < bytes.count {
        starts.append(section.lowerBound + end)
        end = breaker.rowEnd(from: end)
      }
    }
    return starts
  }

  /// How many rows the bytes of one section make.
  package func rowCount(ofSection bytes: ByteView) -> Int {
    var breaker = RowBreaker(bytes, self)
    var count = 1
    var end = breaker.rowEnd(from: 0)
    while end < bytes.count {
      count += 1
      end = breaker.rowEnd(from: end)
    }
    return count
  }
}
