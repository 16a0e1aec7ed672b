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

extension Frame {
  func checked() throws(CaretError) -> Rect {
    guard [x, y, width, height].allSatisfy(\.isInReach), width >= 0, height >= 0 else {
      throw CaretError("\(self) is out of range")
    }
    return Rect(x: x, y: y, width: width, height: height)
  }
}

extension Double {
  var isInReach: Bool { abs(self) <= Viewport.farthestOffset }
}
