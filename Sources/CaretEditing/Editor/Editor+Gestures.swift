import CaretLayout
import CaretText

/// One step of a press. Offsets must lie between scalars.
package enum PointerEvent: Sendable {
  /// One click selects by character, two by word, and more by paragraph.
  case down(at: Int, clicks: Int, gesture: PointerGesture)
  case drag(to: Int)
  case up
  /// Brings back the selections from before the press.
  case cancel
}

/// One step of a floating cursor. Points are the finger's, in `Editor.floatingCursorUnit`s.
package enum FloatingCursorEvent: Sendable {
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

  package mutating func handle(_ event: PointerEvent) throws(EditingError) -> Update {
    let outcome =
      switch event {
      case .down(let offset, let clicks, let gesture):
        try state.press(at: offset, clicks: clicks, gesture: gesture, in: context)
      case .drag(let offset): state.drag(to: offset, in: context)
      case .up: state.release(in: context)
      case .cancel: state.cancelPress(in: context)
      }
    return finish(outcome, .pointer)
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
    } else if let offset = display.offsetInSight(nearest: point, in: text) {
      update = adopt(state.drag(to: offset, in: context))
    }
    update.display = scrolled
    return update
  }

  /// Puts `marked` in place of the marked text, or of the selections if there is none. `selection` counts bytes of
  /// `marked` and lies between its scalars; without one the caret goes to the end.
  package mutating func setMarkedText(_ marked: ArraySlice<UInt8>, selection: Selection? = nil)
    throws(EditingError) -> Update
  {
    finish(try state.setMarkedText(marked, selection: selection, in: context), .command)
  }

  /// Ends the composition with `final` in place of the marked text, or with that as it stands.
  package mutating func commitMarkedText(_ final: ArraySlice<UInt8>?) throws(EditingError) -> Update {
    finish(try state.commitMarkedText(final, in: context), .command)
  }

  /// Removes the marked text, and brings back the text and the selections that it replaced.
  package mutating func cancelMarkedText() throws(EditingError) -> Update {
    finish(try state.cancelMarkedText(in: context), .command)
  }
}
