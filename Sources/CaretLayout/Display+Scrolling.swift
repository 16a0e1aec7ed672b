import CaretText

/// Scrolls that a user asks for: by command, or by dragging to an edge.
extension Display {
  package enum Scroll: Equatable, Sendable {
    /// Downward, or upward if negative.
    case rows(Int)
    case start, end
    /// Puts the middle of this selection in the middle, or its active end if it does not fit.
    case center(Selection)
  }

  /// How autoscroll gathers speed. Distances are in rows, so that it feels the same at any scale.
  package enum Autoscroll {
    /// It starts this far inside an edge, or at a quarter of a smaller view.
    package static let margin = 1.0
    /// Rows a second, for each row of distance beyond that.
    package static let rate = 10.0
    /// It goes no faster than this many rows a second.
    package static let topSpeed = 400.0
  }

  /// The height of a row, as far as it is known.
  package var rowHeight: Double? { cell?.height ?? measured.map(\.layout.caret.height).flatMap { $0 > 0 ? $0 : nil } }

  /// How far a page goes: the whole rows in sight, less one that stays in sight. Nil if that is unknown.
  package var rowsPerPage: Int? {
    guard let scroller, let rowHeight else { return nil }
    return max(1, (scroller.visibleHeight / rowHeight).wholeCount - 1)
  }

  /// Nil if the daemon knows too little of the view to scroll it.
  package mutating func scroll(_ request: Scroll, in text: Rope) -> [Event]? {
    guard let scroller, let rowHeight else { return nil }
    var target = scroller.offset
    switch request {
    case .rows(let count): target.y += Double(count) * rowHeight
    case .start: target.y = scroller.leastTop(from: target.y)
    case .end: target.y = .greatestFiniteMagnitude
    case .center(let selection):
      guard let active = caretRect(selection.active, in: text) else { return nil }
      let anchor = caretRect(selection.anchor, in: text) ?? active
      let (top, bottom) = (min(anchor.y, active.y), max(anchor.maxY, active.maxY))
      let fits = bottom - top <= scroller.visibleHeight
      target.y = (fits ? top + bottom : active.y + active.maxY) / 2 - (scroller.visibleTop + scroller.visibleBottom) / 2
    }
    return scroll(to: target, in: text)
  }

  /// One tick of a drag held at `point`, in the frame's space, for `seconds`.
  package mutating func autoscroll(toward point: Point, for seconds: Double, in text: Rope) -> [Event] {
    guard let scroller, let rowHeight else { return [] }
    func step(_ position: Double, along length: Double) -> Double {
      let margin = min(Autoscroll.margin * rowHeight, length / 4)
      let depth = position - position.clamped(margin, length - margin)
      let limit = Autoscroll.topSpeed * rowHeight
      return (depth * Autoscroll.rate).clamped(-limit, limit) * seconds
    }
    let dx = scroller.scrollsSideways ? step(point.x - scroller.frame.x, along: scroller.frame.width) : 0
    let dy = step(point.y - scroller.frame.y - scroller.visibleTop, along: scroller.visibleHeight)
    guard dx != 0 || dy != 0 else { return [] }
    var target = Point(x: scroller.offset.x + dx, y: scroller.offset.y + dy)
    if dx > 0, let cell, let row = rowInSight(nearest: point, in: text) {
      // No content width is known, so the row under the drag sets the limit.
      let width = Double(rows.column(at: row.upperBound, onRow: row, in: text) + 1) * cell.width
      target.x = min(target.x, max(scroller.offset.x, width - scroller.frame.width))
    }
    return scroll(to: target, in: text)
  }

  /// What `point`, in the frame's space, means among the positions wholly in sight: revealing it scrolls nothing.
  /// Nil unless the daemon lays out the rows.
  package mutating func hitInSight(nearest point: Point, in text: Rope) -> Hit? {
    guard let scroller, let cell, let row = rowInSight(nearest: point, in: text) else { return nil }
    var column = scroller.inContent(point).x / cell.width
    if scroller.scrollsSideways {
      let last = ((scroller.offset.x + scroller.frame.width) / cell.width).rounded(.down)
      column = column.clamped((scroller.offset.x / cell.width).rounded(.up), last)
    }
    return RowPlacer(text, rows).hit(atColumn: column, onRow: row)
  }

  private mutating func rowInSight(nearest point: Point, in text: Rope) -> Range<Int>? {
    guard let scroller, let cell else { return nil }
    let first = ((scroller.offset.y + scroller.visibleTop - Rect.tolerance) / cell.height).rounded(.up)
    let last = ((scroller.offset.y + scroller.visibleBottom + Rect.tolerance) / cell.height).rounded(.down) - 1
    let row = (scroller.inContent(point).y / cell.height).clamped(first, last)
    index.use(text, rows)
    return index.row(numbered: row.wholeCount).range
  }

  mutating func scroll(to target: Point, in text: Rope) -> [Event] {
    let content = contentSize(reaching: target.y, in: text)
    guard let old = scroller, case let offset = old.clamped(target, to: content), offset.differs(from: old.offset)
    else { return [] }
    scroller?.scroll(to: offset)
    turn = nil
    return viewportEvents
  }
}
