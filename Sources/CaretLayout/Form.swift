/// Several fields in one scroll container, of which at most one has the focus.
package struct Form<Name: Equatable & Sendable>: Sendable {
  package struct Field: Sendable {
    package var name: Name
    /// In the space of the container's content.
    package var frame: Rect
    /// Whether Enter and Tab leave the field.
    package var isSingleLine = false

    package init(name: Name, frame: Rect) {
      self.name = name
      self.frame = frame
    }
  }

  package private(set) var scroller: Scroller
  /// In the order of focus.
  package private(set) var fields: [Field] = []
  /// An index into `fields`; nil when nothing is being edited.
  package private(set) var focus: Int?
  private var content = Size(width: 0, height: 0)

  package init() { scroller = Scroller(frame: Rect(x: 0, y: 0, width: 0, height: 0), offset: Point()) }

  /// The focus stays with its field, which is brought into sight again if it or the container has a new frame.
  /// The content is at least as tall as its fields, with room below the last to clear a keyboard.
  package mutating func update(frame: Rect, scrollTop: Double, contentHeight: Double?, fields: [Field]) {
    let (oldFrame, focused) = (scroller.frame, focus.map { self.fields[$0] })
    scroller.frame = frame
    scroller.scroll(to: Point(y: scrollTop))
    self.fields = fields
    content = Size(width: frame.width, height: fields.reduce(contentHeight ?? 0) { max($0, $1.frame.maxY) })
    focus = fields.firstIndex { $0.name == focused?.name }
    if oldFrame != frame || focus.map({ fields[$0].frame }) != focused?.frame { revealFocus() }
  }

  /// Nil ends editing. `index` must be a field's.
  package mutating func setFocus(_ index: Int?) {
    focus = index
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
      scroller.dismiss(keeping: focus.map { fields[$0].frame }, in: content)
    }
  }

  private mutating func revealFocus() {
    guard let field = focus.map({ fields[$0].frame }) else { return }
    let clearance = scroller.isObstructed ? Scroller.clearance : 0
    let reach = Size(width: content.width, height: max(content.height, field.maxY + clearance))
    scroller.offset = scroller.offset(showing: Scroller.Target(rect: field, clearance: clearance), in: reach)
  }
}
