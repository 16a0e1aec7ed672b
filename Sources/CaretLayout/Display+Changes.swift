import CaretText

/// Keeping the picture still while the text changes.
extension Display {
  /// Text whose row is to stay where it is on screen.
  struct Pin {
    /// The number that its row had when the offset was last right.
    var row: Int
    var side = Side.right
    var isCaret = false
    /// Where the text lies now, and whether it is still there.
    var offset: Int
    var survives = true

    /// The primary caret goes to `newCaret`.
    mutating func carry(through change: TextChange, newCaret: Int) {
      survives = survives && (isCaret ? change.land(caret: offset).isIntact : change.map.survives(offset))
      offset = isCaret ? newCaret : change.map.map(offset, sticking: .right)
    }
  }

  /// Follows a change of text, in which the primary caret went from `oldCaret` to `newCaret`.
  /// `isOwn` is true for this view's commands and for its own editor's typing.
  package mutating func carry(through change: TextChange, oldCaret: Int, newCaret: Int, isOwn: Bool) -> [Event] {
    if let offset = pinch?.offset { pinch?.offset = change.map.map(offset, sticking: .right) }
    postponed?.pin?.carry(through: change, newCaret: newCaret)
    postponed?.savedPin?.carry(through: change, newCaret: newCaret)
    guard !isOwn else {
      followRows(change)
      if isBehind && postponed == nil { postponed = Postponed() }
      measured?.caret = nil
      if scroller != nil && cell == nil { awaited = .reveal(.selection) }
      return []
    }
    // While scrolling waits for the rows to be counted, its pins say all that is known of the picture.
    let rect = postponed == nil ? caretRect(oldCaret, in: change.before) : nil
    let isOffScreen =
      rect.flatMap { rect in scroller.map { !$0.shows(rect, at: $0.offset) } } ?? (postponed?.pin?.isCaret == false)
    var events: [Event] = []
    if cell != nil && postponed == nil {
      events = holdPicture(through: change, from: oldCaret, to: newCaret)
    } else {
      followRows(change)
      measured?.caret = nil
      if let rect, !isOffScreen, awaited == nil { awaited = .hold(rect) }
    }
    if !isOffScreen && change.before.position(at: oldCaret, .utf32) != change.after.position(at: newCaret, .utf32) {
      events.append(.reveal(nextReveal(newCaret, cause: .rebase)))
    }
    return events
  }

  /// What keeps the picture at `offset` still: the caret if it is in sight there, or else the first thing written on
  /// the top row, since indentation does not travel with its line.
  mutating func pin(at offset: Point, caret: Int, in text: Rope) -> Pin? {
    guard let scroller, let cell, let rect = caretRect(caret, in: text) else { return nil }
    guard !scroller.shows(rect, at: offset) else {
      return Pin(row: (rect.y / cell.height).wholeCount, side: caretSide, isCaret: true, offset: caret)
    }
    let row = index.row(numbered: ((offset.y + scroller.visibleTop) / cell.height).wholeCount)
    let lead = text.bytes(in: row.range.prefix(RowLayout.sectionLength))
    return Pin(row: row.number, offset: row.range.lowerBound + (lead.firstIndex { !$0.isSpaceOrTab } ?? 0))
  }

  /// Moves the present offset, and the one that a dismissal would restore, as far as their pins have moved.
  mutating func hold(by pin: Pin?, saved savedPin: Pin?, in text: Rope) -> [Event] {
    guard let old = scroller else { return [] }
    if let savedPin, let saved = old.saved {
      let top = held(saved.y, by: savedPin, in: text)
      scroller?.saved?.y = top
    }
    guard let pin, case let top = held(old.offset.y, by: pin, in: text), top.differs(from: old.offset.y) else {
      return []
    }
    scroller?.offset.y = top
    return viewportEvents
  }

  private mutating func followRows(_ change: TextChange) {
    if cell != nil { index.use(change.before, rows) }
    rows.carry(through: change)
    if cell != nil { index.follow(change.edits, to: change.after, rows) }
  }

  private mutating func holdPicture(through change: TextChange, from oldCaret: Int, to newCaret: Int) -> [Event] {
    let pins = [scroller?.offset, scroller?.saved].map { offset -> Pin? in
      var pin = offset.flatMap { self.pin(at: $0, caret: oldCaret, in: change.before) }
      pin?.carry(through: change, newCaret: newCaret)
      return pin
    }
    followRows(change)
    return whenCounted(caret: newCaret, in: change.after) {
      $0.pin = pins[0]
      $0.savedPin = pins[1]
    }
  }

  /// The offset that takes the place of `top`. It is past the end of the content only as far as it must be to keep
  /// surviving text from sliding down.
  private mutating func held(_ top: Double, by pin: Pin, in text: Rope) -> Double {
    guard let cell, let scroller else { return top }
    let wanted = top + Double(index.row(at: pin.offset, side: pin.side).number - pin.row) * cell.height
    let inRange = scroller.clamped(Point(y: wanted), to: contentSize(reaching: wanted, in: text), from: top).y
    return pin.survives ? wanted.clamped(scroller.leastTop(from: top), max(inRange, top)) : inRange
  }

  /// For a viewport that was reported of an earlier text, to which `inverse` leads back: the offset that shows the
  /// same picture in the present one. If that text's rows are too many to count on the spot, the present offset stays.
  package func scrollTop(of viewport: Viewport, before inverse: EditList, caret: Int, in text: Rope) -> Double {
    let back = TextChange(inverse, in: text)
    var earlier = self
    earlier.cell = viewport.cell
    earlier.pinch = nil
    earlier.postponed = nil
    earlier.rows.own = nil
    earlier.followRows(back)
    guard !earlier.isBehind else { return scroller?.offset.y ?? viewport.scrollTop }
    earlier.countsInSlices = false
    earlier.scroller = Scroller(frame: viewport.frame, offset: Point(y: viewport.scrollTop))
    earlier.scroller?.ownInsets = viewport.insets
    if let obstruction { earlier.scroller?.obstruct(with: obstruction) }
    let oldCaret = back.after.graphemeBoundary(at: back.land(caret: caret).selection.active, rounding: .left)
    let change = TextChange(inverse.inverted(in: text), in: back.after)
    _ = earlier.carry(through: change, oldCaret: oldCaret, newCaret: caret, isOwn: false)
    return earlier.scroller?.offset.y ?? viewport.scrollTop
  }
}
