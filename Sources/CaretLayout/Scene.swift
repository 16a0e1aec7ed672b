import CaretText

/// The rows in a viewport's frame, and where on them anything is drawn. Rectangles are in the space of that frame.
package struct Scene {
  /// Rows further down a taller frame are left out, and so are further rectangles of one kind.
  package static let mostRects = 2_000
  /// So are the rows that follow this many bytes.
  package static let mostBytes = 1 << 20
  /// A caret's width, as a part of a row's height.
  private static let caretWidth = 0.1

  package struct Row {
    package var number: Int
    package var range: Range<Int>
    package var y: Double
    package var isRightToLeft: Bool
    /// What lies between the frame's sides, in the order of the text.
    var parts: [(range: Range<Int>, isPlain: Bool)]

    var reach: Range<Int> { parts[0].range.hull(parts[parts.count - 1].range) }
  }

  /// Graphemes of one direction and one width, side by side.
  package struct Run {
    package var range: Range<Int>
    package var isRightToLeft: Bool
    package var x: Double
    package var width: Double
  }

  package private(set) var rows: [Row] = []
  let placer: RowPlacer
  let cell: Size
  /// Where the content's top left corner lies.
  let origin: Point
  private let columns: Range<Int>

  /// Shows `columns` of the rows with these numbers and ranges.
  init(
    _ rows: [(number: Int, range: Range<Int>)], columns: Range<Int>, placer: RowPlacer, cell: Size, origin: Point
  ) {
    self.columns = columns
    self.placer = placer
    self.cell = cell
    self.origin = origin
    var bytes = 0
    for (number, range) in rows where bytes < Self.mostBytes {
      let shown = columns.prefix(Self.mostBytes)
      let row = Row(
        number: number, range: range, y: origin.y + Double(number) * cell.height,
        isRightToLeft: placer.isRightToLeft(at: range.lowerBound), parts: placer.parts(ofRow: range, inColumns: shown))
      self.rows.append(row)
      bytes += row.reach.count
    }
  }

  /// From left to right.
  package func runs(of row: Row) -> [Run] {
    var runs: [Run] = []
    for part in row.isRightToLeft ? row.parts.reversed() : row.parts {
      let placed = placer.place(part.range, ofRow: row.range)
      let bytes = placer.text.bytes(in: part.range)
      var last: PlacedText.Cell?
      for (next, column) in zip(placed.cells, placed.columns)
      where column < columns.upperBound && column + max(1, next.columns) > columns.lowerBound {
        let isTab = bytes[next.range.lowerBound - part.range.lowerBound] == .tab
        let width = Double(next.columns) * cell.width
        if let last, last.level == next.level && last.columns == next.columns && !isTab {
          runs[runs.count - 1].range = runs[runs.count - 1].range.hull(next.range)
          runs[runs.count - 1].width += width
        } else {
          runs.append(Run(range: next.range, isRightToLeft: next.isRightToLeft, x: x(ofColumn: column), width: width))
        }
        last = isTab ? nil : next
      }
    }
    return runs
  }

  /// One for each unbroken stretch that one of `ranges` covers on a row. They must ascend, and a line break among
  /// them is one column wide.
  package func rects<Ranges: RandomAccessCollection<Range<Int>>>(covering ranges: Ranges) -> [Rect]
  where Ranges.Index == Int {
    var rects: [Rect] = []
    for row in rows {
      for range in Self.ranges(ranges, touching: row.reach) where !range.isEmpty {
        guard rects.count < Self.mostRects else { return Array(rects.prefix(Self.mostRects)) }
        rects += placer.spans(of: range, on: row).map {
          Rect(x: x(ofColumn: $0.lowerBound), y: row.y, width: Double($0.count) * cell.width, height: cell.height)
        }
      }
    }
    return Array(rects.prefix(Self.mostRects))
  }

  /// The carets of the selections that end on these rows. At a wrap, `side` chooses the row.
  package func carets(of selections: [Selection], side: Side) -> [Rect] {
    var rects: [Rect] = []
    for row in rows {
      let (range, layout, text) = (row.range, placer.layout, placer.text)
      let isContinued = range.lowerBound > 0 && text.byte(at: range.lowerBound - 1)?.isLineBreak == false
      let elsewhere =
        side == .left
        ? (isContinued ? range.lowerBound : nil) : (layout.isWrapped(range, in: text) ? range.upperBound : nil)
      let carets = selections.lazy.map { $0.active..<$0.active }
      for caret in Self.ranges(carets, touching: row.reach) where caret.lowerBound != elsewhere {
        guard rects.count < Self.mostRects else { return rects }
        rects.append(bar(at: caret.lowerBound, on: (row.number, range)))
      }
    }
    return rects
  }

  /// A caret on any row, in the frame or not.
  func bar(at offset: Int, on row: (number: Int, range: Range<Int>)) -> Rect {
    Rect(
      x: x(ofColumn: placer.column(at: offset, onRow: row.range)), y: origin.y + Double(row.number) * cell.height,
      width: cell.height * Self.caretWidth, height: cell.height)
  }

  private func x(ofColumn column: Int) -> Double { origin.x + Double(column) * cell.width }

  private static func ranges<Ranges: RandomAccessCollection<Range<Int>>>(_ all: Ranges, touching reach: Range<Int>)
    -> Ranges.SubSequence where Ranges.Index == Int
  {
    let first = all.partitionPoint { $0.upperBound >= reach.lowerBound }
    return all[first..<max(first, all.partitionPoint { $0.lowerBound > reach.upperBound })]
  }
}

extension RowPlacer {
  /// The columns of a whole row that `range` covers, from left to right.
  package func spans(of range: Range<Int>, onRow row: Range<Int>) -> [Range<Int>] {
    let shown = Scene.Row(
      number: 0, range: row, y: 0, isRightToLeft: isRightToLeft(at: row.lowerBound),
      parts: parts(ofRow: row, inColumns: 0..<Scene.mostBytes))
    return spans(of: range, on: shown)
  }

  /// The columns that `range` covers, from left to right.
  fileprivate func spans(of range: Range<Int>, on row: Scene.Row) -> [Range<Int>] {
    let column = { self.hangingColumn(at: $0, onRow: row.range) }
    let part = range.clamped(to: row.range)
    var spans: [Range<Int>] = []
    if !row.parts.allSatisfy(\.isPlain) {
      spans = row.parts.flatMap { place($0.range, ofRow: row.range).spans(of: part) }
    } else if !part.isEmpty {
      let edges = [part.lowerBound, part.upperBound].map {
        layout.column(at: $0, onRow: row.range, in: text)
      }
      spans = [edges[0]..<edges[1]]
    }
    if range.contains(row.range.upperBound) && !layout.isWrapped(row.range, in: text) {
      let start = column(row.range.upperBound) - (row.isRightToLeft ? 1 : 0)
      spans.append(start..<start + 1)
    }
    return spans.sorted { $0.lowerBound < $1.lowerBound }.reduce(into: []) { joined, span in
      guard let last = joined.last, last.upperBound >= span.lowerBound else { return joined.append(span) }
      joined[joined.count - 1] = last.hull(span)
    }
  }
}
