import CaretLayout
import CaretText

/// One step of a pinch. `scale` is measured from its start, and `center` is in the space of the viewport's frame.
package struct ZoomEvent: Sendable {
  package enum Phase: String, CaseIterable, Sendable {
    case begin, change, end, cancel
  }

  var phase: Phase
  var scale: Double?
  var center: Point?

  package init(_ phase: Phase, scale: Double? = nil, center: Point? = nil) {
    self.phase = phase
    self.scale = scale
    self.center = center
  }
}

/// How the text is laid out, and which part of it is in sight.
extension Editor {
  private var caret: Int { selections.primary.active }

  /// Whether a caret at a wrap is drawn on the upper row.
  package var isUpstream: Bool { display.caretSide == .left && display.rows.wraps }

  /// Takes the tab width and the wrap column of `rows`, and any new profile, and scrolls to keep the reader's place.
  @discardableResult
  package mutating func configure(
    profile: Profile? = nil, rows: RowLayout, padding: Reveal.Padding, wrapsAnew: Bool = false
  ) -> Update {
    if (rows.tabWidth, rows.wrapColumn) != (display.rows.tabWidth, display.rows.wrapColumn) { state.layoutDidChange() }
    if let profile { state.profile = profile }
    var rows = rows
    rows.breaksOnlyAtBlanks = state.profile == .emacs
    display.rows.linesShareDirection = state.profile == .emacs
    display.padding = padding
    return Update(display: display.rewrap(as: rows, anew: wrapsAnew, caret: caret, in: text))
  }

  /// Takes the rows of a client that lays out its own text; nil ends that.
  package mutating func setOwnRows(_ rows: OwnRows?) { display.setOwnRows(rows) }

  /// From now on the caller promises to call `countRows` for as long as `display.hasRowsToCount`.
  package mutating func countRowsInSlices() { display.countsInSlices = true }

  /// Counts some more rows, and after the last does the scrolling that waited for them.
  package mutating func countRows() -> Update { Update(display: display.countRows(caret: caret, in: text)) }

  /// Asks for the primary selection's active end to be brought into sight.
  package mutating func reveal(_ cause: Reveal.Cause) -> Update {
    Update(display: display.reveal(caret, in: text, cause: cause))
  }

  /// Asks for a stretch of text to be brought into sight.
  package mutating func show(_ range: Range<Int>) -> Update { Update(display: display.show(range, in: text)) }

  package mutating func setViewport(_ viewport: Viewport) -> Update {
    Update(display: display.setViewport(viewport, caret: caret, in: text))
  }

  /// Takes a viewport that was reported before `change`, which led to the present text. Its offset is carried along
  /// and always given back, to overrule the offsets that are still on their way to whoever reported it.
  package mutating func setViewport(_ viewport: Viewport, reportedBefore change: TextChange) -> Update {
    guard viewport.cell != nil else { return setViewport(viewport) }
    var carried = viewport
    carried.scrollTop = display.scrollTop(
      of: viewport, before: change.edits.inverted(in: change.before), caret: caret, in: text)
    let update = setViewport(carried)
    return update.display.isEmpty ? Update(display: display.viewportEvents) : update
  }

  /// Nil or an empty frame is a dismissal.
  package mutating func setObstruction(_ frame: Rect?) -> Update {
    Update(display: display.setObstruction(frame, caret: caret, in: text))
  }

  /// Takes the measurements of a client that lays out its own text. `wantsReveal` forces or forbids a reveal.
  package mutating func setLayout(_ layout: ClientLayout, wantsReveal: Bool?) -> Update {
    Update(display: display.setLayout(layout, wantsReveal: wantsReveal, caret: caret, in: text))
  }

  package mutating func handle(_ zoom: ZoomEvent) -> Update {
    if zoom.phase == .begin { display.beginZoom(at: zoom.center, in: text) }
    display.changeZoom(scale: zoom.scale, center: zoom.center)
    if zoom.phase == .cancel { display.cancelZoom() }
    return Update(display: zoom.phase == .end ? display.endZoom(caret: caret, in: text) : [])
  }

  /// For a client that missed them: the present offset, and a new reveal that scrolls nothing by itself.
  package mutating func repeatScrolling(offset: Bool, reveal: Bool) -> Update {
    var events = offset ? display.viewportEvents : []
    if reveal { events.append(.reveal(display.nextReveal(caret, cause: .rebase))) }
    return Update(display: events)
  }

  /// Nil without a viewport, or if a client that lays out its own text has yet to measure its caret.
  package mutating func geometry() -> SelectionGeometry? { display.geometry(of: selections, in: text) }

  /// What the frame shows at `scrollTop`, by default the present one. Nil unless the daemon lays out the rows.
  package mutating func scene(scrollTop: Double?) -> (scene: Scene, geometry: SelectionGeometry)? {
    guard let scene = display.scene(of: text, scrollTop: scrollTop) else { return nil }
    return (scene, display.geometry(of: selections, in: scene))
  }

  /// At most how many bytes `scene` or `geometry` reads.
  package mutating func bytesInScene(scrollTop: Double?) -> Int { display.bytesInScene(of: text, scrollTop: scrollTop) }

  /// The height of all rows; nil unless the daemon lays them out.
  package mutating func contentHeight() -> Double? { display.contentHeight(of: text) }

  /// Where the caret lies in the content of a form with this `frame`, which shows the editor in `field`.
  package mutating func caretRect(inField field: Rect, ofForm frame: Rect) -> Rect? {
    display.caretRect(caret, in: text, field: field, ofForm: frame)
  }
}
