import CaretText

/// Where to draw some selections, in the space of the viewport's frame.
package struct SelectionGeometry: Equatable, Sendable {
  /// Rows further down a taller frame get no highlight, and further carets no rectangle.
  package static let mostRects = 2_000
  /// A caret's width and a handle's knob, as parts of a row's height.
  static let caretWidth = 0.1
  static let knobSize = 0.5

  /// The primary selection's active end, in sight or not.
  package var caret: Rect
  /// The active ends of the other selections that are on rows of the frame.
  package var otherCarets: [Rect] = []
  /// One for each selected stretch of each row of the frame. A selected line break is one column wide.
  package var highlights: [Rect] = []
  /// The ends of a primary selection that is not empty. The start's knob is above its row, and the end's below.
  package var handles: [Rect] = []
}

extension Display {
  /// Nil without a viewport. Of a client that lays out its own text, only the caret that it measured is known.
  package mutating func geometry(of selections: SelectionSet, in text: Rope) -> SelectionGeometry? {
    guard let scroller else { return nil }
    let primary = selections.primary
    guard let cell else {
      return caretRect(primary.active, in: text).map {
        SelectionGeometry(caret: scroller.onScreen($0, at: scroller.offset))
      }
    }
    index.use(text, rows)
    let (rows, caretWidth) = (rows, cell.height * SelectionGeometry.caretWidth)
    func bar(at offset: Int, on row: (number: Int, range: Range<Int>)) -> Rect {
      let x = Double(rows.column(at: offset, onRow: row.range, in: text)) * cell.width
      let rect = Rect(x: x, y: Double(row.number) * cell.height, width: caretWidth, height: cell.height)
      return scroller.onScreen(rect, at: scroller.offset)
    }
    var geometry = SelectionGeometry(caret: bar(at: primary.active, on: index.row(at: primary.active, side: caretSide)))
    if !primary.isEmpty {
      let knob = cell.height * SelectionGeometry.knobSize
      let start = bar(at: primary.start, on: index.row(at: primary.start))
      let end = bar(at: primary.end, on: index.row(at: primary.end, side: .left))
      geometry.handles = [start.moved(x: 0, y: -knob), end].map {
        Rect(x: $0.x - knob / 2, y: $0.y, width: knob, height: $0.height + knob)
      }
    }
    for row in rowsInFrame(of: text) {
      let (range, isWrapped) = (row.range, rows.isWrapped(row.range, in: text))
      let first = selections.all.partitionPoint { $0.end >= range.lowerBound }
      for selection in selections.all[first...].prefix(while: { $0.start <= range.upperBound }) {
        guard geometry.highlights.count + geometry.otherCarets.count < SelectionGeometry.mostRects else { break }
        if selection != primary
          && (range.contains(selection.active) || (selection.active == range.upperBound && !isWrapped))
        {
          geometry.otherCarets.append(bar(at: selection.active, on: row))
        }
        let part = selection.range.clamped(to: range)
        let lineBreak = !isWrapped && selection.range.contains(range.upperBound) ? cell.width : 0
        guard !part.isEmpty || lineBreak > 0 else { continue }
        var rect = bar(at: part.lowerBound, on: row)
        rect.width = bar(at: part.upperBound, on: row).x - rect.x + lineBreak
        geometry.highlights.append(rect)
      }
    }
    return geometry
  }

  /// The rows of which any part lies in the frame, obstructed or not.
  package mutating func rowsInFrame(of text: Rope) -> [(number: Int, range: Range<Int>)] {
    guard let scroller, let cell else { return [] }
    index.use(text, rows)
    let first = (scroller.offset.y / cell.height).wholeCount
    let end = ((scroller.offset.y + scroller.frame.height - Rect.tolerance) / cell.height).rounded(.up).wholeCount
    var found: [(number: Int, range: Range<Int>)] = []
    var row = index.row(numbered: first)
    while row.number >= first && row.number < end && found.count < SelectionGeometry.mostRects {
      found.append(row)
      guard let next = rows.row(below: row.range, in: text) else { break }
      row = (row.number + 1, next)
    }
    return found
  }
}
