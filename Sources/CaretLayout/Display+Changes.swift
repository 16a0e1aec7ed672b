import CaretText

/// Keeping the picture still while the text changes.
extension Display {
  /// Text whose row is to stay where it is on screen.
  private struct Pin {
    var row: Int
    var side = Side.right
    /// Where the text lies after the change, and whether it is still there.
    var offset: Int
    var survives: Bool
  }

  /// Follows a change of text, in which the primary caret went from `oldCaret` to `newCaret`.
  /// `isOwn` is true for this view's commands and for its own editor's typing.
  package mutating func carry(through change: TextChange, oldCaret: Int, newCaret: Int, isOwn: Bool) -> [Event] {
    if let offset = pinch?.offset { pinch?.offset = change.map.map(offset, sticking: .right) }
    guard !isOwn else {
      followRows(change)
      measured?.caret = nil
      if scroller != nil && cell == nil { awaited = .reveal(.selection) }
      return []
    }
    let rect = caretRect(oldCaret, in: change.before)
    let isOffScreen = rect.flatMap { rect in scroller.map { !$0.shows(rect, at: $0.offset) } } ?? false
    var events: [Event] = []
    if cell != nil {
      events = holdPicture(through: change, caret: rect, from: oldCaret, to: newCaret)
    } else {
      measured?.caret = nil
      if let rect, !isOffScreen, awaited == nil { awaited = .hold(rect) }
    }
    if !isOffScreen && change.before.position(at: oldCaret, .utf32) != change.after.position(at: newCaret, .utf32) {
      events.append(.reveal(nextReveal(newCaret, cause: .rebase)))
    }
    return events
  }

  private mutating func followRows(_ change: TextChange) {
    guard cell != nil else { return }
    index.use(change.before, rows)
    index.follow(change.edits, to: change.after)
  }

  /// The offset that a dismissal would restore is carried like the present one.
  private mutating func holdPicture(through change: TextChange, caret: Rect?, from oldCaret: Int, to newCaret: Int)
    -> [Event]
  {
    guard let old = scroller, let cell, let caret else { return [] }
    let pins = [old.offset, old.saved].map { offset -> Pin? in
      guard let offset else { return nil }
      guard old.shows(caret, at: offset) else { return topPin(at: offset.y / cell.height, through: change) }
      let survives = change.land(caret: oldCaret).isIntact
      return Pin(row: (caret.y / cell.height).wholeCount, side: caretSide, offset: newCaret, survives: survives)
    }
    followRows(change)
    if let pin = pins[1], let saved = old.saved {
      let top = held(saved.y, by: pin, in: change.after)
      scroller?.saved?.y = top
    }
    guard let pin = pins[0], case let top = held(old.offset.y, by: pin, in: change.after),
      top.differs(from: old.offset.y)
    else { return [] }
    scroller?.offset.y = top
    return viewportEvents
  }

  /// The first thing written on a row, since indentation does not travel with its line.
  private mutating func topPin(at row: Double, through change: TextChange) -> Pin {
    let row = index.row(numbered: row.wholeCount)
    let lead = change.before.bytes(in: row.range.prefix(RowLayout.sectionLength))
    let start = row.range.lowerBound + (lead.firstIndex { !$0.isSpaceOrTab } ?? 0)
    return Pin(row: row.number, offset: change.map.map(start, sticking: .right), survives: change.map.survives(start))
  }

  /// The offset that takes the place of `top`. It is past the end of the content only as far as it must be to keep
  /// surviving text from sliding down.
  private mutating func held(_ top: Double, by pin: Pin, in text: Rope) -> Double {
    guard let cell else { return top }
    let wanted = top + Double(index.row(at: pin.offset, side: pin.side).number - pin.row) * cell.height
    let content = contentSize(reaching: wanted, in: text)
    let inRange = scroller?.clamped(Point(y: wanted), to: content).y ?? wanted
    return pin.survives ? wanted.clamped(min(0, top), max(inRange, top)) : inRange
  }

  /// For a viewport that was reported of an earlier text, to which `inverse` leads back: the offset that shows the
  /// same picture in the present one.
  package func scrollTop(of viewport: Viewport, before inverse: EditList, caret: Int, in text: Rope) -> Double {
    let back = TextChange(inverse, in: text)
    var earlier = self
    earlier.cell = viewport.cell
    earlier.pinch = nil
    earlier.followRows(back)
    earlier.scroller = Scroller(frame: viewport.frame, offset: Point(y: viewport.scrollTop))
    if let obstruction { earlier.scroller?.obstruct(with: obstruction) }
    let oldCaret = back.after.graphemeBoundary(at: back.land(caret: caret).selection.active, rounding: .left)
    let change = TextChange(inverse.inverted(in: text), in: back.after)
    _ = earlier.carry(through: change, oldCaret: oldCaret, newCaret: caret, isOwn: false)
    return earlier.scroller?.offset.y ?? viewport.scrollTop
  }
}
