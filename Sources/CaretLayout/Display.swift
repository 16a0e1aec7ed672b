import CaretText

/// What the daemon knows of how one view is shown.
package struct Display: Sendable {
  /// Something that the view's client must be told.
  package enum Event: Equatable, Sendable {
    case viewport(ScrollPosition)
    case reveal(Reveal)
  }

  /// What waits for a client that lays out its own text to report where its caret now is.
  enum Awaited {
    case reveal(Reveal.Cause)
    /// Keeping the caret where this rectangle was on screen.
    case hold(Rect)
  }

  package var rows = RowLayout()
  package var padding = Reveal.Padding()
  /// The row that the primary caret is drawn on where a row wraps.
  package var caretSide = Side.right
  /// Nil until the client reports a viewport.
  package internal(set) var scroller: Scroller?
  /// A column's width and a row's height; nil also for a client that lays out its own text.
  package internal(set) var cell: Size?
  /// Kept here too, for a keyboard that comes before the viewport.
  var obstruction: Rect?
  var index = RowIndex()
  /// The client's last report, and the caret that it measured: nil once the text has changed.
  var measured: (layout: ClientLayout, caret: Int?)?
  var awaited: Awaited?
  var pinch: Pinch?
  var turn: Turn?
  /// Whether its owner calls `countRows`, so that nothing else need count many rows at once.
  package var countsInSlices = false
  var postponed: Postponed?
  private var lastReveal: Int?

  package init() {}

  package mutating func reveal(_ caret: Int, in text: Rope, cause: Reveal.Cause) -> [Event] {
    if cause != .obstruction && cause != .layout { turn = nil }
    guard !hasRowsToCount else { return whenCounted(caret: caret, in: text) { $0.reveal = cause } }
    var reveal = nextReveal(caret, cause: cause)
    guard let from = scroller?.offset else { return [.reveal(reveal)] }
    guard let rect = caretRect(caret, in: text) else {
      awaited = .reveal(cause)
      return [.reveal(reveal)]
    }
    let content = contentSize(reaching: rect.maxY, in: text)
    let to = scroller?.offset(showing: target(rect, cause: cause), in: content) ?? from
    if to.y.differs(from: from.y) { reveal.scrollTop = to.y }
    if to.x.differs(from: from.x) { reveal.scrollLeft = to.x }
    scroller?.offset = Point(x: reveal.scrollLeft ?? from.x, y: reveal.scrollTop ?? from.y)
    return [.reveal(reveal)]
  }

  /// A reveal without offsets.
  package mutating func nextReveal(_ caret: Int, cause: Reveal.Cause) -> Reveal {
    let id = (lastReveal ?? 0) + 1
    defer { lastReveal = id }
    return Reveal(id: id, supersedes: lastReveal, caret: caret, cause: cause, padding: padding(for: cause))
  }

  func target(_ caret: Rect, cause: Reveal.Cause) -> Scroller.Target {
    let padding = padding(for: cause)
    return Scroller.Target(
      rect: caret, above: Double(padding.linesAbove) * caret.height, below: Double(padding.linesBelow) * caret.height,
      beside: cause == .pointer ? 0 : cell?.width ?? caret.height / 2, clearance: padding.points)
  }

  private func padding(for cause: Reveal.Cause) -> Reveal.Padding {
    if cause == .pointer { return Reveal.Padding(linesAbove: 0, linesBelow: 0) }
    var padding = padding
    if scroller?.isObstructed ?? (obstruction != nil) { padding.points = Scroller.clearance }
    return padding
  }

  /// In the content's space. Nil without a viewport, or if the client has yet to measure this caret.
  mutating func caretRect(_ caret: Int, in text: Rope) -> Rect? {
    guard let cell else { return measured?.caret == caret ? measured?.layout.caret : nil }
    index.use(text, rows)
    let row = index.row(at: caret, side: caretSide)
    // A column costs a walk along the row, and matters only sideways or under a floating keyboard.
    let needsColumn = scroller.map { $0.scrollsSideways || ($0.obstruction != nil && $0.inset == 0) } ?? false
    let column = needsColumn ? RowPlacer(text, rows).column(at: caret, onRow: row.range) : 0
    return Rect(x: Double(column) * cell.width, y: Double(row.number) * cell.height, width: 0, height: cell.height)
  }

  /// The size of the content, cut off where it no longer limits any offset up to `y` or the present one, so that rows
  /// far below need no counting. A length that the daemon cannot know is infinite.
  mutating func contentSize(reaching y: Double, in text: Rope) -> Size {
    guard let cell, let scroller else { return measured?.layout.content ?? Size(width: .infinity, height: .infinity) }
    index.use(text, rows)
    let reach = max(y, scroller.offset.y, scroller.saved?.y ?? 0) + scroller.frame.height
    let count = index.rowCount(atMost: (reach / cell.height).wholeCount + 2)
    return Size(
      width: rows.wrapColumn.map { Double($0 + 1) * cell.width } ?? .infinity, height: Double(count) * cell.height)
  }

  /// The present offset and insets, if there is a viewport.
  package var viewportEvents: [Event] { scroller.map { [.viewport($0.position)] } ?? [] }
}
