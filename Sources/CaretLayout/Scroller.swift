/// Where a scroll container stands, as its client is told.
package struct ScrollPosition: Equatable, Sendable {
  package var top: Double
  /// Nil for a client that scrolls sideways by itself.
  package var left: Double?
  /// For the content and the scroll indicator alike.
  package var bottomInset: Double
}

/// A scroll container under a keyboard: the arithmetic that views and forms share.
package struct Scroller: Sendable {
  /// The room that is left between the caret and an obstruction, in points.
  package static let clearance = 10.0
  /// An obstruction that falls short of the frame's sides or bottom by no more than this still spans them.
  private static let dockingSlack = 1 + Rect.tolerance

  /// What to bring into sight, in the content's space, with the room wanted around it.
  struct Target {
    var rect: Rect
    var above = 0.0
    var below = 0.0
    var beside = 0.0
    /// More room below, which is the last to be cut.
    var clearance = 0.0
  }

  package internal(set) var frame: Rect
  package internal(set) var offset: Point
  package internal(set) var scrollsSideways = false
  package internal(set) var ownInsets = Insets()
  /// In the space of `frame`; never empty.
  package private(set) var obstruction: Rect?
  /// The offset at the first obstruction, until the user scrolls.
  var saved: Point?

  init(frame: Rect, offset: Point) {
    self.frame = frame
    self.offset = offset
  }

  /// How far an obstruction that spans the bottom edge reaches into the frame.
  package var inset: Double {
    guard let cover = obstruction, cover.x <= frame.x + Self.dockingSlack,
      cover.maxX >= frame.maxX - Self.dockingSlack, cover.maxY >= frame.maxY - Self.dockingSlack
    else { return 0 }
    return (frame.maxY - cover.y).clamped(0, frame.height)
  }

  /// What neither the client's bars nor a docked obstruction hide, measured from the top of the frame.
  var visibleTop: Double { min(ownInsets.top, visibleBottom) }
  var visibleBottom: Double { max(0, frame.height - max(inset, ownInsets.bottom)) }
  package var visibleHeight: Double { visibleBottom - visibleTop }

  package var position: ScrollPosition {
    ScrollPosition(top: offset.y, left: scrollsSideways ? offset.x : nil, bottomInset: inset)
  }

  /// Whether an obstruction hides any of the frame.
  var isObstructed: Bool { obstruction?.overlaps(frame) ?? false }

  /// A scroll that the user asked for, which a dismissal must not undo.
  mutating func scroll(to target: Point) {
    if target.differs(from: offset) { saved = nil }
    offset = target
  }

  mutating func obstruct(with cover: Rect) {
    if obstruction == nil { saved = offset }
    obstruction = cover
  }

  /// Goes back to the saved offset, if that leaves `focus` in sight.
  mutating func dismiss(keeping focus: Rect?, in content: Size) {
    obstruction = nil
    let earlier = saved.map { clamped($0, to: content, from: $0.y) }
    let hidesFocus = { [self] (offset: Point, focus: Rect) in
      focus.y < offset.y + visibleTop - Rect.tolerance
        || focus.y + min(focus.height, visibleHeight) > offset.y + visibleBottom + Rect.tolerance
    }
    // An obstruction never scrolls sideways, so there is nothing to restore in that direction.
    if let earlier, !(focus.map { hidesFocus(earlier, $0) } ?? false) { offset.y = earlier.y }
    offset = clamped(offset, to: content)
    saved = nil
  }

  /// The least offset for a scroll that starts at `top`. One that is below the client's inset already may stay so,
  /// since the client may rest there, under a bar that it has not declared.
  func leastTop(from top: Double) -> Double { min(0 - ownInsets.top, top) }

  /// `top` is where the scroll starts, by default the present offset.
  func clamped(_ target: Point, to content: Size, from top: Double? = nil) -> Point {
    Point(
      x: scrollsSideways ? target.x.clamped(0, content.width - frame.width) : target.x,
      y: target.y.clamped(leastTop(from: top ?? offset.y), content.height + inset + ownInsets.bottom - frame.height))
  }

  /// A point in the space of `frame`, in the content's.
  func inContent(_ point: Point) -> Point { Point(x: point.x - frame.x + offset.x, y: point.y - frame.y + offset.y) }

  /// A rectangle of the content, in the space of `frame`.
  func onScreen(_ rect: Rect, at offset: Point) -> Rect { rect.moved(x: frame.x - offset.x, y: frame.y - offset.y) }

  /// Whether any of the rectangle's height lies between the insets.
  func shows(_ rect: Rect, at offset: Point) -> Bool {
    rect.maxY > offset.y + visibleTop + Rect.tolerance && rect.y < offset.y + visibleBottom - Rect.tolerance
  }

  /// Whether all of the rectangle's height is in sight now.
  func showsAll(of rect: Rect) -> Bool {
    rect.y > offset.y + visibleTop - Rect.tolerance && rect.maxY < offset.y + visibleBottom + Rect.tolerance
      && !floatsOver(rect, at: offset)
  }

  /// Whether a floating obstruction hides some of `rect`.
  func floatsOver(_ rect: Rect, at offset: Point) -> Bool {
    guard let obstruction, inset == 0, isObstructed, shows(rect, at: offset) else { return false }
    return obstruction.overlaps(onScreen(rect, at: offset))
  }

  /// Whether the obstruction, just set or met by a new frame, calls for a reveal.
  func mustReveal(_ target: Target, in content: Size) -> Bool {
    inset > 0 ? offset(showing: target, in: content).differs(from: offset) : floatsOver(target.rect, at: offset)
  }

  /// The nearest offset that shows the target.
  func offset(showing target: Target, in content: Size) -> Point {
    var result = offset
    if scrollsSideways {
      let beside = target.beside.clamped(0, (frame.width - target.rect.width) / 2)
      result.x = min(max(offset.x, target.rect.maxX + beside - frame.width), target.rect.x - beside)
    }
    func placed(between top: Double, and bottom: Double) -> Point {
      let (above, below) = Self.padding(of: target, within: bottom - top)
      let y = min(max(offset.y, target.rect.maxY + below - bottom), target.rect.y - above - top)
      return clamped(Point(x: result.x, y: y), to: content)
    }
    let plain = placed(between: visibleTop, and: visibleBottom)
    guard let obstruction, floatsOver(target.rect, at: plain) else { return plain }
    let (top, bottom) = (obstruction.y - frame.y, obstruction.maxY - frame.y)
    if top - visibleTop >= target.rect.height { return placed(between: visibleTop, and: top) }
    return visibleBottom - bottom >= target.rect.height ? placed(between: bottom, and: visibleBottom) : plain
  }

  /// Takes the same amount from both sides until the padded target fits.
  private static func padding(of target: Target, within height: Double) -> (above: Double, below: Double) {
    let room = max(0, height - target.rect.height)
    let wantedBelow = target.below + target.clearance
    let excess = target.above + wantedBelow - room
    guard excess > 0 else { return (target.above, wantedBelow) }
    let below = (wantedBelow - excess / 2).clamped(min(target.clearance, room), room)
    return (room - below, below)
  }
}
