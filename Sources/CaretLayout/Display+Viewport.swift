import CaretText

/// What a client reports: its viewport, its keyboard, and its own layout.
extension Display {
  package mutating func setViewport(_ viewport: Viewport, caret: Int, in text: Rope) -> [Event] {
    let isNewShape =
      scroller?.frame != viewport.frame || cell != viewport.cell || scroller?.ownInsets != viewport.insets
    let wasInSight = isNewShape && (turn?.caretWasInSight == true || isInSight(caret, in: text))
    let (old, topBeforeRewrap) = (scroller, isNewShape ? turn?.topBeforeRewrap : nil)
    var offset = Point(x: viewport.scrollLeft ?? 0, y: viewport.scrollTop)
    // The client sent this before it heard where the rewrap has put its text.
    if let old, let cell, let newCell = viewport.cell, topBeforeRewrap?.differs(from: offset.y) == false,
      old.offset.y.differs(from: offset.y)
    {
      offset.y = min(old.offset.y * newCell.height / cell.height, Viewport.farthestOffset)
    }
    // The user's scroll overrides a hold or a reveal that was waiting for the client's layout.
    if old?.offset.differs(from: offset) == true {
      awaited = nil
      turn = nil
    }
    if isNewShape { turn = Turn(caretWasInSight: wasInSight) }
    adopt(viewport, at: offset)
    // Rows of another width will put the caret somewhere else.
    if cell == nil && wasInSight && old?.frame.width != viewport.frame.width { awaited = awaited ?? .reveal(.layout) }
    guard isNewShape else { return [] }
    let correction = offset.y == viewport.scrollTop ? [] : viewportEvents
    return correction
      + whenCounted(caret: caret, in: text) {
        $0.oldInset = old?.inset ?? 0
        $0.keepsCaretInSight = wasInSight && topBeforeRewrap != nil && viewport.cell != nil
      }
  }

  /// Takes the rows of a client that lays out its own text; nil ends that.
  package mutating func setOwnRows(_ own: OwnRows?) { if cell == nil { rows.own = own } }

  private mutating func adopt(_ viewport: Viewport, at offset: Point) {
    var next = scroller ?? Scroller(frame: viewport.frame, offset: offset)
    next.frame = viewport.frame
    next.ownInsets = viewport.insets
    next.scrollsSideways = viewport.scrollLeft != nil || viewport.cell == nil
    next.scroll(to: offset)
    if let obstruction { next.obstruct(with: obstruction) }
    scroller = next
    setCell(viewport.cell)
    if cell == nil {
      index = RowIndex()
    } else {
      measured = nil
      awaited = nil
      rows.own = nil
    }
  }

  /// The frame's last column is left free, for a caret at the start of a right-to-left row.
  mutating func setCell(_ size: Size?) {
    cell = size
    rows.lastColumn = size.flatMap { size in scroller.map { ($0.frame.width / size.width - 1).wholeCount } }
  }

  /// Nil or an empty frame is a dismissal.
  package mutating func setObstruction(_ frame: Rect?, caret: Int, in text: Rope) -> [Event] {
    let (oldInset, wasObstructed) = (scroller?.inset ?? 0, obstruction != nil)
    obstruction = frame?.isEmpty == false ? frame : nil
    if let obstruction {
      scroller?.obstruct(with: obstruction)
      return applyObstruction(insetWas: oldInset, caret: caret, in: text)
    }
    guard wasObstructed else { return [] }
    let (rect, content) = (caretRect(caret, in: text), contentSize(reaching: 0, in: text))
    scroller?.dismiss(keeping: rect, in: content)
    if case .reveal(.obstruction) = awaited { awaited = nil }
    return viewportEvents
  }

  /// Takes the measurements of a client that lays out its own text, and finishes what was waiting for them.
  /// `wantsReveal` forces or forbids a reveal.
  package mutating func setLayout(_ layout: ClientLayout, wantsReveal: Bool? = nil, caret: Int, in text: Rope)
    -> [Event]
  {
    let awaited = awaited
    measured = (layout, caret)
    self.awaited = nil
    guard let old = scroller else { return [] }
    var events: [Event] = []
    var cause = wantsReveal == true ? Reveal.Cause.selection : nil
    switch awaited {
    case .reveal(let awaitedCause): cause = wantsReveal == false ? nil : awaitedCause
    case .hold(let earlier):
      let shift = layout.caret.y - earlier.y
      let held = old.clamped(Point(x: old.offset.x, y: old.offset.y + shift), to: layout.content).y
      scroller?.saved?.y += shift
      if shift != 0 && held.differs(from: old.offset.y) {
        scroller?.offset.y = held
        events = viewportEvents
      }
    case nil: break
    }
    guard let cause, let scroller, case let target = target(layout.caret, cause: cause) else { return events }
    let isNeeded =
      cause == .obstruction
      ? scroller.mustReveal(target, in: layout.content)
      : scroller.offset(showing: target, in: layout.content).differs(from: scroller.offset)
    return isNeeded ? events + reveal(caret, in: text, cause: cause) : events
  }

  mutating func applyObstruction(insetWas oldInset: Double, caret: Int, in text: Rope) -> [Event] {
    guard let current = scroller, current.obstruction != nil else { return [] }
    let rect = caretRect(caret, in: text)
    let content = contentSize(reaching: rect?.maxY ?? 0, in: text)
    if rect == nil && awaited == nil { awaited = .reveal(.obstruction) }
    // A caret that has not been measured may lie under any inset that grows.
    let mustReveal =
      rect.map { current.mustReveal(target($0, cause: .obstruction), in: content) } ?? (current.inset > oldInset)
    // The inset may have been all that the offset rested on.
    if current.inset < oldInset && !mustReveal { scroller?.offset = current.clamped(current.offset, to: content) }
    let events = current.inset.differs(from: oldInset) ? viewportEvents : []
    return mustReveal ? events + reveal(caret, in: text, cause: .obstruction) : events
  }
}
