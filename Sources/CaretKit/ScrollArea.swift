import CaretLayout

/// A rectangle, in any one unit of length. x grows to the right and y downward.
public struct Frame: Equatable, Sendable {
  /// The left edge.
  public var x: Double
  /// The top edge.
  public var y: Double
  /// Zero or more.
  public var width: Double
  /// Zero or more.
  public var height: Double

  /// A rectangle with its top left corner at `x`, `y`.
  public init(x: Double, y: Double, width: Double, height: Double) {
    self.x = x
    self.y = y
    self.width = width
    self.height = height
  }
}

/// The arithmetic that keeps a caret or a field clear of an on-screen keyboard, for any scroll view.
///
/// Tell it what changed, then give `scrollTop` and `bottomInset` to the scroll view. A negative size, or a number that
/// is not within ±10¹³, is refused and changes nothing.
public struct ScrollArea: Sendable {
  /// Its one field is what is kept in sight.
  private var form = Form<Int>()
  private var contentHeight = 0.0

  /// Starts with no keyboard. The arguments are those of `update`.
  public init(frame: Frame, contentHeight: Double, scrollTop: Double = 0) throws(CaretError) {
    try update(frame: frame, contentHeight: contentHeight, scrollTop: scrollTop)
  }

  /// The offset that the scroll view should have.
  public var scrollTop: Double { form.scroller.position.top }

  /// How far a keyboard reaches into the frame: the inset to add to the content and to the scroll indicator.
  public var bottomInset: Double { form.scroller.inset }

  /// Call it when the user scrolls, or when the view or its content changes size.
  ///
  /// - Parameter frame: the scroll view's place in its window.
  public mutating func update(frame: Frame, contentHeight: Double, scrollTop: Double) throws(CaretError) {
    let rect = try frame.checked()
    guard contentHeight >= 0, contentHeight.isInReach, scrollTop.isInReach else {
      throw CaretError("contentHeight or scrollTop is out of range")
    }
    self.contentHeight = contentHeight
    form.update(frame: rect, scrollTop: scrollTop, contentHeight: contentHeight, fields: form.fields)
  }

  /// Scrolls as little as shows `focus`, a rectangle of the content, and keeps that 10 points above any keyboard.
  public mutating func reveal(_ focus: Frame) throws(CaretError) {
    let fields = [Form.Field(name: 0, frame: try focus.checked())]
    form.update(frame: form.scroller.frame, scrollTop: scrollTop, contentHeight: contentHeight, fields: fields)
    form.setFocus(0)
  }

  /// Takes the keyboard's frame in the window. Nil is a dismissal, which restores the offset from before the keyboard,
  /// unless the user has scrolled since or that would hide the focus.
  public mutating func setKeyboard(_ frame: Frame?) throws(CaretError) { form.setObstruction(try frame?.checked()) }
}

extension Frame {
  fileprivate func checked() throws(CaretError) -> Rect {
    guard [x, y, width, height].allSatisfy(\.isInReach), width >= 0, height >= 0 else {
      throw CaretError("\(self) is out of range")
    }
    return Rect(x: x, y: y, width: width, height: height)
  }
}

extension Double {
  fileprivate var isInReach: Bool { abs(self) <= Viewport.farthestOffset }
}
