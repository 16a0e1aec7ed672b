import CaretLayout
import CaretRPC
import CaretText

/// Readers of lengths and rectangles. Their bounds keep all later arithmetic finite.
extension Field {
  /// The largest length or coordinate in a window, in points.
  private static let largestLength = 1e7

  private enum Affinity: String, CaseIterable { case upstream, downstream }

  package func point(within limit: Double = largestLength) throws(RPCError) -> Point {
    Point(x: try object()["x"].number(in: -limit...limit), y: try self["y"].number(in: -limit...limit))
  }

  func size(within limit: Double = largestLength) throws(RPCError) -> Size {
    Size(width: try object()["width"].number(in: 0...limit), height: try self["height"].number(in: 0...limit))
  }

  /// `reach` bounds its place, which in scrolled content may be far greater than its size.
  func rect(reach: Double = largestLength) throws(RPCError) -> Rect {
    let (origin, size) = (try point(within: reach), try size())
    return Rect(x: origin.x, y: origin.y, width: size.width, height: size.height)
  }

  /// It may be negative, as while a scroll view bounces.
  func scrollOffset() throws(RPCError) -> Double { try number(in: -Viewport.farthestOffset...Viewport.farthestOffset) }

  /// For a member whose null has a meaning, and which therefore must not be left out.
  func orNull() throws(RPCError) -> Field? {
    guard isPresent else { throw error("is missing: give it, or null") }
    return given
  }

  /// The params of `caret/setViewport`.
  package func viewport() throws(RPCError) -> Viewport {
    var viewport = Viewport(
      frame: try self["frame"].rect(), lineHeight: try self["lineHeight"].orNull()?.number(in: Viewport.cellLengths),
      columnWidth: try self["columnWidth"].given?.number(in: Viewport.cellLengths),
      scrollTop: try self["scrollTop"].scrollOffset(), scrollLeft: try self["scrollLeft"].given?.scrollOffset())
    viewport.insets = try self["contentInset"].given?.insets() ?? Insets()
    return viewport
  }

  func insets() throws(RPCError) -> Insets {
    Insets(
      top: try object()["top"].given?.number(in: 0...Self.largestLength) ?? 0,
      bottom: try self["bottom"].given?.number(in: 0...Self.largestLength) ?? 0)
  }

  /// The row that `affinity` in these params chooses for a position at a wrap.
  func side() throws(RPCError) -> Side { try self["affinity"].given?.choice() == Affinity.upstream ? .left : .right }

  /// The params of `caret/setObstruction`, as a frame in the interface's space.
  package func obstruction() throws(RPCError) -> Rect? {
    let frame = try self["frame"].orNull()?.rect()
    guard let screen = self["screen"].given else { return frame }
    return frame.map(Screen(size: try screen.size(), orientation: try screen["orientation"].choice()).converting)
  }
}

extension JSON {
  init(_ rect: Rect) {
    self = ["x": .double(rect.x), "y": .double(rect.y), "width": .double(rect.width), "height": .double(rect.height)]
  }

  init(_ rects: [Rect]) { self = .array(rects.map { JSON($0) }) }

  init(_ position: ScrollPosition) {
    let inset: JSON = ["top": 0, "bottom": .double(position.bottomInset)]
    self = Self.offsets(top: position.top, left: position.left).adding([
      "contentInset": inset, "scrollIndicatorInset": inset,
    ])
  }

  init(_ tint: Tint) {
    self = ["caret": .string(tint.solid), "handles": .string(tint.solid), "highlight": .string(tint.highlight)]
  }

  /// An object with the offsets that there are.
  static func offsets(top: Double?, left: Double?) -> JSON {
    .object([("scrollTop", top), ("scrollLeft", left)].compactMap { key, value in value.map { (key, .double($0)) } })
  }
}
