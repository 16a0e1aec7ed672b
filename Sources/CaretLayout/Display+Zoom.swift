import CaretText

/// A pinch. The client scales its picture while it lasts; rows and offsets change once, at its end.
extension Display {
  /// The bounds of one pinch's scale. The wire refuses others.
  package static let zoomScales = 0.01...100.0

  struct Pinch {
    /// The text under the fingers, which is followed through changes. Nil if the client lays out its own.
    var offset: Int?
    /// How far the fingers began from that text's top left corner, or else from the content's.
    var distance: Point
    /// Where the fingers are, in the frame's space.
    var center: Point
    var scale = 1.0
  }

  package var isZooming: Bool { pinch != nil }

  /// `center` defaults to the middle of what is in sight. It needs a viewport.
  package mutating func beginZoom(at center: Point?, in text: Rope) {
    guard let scroller else { return }
    let frame = scroller.frame
    let center =
      center ?? Point(x: frame.x + frame.width / 2, y: frame.y + scroller.visibleTop + scroller.visibleHeight / 2)
    let spot = scroller.inContent(center)
    let hit = hit(center, in: text)
    // The end of a wrapped row would be found on the next.
    let offset = hit.map { $0.side == .left ? $0.grapheme : $0.offset }
    let corner = corner(of: offset, in: text)
    pinch = Pinch(offset: offset, distance: Point(x: spot.x - corner.x, y: spot.y - corner.y), center: center)
  }

  /// `scale` is measured from the start of the pinch.
  package mutating func changeZoom(scale: Double?, center: Point?) {
    if let scale { pinch?.scale = scale }
    if let center { pinch?.center = center }
  }

  package mutating func cancelZoom() { pinch = nil }

  /// Scales the rows, and scrolls so that the text that was pinched lies under the fingers.
  package mutating func endZoom(caret: Int, in text: Rope) -> [Event] {
    guard let pinch, let old = scroller else { return [] }
    self.pinch = nil
    var scale = pinch.scale
    if let size = cell {
      let bounds = Viewport.cellLengths
      scale = scale.clamped(bounds.lowerBound / size.height, bounds.upperBound / size.height)
      setCell(Size(width: size.width * scale, height: size.height * scale))
    } else if let layout = measured?.layout {
      let content = Size(width: layout.content.width * scale, height: layout.content.height * scale)
      // Pinch upon pinch with no new report must not leave the range of a Double.
      let isSane = Viewport.cellLengths.contains(layout.caret.height * scale)
      measured?.layout = ClientLayout(caret: layout.caret.scaled(by: scale), contentSize: content)
      if !isSane { measured = nil }
    }
    let corner = corner(of: pinch.offset, in: text)
    let target = Point(
      x: old.scrollsSideways ? corner.x + pinch.distance.x * scale - (pinch.center.x - old.frame.x) : 0,
      y: corner.y + pinch.distance.y * scale - (pinch.center.y - old.frame.y))
    scroller?.saved?.y *= scale
    let limit = Viewport.farthestOffset
    let events = scroll(to: Point(x: min(target.x, limit), y: min(target.y, limit)), in: text)
    return events + applyObstruction(insetWas: old.inset, caret: caret, in: text)
  }
}
