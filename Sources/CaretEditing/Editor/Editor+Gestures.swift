import CaretLayout
import CaretText

/// One step of a press. Offsets must lie between scalars.
package enum PointerEvent: Sendable {
  /// One click selects by character, two by word, and more by paragraph.
  case down(at: Int, clicks: Int, gesture: PointerGesture)
  case drag(to: Int)
  /// The same at a point in the space of the viewport's frame. Nothing happens unless the daemon lays out the rows.
  case downAtPoint(Point, clicks: Int, gesture: PointerGesture)
  case dragToPoint(Point)
  case up
  /// Brings back the selections from before the press.
  case cancel
}

/// One step of a floating cursor. Points are the finger's, in `Editor.floatingCursorUnit`s.
package enum FloatingCursorEvent: Sendable {
  /// No coordinate may be further from zero.
  package static let reach = 1e9

  case begin(at: Point)
  case update(to: Point)
  case end
  /// Brings back the selections from before it began.
  case cancel
}

/// The pointer, the floating cursor and input methods.
extension Editor {
  /// Nil unless a long press or a handle is held.
  package var loupe: Loupe? { state.loupe(in: context) }
  /// While there is one, the real caret is drawn dimmed.
  package var floatingCursor: FloatingCursor? { state.floatingCursor }
  /// The size of a column and a row in the points of a `FloatingCursorEvent`.
  package var floatingCursorUnit: Size { display.cell ?? Size(width: 1, height: 1) }
  /// Where the marked text lies, in the order of the text; empty when there is none.
  package var markedRanges: [Range<Int>] { state.markedRanges }
  /// At how many places there is any. Unlike `markedRanges`, it sorts nothing.
  package var markedCount: Int { state.sequel.composition.count { $0.length > 0 } }

  /// `side` chooses the row for an offset at a wrap.
  package mutating func handle(_ event: PointerEvent, side: Side = .right) throws(EditingError) -> Update {
    let outcome: Outcome?
    switch event {
    case .down(let offset, let clicks, let gesture):
      outcome = try state.press(at: hit(at: offset, side: side), clicks: clicks, gesture: gesture, in: context)
    case .drag(let offset): outcome = state.drag(to: hit(at: offset, side: side), in: context)
    case .downAtPoint(let point, let clicks, let gesture):
      outcome = try press(at: point, clicks: clicks, gesture: gesture)
    case .dragToPoint(let point):
      outcome = display.hit(gripped(at: point), in: text).map { state.drag(to: $0, in: context) }
    case .up: outcome = state.release(in: context)
    case .cancel: outcome = state.cancelPress(in: context)
    }
    return outcome.map { finish($0, .pointer) } ?? Update()
  }

  private func hit(at offset: Int, side: Side) -> Hit {
    let isAtWrap =
      side == .left && display.rows.row(at: offset, in: text, side: .left).upperBound == offset
      && text.byte(at: offset)?.isLineBreak == false
    return isAtWrap ? Hit(offset, side: .left, grapheme: text.graphemeBoundary(before: offset)) : Hit(offset)
  }

  /// A finger on a handle is beside its row, on the knob, so the handle keeps that distance from it.
  private mutating func press(at point: Point, clicks: Int, gesture: PointerGesture) throws(EditingError) -> Outcome? {
    guard var hit = display.hit(point, in: text), let rowHeight = display.rowHeight else { return nil }
    var grip = Point()
    let primary = selections.primary
    let end = gesture == .startHandle ? Hit(primary.start) : self.hit(at: primary.end, side: .left)
    if gesture == .startHandle || gesture == .endHandle,
      let middle = display.point(at: end.offset, side: end.side, in: text),
      max(abs(middle.x - point.x), abs(middle.y - point.y)) <= Drag.longestGrip * rowHeight
    {
      hit = end
      grip = Point(x: middle.x - point.x, y: middle.y - point.y)
    }
    let outcome = try state.press(at: hit, clicks: clicks, gesture: gesture, in: context)
    state.sequel.drag?.grip = grip
    return outcome
  }

  /// Where the thing that a finger at `point` holds is.
  private func gripped(at point: Point) -> Point {
    let grip = state.sequel.drag?.grip ?? Point()
    return Point(x: point.x + grip.x, y: point.y + grip.y)
  }

  package mutating func handle(_ event: FloatingCursorEvent) -> Update {
    let outcome =
      switch event {
      case .begin(let point): state.beginFloatingCursor(at: point, in: context)
      case .update(let point): state.moveFloatingCursor(to: point, cell: floatingCursorUnit, in: context)
      case .end: state.endFloatingCursor(in: context)
      case .cancel: state.cancelFloatingCursor(in: context)
      }
    return finish(outcome, .pointer)
  }

  /// One tick of a held gesture, which goes along with the scroll. The update is empty if nothing scrolled.
  package mutating func autoscroll(toward point: Point, for seconds: Double) -> Update {
    guard state.isDragging || floatingCursor != nil, let from = display.scroller?.offset else { return Update() }
    let scrolled = display.autoscroll(toward: point, for: seconds, in: text)
    guard !scrolled.isEmpty, let to = display.scroller?.offset else { return Update() }
    var update = Update()
    if floatingCursor != nil, let cell = display.cell {
      let (columns, rows) = ((to.x - from.x) / cell.width, (to.y - from.y) / cell.height)
      update = adopt(state.moveFloatingCursor(columns: columns, rows: rows, in: context))
    } else if let hit = display.hitInSight(nearest: gripped(at: point), in: text) {
      update = adopt(state.drag(to: hit, in: context))
    }
    update.display = scrolled
    return update
  }

  /// Puts `marked` in place of the marked text, or of the selections if there is none. `selection` counts bytes of
  /// `marked` and lies between its scalars; without one the caret goes to the end. With a `range`, that is replaced
  /// instead.
  package mutating func setMarkedText(
    _ marked: ArraySlice<UInt8>, selection: Selection? = nil, replacing range: Range<Int>? = nil
  ) throws(EditingError) -> Update {
    finish(try state.setMarkedText(marked, selection: selection, replacing: range, in: context), .command)
  }

  /// Ends the composition with `final` in place of `range` or the marked text, or with that as it stands.
  package mutating func commitMarkedText(_ final: ArraySlice<UInt8>?, replacing range: Range<Int>? = nil)
    throws(EditingError) -> Update
  {
    finish(try state.commitMarkedText(final, replacing: range, in: context), .command)
  }

  /// Removes the marked text, and brings back the text and the selections that it replaced.
  package mutating func cancelMarkedText() throws(EditingError) -> Update {
    finish(try state.cancelMarkedText(in: context), .command)
  }
}
