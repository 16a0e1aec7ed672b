import CaretText

/// Several fields in one scroll container, of which at most one has the focus.
package struct Form<Name: Equatable & Sendable>: Sendable {
  package struct Field: Sendable {
    package var name: Name
    /// In the space of the container's content.
    package var frame: Rect
    /// Whether Enter and Tab leave the field.
    package var isSingleLine = false
    /// The row of its caret, in the same space, if that is known.
    package var caret: Rect?

    package init(name: Name, frame: Rect) {
      self.name = name
      self.frame = frame
    }
  }

  /// A rectangle of the content to keep in sight, in place of the field that has the focus.
  package enum Spot: Sendable {
    /// It is treated as a field is.
    case area(Rect)
    /// It is padded, and revealed as a view's caret is.
    case caret(Rect, linesAbove: Int, linesBelow: Int)
  }

  package private(set) var scroller: Scroller
  /// In the order of focus.
  package private(set) var fields: [Field] = []
  /// An index into `fields`; nil when nothing is being edited.
  package private(set) var focus: Int?
  private var content = Size(width: 0, height: 0)
  /// Until the focus is set again, or its field moves.
  private var spot: Spot?

  package init() { scroller = Scroller(frame: Rect(x: 0, y: 0, width: 0, height: 0), offset: Point()) }

  /// The focus stays with its field, which is brought into sight again if it or the container has a new frame.
  /// The content is at least as tall as its fields, with room below the last to clear a keyboard.
  package mutating func update(
    frame: Rect, scrollTop: Double, contentHeight: Double?, insets: Insets = Insets(), fields: [Field]
  ) {
    let isNewShape = scroller.frame != frame || scroller.ownInsets != insets
    let focused = focus.map { self.fields[$0] }
    scroller.frame = frame
    scroller.ownInsets = insets
    scroller.scroll(to: Point(y: scrollTop))
    self.fields = fields
    content = Size(width: frame.width, height: fields.reduce(contentHeight ?? 0) { max($0, $1.frame.maxY) })
    focus = fields.firstIndex { $0.name == focused?.name }
    let hasMoved = focus.map { fields[$0].frame } != focused?.frame
    if hasMoved { spot = nil }
    if isNewShape || hasMoved { revealFocus() }
  }

  /// Reveals `spot`, now and whenever the room changes.
  package mutating func keepInSight(_ spot: Spot) {
    self.spot = spot
    revealFocus()
  }

  /// Takes note of where each field's caret now is, and scrolls nothing.
  package mutating func findCarets(_ caret: (Field) -> Rect?) {
    for index in fields.indices { fields[index].caret = caret(fields[index]) }
  }

  /// Nil ends editing. `index` must be a field's.
  package mutating func setFocus(_ index: Int?) {
    focus = index
    spot = nil
    revealFocus()
  }

  /// From no focus it starts at the first field, and from the last it ends editing.
  package mutating func focusNext() {
    let next = focus.map { $0 + 1 } ?? 0
    setFocus(next < fields.count ? next : nil)
  }

  /// From no focus it starts at the last field, and on the first it stays.
  package mutating func focusPrevious() { setFocus(fields.isEmpty ? nil : max(0, (focus ?? fields.count) - 1)) }

  /// Leaves the field at `index`, whether or not it had the focus.
  package mutating func moveFocus(from index: Int, backward: Bool) {
    focus = index
    if backward { focusPrevious() } else { focusNext() }
  }

  /// Nil or an empty frame is a dismissal.
  package mutating func setObstruction(_ frame: Rect?) {
    if let frame, !frame.isEmpty {
      scroller.obstruct(with: frame)
      revealFocus()
    } else if scroller.obstruction != nil {
      let kept = wanted(within: scroller.frame.height, clearance: 0)
      scroller.dismiss(keeping: kept?.target.rect, in: kept?.content ?? content)
    }
  }

  /// What to keep in sight of a field: all of it, or if it is too tall, the row of its caret.
  private func part(of field: Field, fitting room: Double) -> Rect {
    guard field.frame.height > room, var row = field.caret else { return field.frame }
    row.y = row.y.clamped(field.frame.y, field.frame.maxY - row.height)
    return row
  }

  /// What to keep in sight, and how far the content reaches for it.
  private func wanted(within room: Double, clearance: Double) -> (target: Scroller.Target, content: Size)? {
    let reaching = { (y: Double) in Size(width: content.width, height: max(content.height, y)) }
    switch spot ?? focus.map({ .area(part(of: fields[$0], fitting: room)) }) {
    case nil: return nil
    case .area(let rect): return (Scroller.Target(rect: rect, clearance: clearance), reaching(rect.maxY + clearance))
    case .caret(let rect, let linesAbove, let linesBelow):
      let (above, below) = (Double(linesAbove) * rect.height, Double(linesBelow) * rect.height)
      return (Scroller.Target(rect: rect, above: above, below: below, clearance: clearance), reaching(rect.maxY))
    }
  }

  private mutating func revealFocus() {
    let clearance = scroller.isObstructed ? Scroller.clearance : 0
    guard let (target, content) = wanted(within: scroller.visibleHeight - clearance, clearance: clearance) else {
      return
    }
    scroller.offset = scroller.offset(showing: target, in: content)
  }
}

extension Display {
  /// Where the caret lies in a form's content, for a view that is shown in `field` of a form with this `frame`. Its
  /// viewport is the field's own, or the form's if it grows with its text. Nil if the caret has not been laid out.
  package mutating func caretRect(_ caret: Int, in text: Rope, field: Rect, ofForm frame: Rect) -> Rect? {
    guard !hasRowsToCount, let scroller, let rect = caretRect(caret, in: text) else { return nil }
    let isFormsViewport = cell == nil && scroller.frame == frame
    return isFormsViewport ? rect : rect.moved(x: field.x - scroller.offset.x, y: field.y - scroller.offset.y)
  }
}
