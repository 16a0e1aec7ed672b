import CaretText

/// Where to draw some selections, in the space of the viewport's frame.
package struct SelectionGeometry: Equatable, Sendable {
  /// A handle's knob, as a part of a row's height.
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
    // A client that does not say how far it has scrolled sideways may be showing any column.
    guard let scene = scene(of: text, leastColumns: scroller.scrollsSideways ? 0 : RowLayout.sectionLength) else {
      return caretRect(selections.primary.active, in: text).map {
        SelectionGeometry(caret: scroller.onScreen($0, at: scroller.offset))
      }
    }
    return geometry(of: selections, in: scene)
  }

  /// `scene` must be of the present text.
  package mutating func geometry(of selections: SelectionSet, in scene: Scene) -> SelectionGeometry {
    func bar(at offset: Int, side: Side) -> Rect { scene.bar(at: offset, on: index.row(at: offset, side: side)) }
    let primary = selections.primary
    var others = selections.all
    others.remove(at: selections.primaryIndex)
    var geometry = SelectionGeometry(
      caret: bar(at: primary.active, side: caretSide), otherCarets: scene.carets(of: others, side: caretSide),
      highlights: scene.rects(covering: selections.all.lazy.map(\.range)))
    guard !primary.isEmpty else { return geometry }
    let knob = scene.cell.height * SelectionGeometry.knobSize
    geometry.handles = [bar(at: primary.start, side: .right).moved(x: 0, y: -knob), bar(at: primary.end, side: .left)]
      .map { Rect(x: $0.x - knob / 2, y: $0.y, width: knob, height: $0.height + knob) }
    return geometry
  }

  /// What the frame shows at `scrollTop`, by default the present one. Nil unless the daemon lays out the rows.
  package mutating func scene(of text: Rope, scrollTop: Double? = nil, leastColumns: Int = 0) -> Scene? {
    guard let scroller, let cell else { return nil }
    let (frame, offset) = (scroller.frame, Point(x: scroller.offset.x, y: scrollTop ?? scroller.offset.y))
    let first = (offset.x / cell.width).wholeCount
    let end = ((offset.x + frame.width) / cell.width).rounded(.up).wholeCount
    return Scene(
      rowsInFrame(of: text, scrollTop: offset.y), columns: first..<max(end, first + leastColumns),
      placer: RowPlacer(text, rows), cell: cell, origin: Point(x: frame.x - offset.x, y: frame.y - offset.y))
  }

  /// The rows of which any part lies in the frame, obstructed or not.
  package mutating func rowsInFrame(of text: Rope, scrollTop: Double? = nil) -> [(number: Int, range: Range<Int>)] {
    guard let scroller, let cell else { return [] }
    index.use(text, rows)
    let top = scrollTop ?? scroller.offset.y
    let first = (top / cell.height).wholeCount
    let end = ((top + scroller.frame.height - Rect.tolerance) / cell.height).rounded(.up).wholeCount
    guard first < end, case let row = index.row(numbered: first), row.number == first else { return [] }
    let ranges = rows.rows(from: row.range, atMost: min(end - first, Scene.mostRects), in: text)
    return ranges.enumerated().map { (first + $0, $1) }
  }

  /// At most how many bytes a scene at `scrollTop` reads.
  package mutating func bytesInScene(of text: Rope, scrollTop: Double?) -> Int {
    guard let scroller, let cell else { return 0 }
    index.use(text, rows)
    let first = ((scrollTop ?? scroller.offset.y) / cell.height).wholeCount
    let count = min((scroller.frame.height / cell.height).wholeCount + 2, Scene.mostRects)
    let (top, bottom) = (index.row(numbered: first), index.row(numbered: first + count))
    let span = bottom.range.upperBound - top.range.lowerBound
    return min(span, (bottom.number - top.number + 1) * RowLayout.sectionLength)
  }

  /// The height of all rows; nil unless the daemon lays them out.
  package mutating func contentHeight(of text: Rope) -> Double? {
    guard let cell else { return nil }
    index.use(text, rows)
    return Double(index.rowCount(atMost: .max)) * cell.height
  }

  /// What `point`, in the frame's space, means on the nearest row. Nil unless the daemon lays out the rows.
  package mutating func hit(_ point: Point, in text: Rope) -> Hit? {
    guard let scroller, let cell else { return nil }
    index.use(text, rows)
    let spot = scroller.inContent(point)
    let row = index.row(numbered: (spot.y / cell.height).wholeCount).range
    return RowPlacer(text, rows).hit(atColumn: spot.x / cell.width, onRow: row)
  }

  /// The middle of a caret at `offset`, in the frame's space. Nil unless the daemon lays out the rows.
  package mutating func point(at offset: Int, side: Side, in text: Rope) -> Point? {
    guard let scroller, let cell else { return nil }
    let corner = corner(of: offset, side: side, in: text)
    let rect = scroller.onScreen(Rect(x: corner.x, y: corner.y, width: 0, height: cell.height), at: scroller.offset)
    return Point(x: rect.x, y: rect.y + rect.height / 2)
  }

  /// The top of a caret at `offset`, in the content's space.
  mutating func corner(of offset: Int?, side: Side = .right, in text: Rope) -> Point {
    guard let offset, let cell else { return Point() }
    index.use(text, rows)
    let row = index.row(at: offset, side: side)
    let column = RowPlacer(text, rows).column(at: offset, onRow: row.range)
    return Point(x: Double(column) * cell.width, y: Double(row.number) * cell.height)
  }
}
