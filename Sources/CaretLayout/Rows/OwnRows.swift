import CaretText

/// The rows of a client that lays out its own text: the paragraphs, cut at the breaks that it reported.
package struct OwnRows: Equatable, Sendable {
  package static let rowLimit = 10_000
  package static let stopLimit = 100_000

  /// A place for a caret.
  package struct Stop: Equatable, Sendable {
    /// In bytes from the start of its row.
    package var distance: Int
    package var x: Double

    package init(distance: Int, x: Double) {
      self.distance = distance
      self.x = x
    }
  }

  package struct Row: Equatable, Sendable {
    package var range: Range<Int>
    package var stops: [Stop]

    package init(_ range: Range<Int>, stops: [Stop] = []) {
      self.range = range
      self.stops = stops
    }
  }

  /// Why a report of rows does not fit the text.
  package struct Fault: Error {
    package enum Part: Sendable {
      case start, end
      case stop(Int)
    }

    /// An index into the report.
    package var row: Int
    package var part: Part
    /// Worded to follow the part's name.
    package var problem: String
  }

  /// A row takes up to this many blanks that were left out after it.
  private static let mostHangingBlanks = 256

  private(set) var text: Rope
  /// Where a row starts inside a paragraph, ascending.
  private var breaks: [Int] = []
  /// Those that have stops, ascending.
  private var measured: [Row]

  /// Nil for no rows. Their offsets must lie between scalars of `text`, and all else is checked.
  package init?(checking rows: [Row], in text: Rope) throws(Fault) {
    for (index, row) in rows.enumerated() {
      func check(_ part: Fault.Part, at offset: Int, _ holds: Bool, else problem: String) throws(Fault) {
        guard text.isGraphemeBoundary(at: offset) else {
          throw Fault(row: index, part: part, problem: "must lie in the text, between two graphemes")
        }
        guard holds else { throw Fault(row: index, part: part, problem: problem) }
      }
      let (start, end) = (row.range.lowerBound, row.range.upperBound)
      let follows =
        index == 0 || (start >= rows[index - 1].range.upperBound && start > rows[index - 1].range.lowerBound)
      try check(.start, at: start, follows, else: "must lie after the row before it")
      try check(
        .end, at: end, text.line(at: start) == text.line(at: end), else: "must lie on the line of the row's start")
      for (number, stop) in row.stops.enumerated() {
        let isOnRow = (0...row.range.count).contains(stop.distance)
        try check(.stop(number), at: start + stop.distance, isOnRow, else: "must lie on its row")
      }
    }
    guard !rows.isEmpty else { return nil }
    self.init(rows, in: text)
  }

  /// `rows` must ascend, and each must lie on one line and between graphemes.
  package init(_ rows: [Row], in text: Rope) {
    self.text = text
    measured = rows.filter { !$0.stops.isEmpty }
    for (index, row) in rows.enumerated() {
      let next = index + 1 < rows.count ? rows[index + 1].range.lowerBound : text.count
      let gap = text.bytes(in: (row.range.upperBound..<next).prefix(Self.mostHangingBlanks))
      addBreak(at: row.range.lowerBound)
      addBreak(at: row.range.upperBound + gap.prefix(while: \.isSpaceOrTab).count)
    }
  }

  /// The row that holds the byte at `offset`, or the end of its `paragraph`.
  func row(at offset: Int, ofParagraph paragraph: Range<Int>) -> Range<Int> {
    let next = breaks.partitionPoint { $0 > offset }
    return paragraph.clamped(to: (next > 0 ? breaks[next - 1] : 0)..<(next < breaks.count ? breaks[next] : text.count))
  }

  /// As `RowLayout.row(_:rowsFrom:in:)`.
  func row(_ distance: Int, rowsFrom start: Int) -> (row: Range<Int>, missing: Int) {
    let wanted = text.line(at: start) + breaks.partitionPoint { $0 > start } + distance
    let number = max(0, min(wanted, text.lineCount + breaks.count - 1))
    let passed = breaks.indices.partitionPoint { text.line(at: breaks[$0]) + $0 + 1 > number }
    let found = max(text.lineStart(number - passed), passed > 0 ? breaks[passed - 1] : 0)
    return (row(at: found, ofParagraph: text.lineRange(at: found)), abs(wanted - number))
  }

  /// Empty if none were reported, or if the row has been edited since.
  func stops(onRow row: Range<Int>) -> [Stop] {
    let index = measured.partitionPoint { $0.range.lowerBound >= row.lowerBound }
    guard index < measured.count && measured[index].range.lowerBound == row.lowerBound else { return [] }
    return measured[index].stops.filter { $0.distance <= row.count }
  }

  mutating func carry(through change: TextChange) {
    let old = breaks
    text = change.after
    breaks = []
    let surroundings = old.map { $0 - Graphemes.context..<$0 + Graphemes.context }
    for (offset, shift) in zip(old, change.edits.shifts(of: surroundings)) {
      if let shift {
        if offset + shift > breaks.last ?? 0 { breaks.append(offset + shift) }
      } else if !change.map.hasMoves {
        addBreak(at: change.map.map(offset, sticking: .left))
      }
    }
    measured = zip(measured, change.edits.shifts(of: measured.map(\.range))).compactMap { row, shift in
      shift.map { Row(row.range.shifted(by: $0), stops: row.stops) }
    }
  }

  /// Passes over one that is out of order, at the edge of a paragraph or inside a grapheme.
  private mutating func addBreak(at offset: Int) {
    guard offset > breaks.last ?? 0, text.byte(at: offset)?.isLineBreak == false,
      text.byte(at: offset - 1)?.isLineBreak == false, text.isGraphemeBoundary(at: offset)
    else { return }
    breaks.append(offset)
  }
}
