import CaretEditing
import CaretLayout
import CaretText

extension View {
  /// Nil without a viewport, or if a client that lays out its own text has yet to measure its caret.
  package var geometry: SelectionGeometry? {
    display.caretSide = editing.caretSide
    return display.geometry(of: selections, in: document.text)
  }

  /// Runs `change` with the primary caret and the text, and reports its events.
  package func updateDisplay(_ change: (inout Display, _ caret: Int, _ text: Rope) -> [Display.Event]) {
    display.caretSide = editing.caretSide
    report(change(&display, selections.primary.active, document.text))
  }

  /// An offset into an earlier text is carried to the present one. The client is then told it, to overrule the
  /// offsets that are still on their way to it.
  package func setViewport(_ viewport: Viewport, seenFrom viewpoint: Viewpoint) {
    guard !viewpoint.isCurrent, viewport.cell != nil, let missing = member.sync.missing?.change else {
      return updateDisplay { $0.setViewport(viewport, caret: $1, in: $2) }
    }
    updateDisplay { display, caret, text in
      var viewport = viewport
      viewport.scrollTop = display.scrollTop(
        of: viewport, before: missing.edits.inverted(in: missing.before), caret: caret, in: text)
      let events = display.setViewport(viewport, caret: caret, in: text)
      return events.isEmpty ? display.viewportEvents : events
    }
  }

  /// One tick of a held gesture, which goes along with the scroll. False if nothing scrolled.
  package func autoscroll(toward point: Point, for seconds: Double) -> Bool {
    guard editing.isDragging || editing.floatingCursor != nil, let from = display.scroller?.offset else { return false }
    let events = display.autoscroll(toward: point, for: seconds, in: document.text)
    guard !events.isEmpty, let to = display.scroller?.offset else { return false }
    if let cell = display.cell {
      let context = editingContext
      if editing.floatingCursor != nil {
        let (columns, rows) = ((to.x - from.x) / cell.width, (to.y - from.y) / cell.height)
        move(to: editing.moveFloatingCursor(columns: columns, rows: rows, in: context).selections)
      } else if let offset = display.offsetInSight(nearest: point, in: document.text) {
        move(to: editing.drag(to: offset, in: context).selections)
      }
    }
    report(events)
    return true
  }

  /// Puts `text` in place of each of the ascending `ranges`, as one step of undo. A caret follows each, unless
  /// another `selection` is given.
  package func replace(_ ranges: [Range<Int>], with text: ArraySlice<UInt8>, selecting selection: Range<Int>? = nil)
    throws
  {
    let text = document.lineEnding?.applied(to: text) ?? text
    guard ranges.reduce(document.text.count, { $0 + text.count - $1.count }) <= documentSizeLimit else {
      throw WorkspaceError.documentTooLarge
    }
    var (edits, carets) = (EditList(), [Selection]())
    for range in ranges {
      edits.append(range, text: text)
      carets.append(Selection(caret: range.upperBound + edits.growth))
    }
    let change = TextChange(edits, in: document.text)
    let primary = carets.count == selections.all.count ? selections.primaryIndex : 0
    let after =
      selection.map { SelectionSet([Selection($0)], in: change.after) }
      ?? SelectionSet(carets, primary: primary, in: change.after)
    try act(.command) { try $0.perform(change, selections: after, in: $1) }
  }
}
