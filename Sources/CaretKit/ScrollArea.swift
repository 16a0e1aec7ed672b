import CaretLayout

/// The arithmetic that keeps a caret or a field clear of an on-screen keyboard, for any scroll view.
///
/// Tell it what changed, then give `scrollTop` and `bottomInset` to the scroll view. A negative size, or a number that
/// is not within ±10¹³, is refused and changes nothing.
public struct ScrollArea: Sendable {
  /// Its fields are named by their indices.
  private var form = Form<Int>()
  private var contentHeight = 0.0

  /// Starts with no keyboard. The arguments are those of `update`.
  public init(frame: Frame, contentHeight: Double, scrollTop: Double = 0) throws(CaretError) {
    try update(frame: frame, contentHeight: contentHeight, scrollTop: scrollTop)
  }

  /// The offset that the scroll view should have. It may be as low as minus `topInset`.
  public var scrollTop: Double { form.scroller.position.top }

  /// How far a keyboard reaches into the frame: the inset to add to the content and to the scroll indicator.
  public var bottomInset: Double { form.scroller.inset }

  /// How far a bar of your own reaches down into the frame. Nothing is revealed under it.
  public var topInset: Double { form.scroller.ownInsets.top }

  /// The index of the field that is being edited, if any.
  public var focus: Int? { form.focus }

  /// Call it when the user scrolls, or when the view or its content changes size.
  ///
  /// - Parameter frame: the scroll view's place in its window.
  public mutating func update(frame: Frame, contentHeight: Double, scrollTop: Double) throws(CaretError) {
    let rect = try frame.checked()
    guard contentHeight >= 0, contentHeight.isInReach, scrollTop.isInReach else {
      throw CaretError("contentHeight or scrollTop is out of range")
    }
    self.contentHeight = contentHeight
    change(frame: rect, scrollTop: scrollTop)
  }

  /// Sets `topInset`, to zero or more.
  public mutating func setTopInset(_ inset: Double) throws(CaretError) {
    guard inset >= 0, inset.isInReach else { throw CaretError("the inset is out of range") }
    change(insets: Insets(top: inset))
  }

  /// Scrolls as little as shows `focus`, a rectangle of the content, and keeps that 10 points above any keyboard.
  public mutating func reveal(_ focus: Frame) throws(CaretError) { form.keepInSight(.area(try focus.checked())) }

  /// The same for a caret, with room for some lines of its height above and below, from 0 to 1,000,000. Room that does
  /// not fit is cut evenly.
  public mutating func reveal(caret: Frame, linesAbove: Int = 1, linesBelow: Int = 1) throws(CaretError) {
    try linesAbove.check("linesAbove", isIn: Reveal.Padding.lines)
    try linesBelow.check("linesBelow", isIn: Reveal.Padding.lines)
    form.keepInSight(.caret(try caret.checked(), linesAbove: linesAbove, linesBelow: linesBelow))
  }

  /// Takes the keyboard's frame in the window. Nil is a dismissal, which restores the offset from before the keyboard,
  /// unless the user has scrolled since or that would hide the focus.
  public mutating func setKeyboard(_ frame: Frame?) throws(CaretError) { form.setObstruction(try frame?.checked()) }

  /// Takes a form's fields, as rectangles of the content in the order of focus. The focus keeps its index, or ends if
  /// there is no such field any more.
  public mutating func setFields(_ frames: [Frame]) throws(CaretError) {
    let rects = try frames.map { (frame) throws(CaretError) in try frame.checked() }
    change(fields: rects.enumerated().map { Form.Field(name: $0, frame: $1) })
  }

  /// Gives a field the focus, and reveals it. Nil ends editing.
  public mutating func setFocus(_ index: Int?) throws(CaretError) {
    guard index.map(form.fields.indices.contains) != false else { throw CaretError("there is no such field") }
    form.setFocus(index)
  }

  /// Goes to the next field, as Return does. From no focus it starts at the first, and from the last it ends editing.
  public mutating func focusNext() { form.focusNext() }

  /// Goes to the previous field. From no focus it starts at the last, and on the first it stays.
  public mutating func focusPrevious() { form.focusPrevious() }

  /// What is left out stays as it is.
  private mutating func change(
    frame: Rect? = nil, scrollTop: Double? = nil, insets: Insets? = nil, fields: [Form<Int>.Field]? = nil
  ) {
    form.update(
      frame: frame ?? form.scroller.frame, scrollTop: scrollTop ?? self.scrollTop, contentHeight: contentHeight,
      insets: insets ?? form.scroller.ownInsets, fields: fields ?? form.fields)
  }
}
