/// What a client says of the window onto its text.
package struct Viewport: Sendable {
  /// The bounds of a line height or column width, in points. The wire refuses others, and a zoom stops at them.
  package static let cellLengths = 0.001...10_000.0
  /// The largest scroll offset or content length, likewise.
  package static let farthestOffset = 1e13

  package var frame: Rect
  /// A column's width and a row's height; nil for a client that lays out its own text.
  package var cell: Size?
  package var scrollTop: Double
  /// Nil for a client that scrolls sideways by itself, or not at all.
  package var scrollLeft: Double?
  package var insets = Insets()

  package init(
    frame: Rect, lineHeight: Double?, columnWidth: Double? = nil, scrollTop: Double, scrollLeft: Double? = nil
  ) {
    self.frame = frame
    self.scrollTop = scrollTop
    self.scrollLeft = scrollLeft
    cell = lineHeight.map { Size(width: columnWidth ?? $0 / 2, height: $0) }
  }
}

/// How far a client's own bars reach into its frame.
package struct Insets: Equatable, Sendable {
  package var top: Double
  package var bottom: Double

  package init(top: Double = 0, bottom: Double = 0) {
    self.top = top
    self.bottom = bottom
  }
}

/// What a client that lays out its own text has measured, in the space of the content that scrolls.
package struct ClientLayout: Sendable {
  package var caret: Rect
  package var content: Size

  /// `caret` is measured from `textOrigin`, which is where a text view lies inside an outer scroll view.
  package init(caret: Rect, contentSize: Size, textOrigin: Point = Point()) {
    self.caret = caret.moved(x: textOrigin.x, y: textOrigin.y)
    // A text view that grows may be measured before the container around it has grown.
    content = Size(width: max(contentSize.width, self.caret.maxX), height: max(contentSize.height, self.caret.maxY))
  }
}
