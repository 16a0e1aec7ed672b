/// Lengths are in the client's own unit, called a point. x grows to the right and y downward.
package struct Point: Equatable, Sendable {
  package var x: Double
  package var y: Double

  package init(x: Double = 0, y: Double = 0) {
    self.x = x
    self.y = y
  }
}

package struct Size: Equatable, Sendable {
  package var width: Double
  package var height: Double

  package init(width: Double, height: Double) {
    self.width = width
    self.height = height
  }
}

package struct Rect: Equatable, Sendable {
  /// Lengths that differ by less are equal, so that rounding neither scrolls nor undocks a keyboard.
  static let tolerance = 1e-4

  package var x: Double
  package var y: Double
  package var width: Double
  package var height: Double

  package init(x: Double, y: Double, width: Double, height: Double) {
    self.x = x
    self.y = y
    self.width = width
    self.height = height
  }

  package var maxX: Double { x + width }
  package var maxY: Double { y + height }
  package var isEmpty: Bool { width <= 0 || height <= 0 }

  func moved(x dx: Double, y dy: Double) -> Rect { Rect(x: x + dx, y: y + dy, width: width, height: height) }

  func scaled(by scale: Double) -> Rect {
    Rect(x: x * scale, y: y * scale, width: width * scale, height: height * scale)
  }

  /// Whether this hides any of `other`, which may be a caret of no width.
  func overlaps(_ other: Rect) -> Bool {
    other.x < maxX && (other.maxX > x || other.x >= x) && other.y < maxY - Self.tolerance
      && other.maxY > y + Self.tolerance
  }
}

/// A display whose coordinates stay fixed to the device while the interface turns.
package struct Screen: Sendable {
  /// A landscape is named for the side on which the device's bottom edge lies.
  package enum Orientation: String, CaseIterable, Sendable {
    case portrait, portraitUpsideDown, landscapeLeft, landscapeRight
  }

  /// As held upright.
  package var size: Size
  package var orientation: Orientation

  package init(size: Size, orientation: Orientation) {
    self.size = size
    self.orientation = orientation
  }

  /// A rectangle of the device's space, in the space of the turned interface.
  package func converting(_ rect: Rect) -> Rect {
    let (fromRight, fromBottom) = (size.width - rect.maxX, size.height - rect.maxY)
    return switch orientation {
    case .portrait: rect
    case .portraitUpsideDown: Rect(x: fromRight, y: fromBottom, width: rect.width, height: rect.height)
    case .landscapeLeft: Rect(x: fromBottom, y: rect.x, width: rect.height, height: rect.width)
    case .landscapeRight: Rect(x: rect.y, y: fromRight, width: rect.height, height: rect.width)
    }
  }
}

extension Double {
  /// The lower bound wins if the bounds cross.
  func clamped(_ low: Double, _ high: Double) -> Double { Swift.max(low, Swift.min(self, high)) }

  func differs(from other: Double) -> Bool { abs(self - other) > Rect.tolerance }

  /// Rounded down to a row or column, from zero to more than any text has.
  var wholeCount: Int { Int((self + 1e-9).clamped(0, 1e15)) }
}

extension Point {
  func differs(from other: Point) -> Bool { x.differs(from: other.x) || y.differs(from: other.y) }
}
