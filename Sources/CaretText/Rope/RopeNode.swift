/// An immutable node of a rope's B-tree.
///
/// All leaves lie at one depth and end between scalars. No two neighbouring siblings would fit in one node, which
/// keeps the depth logarithmic. Only the root of an empty text is empty.
final class RopeNode: Sendable {
  /// A keystroke copies and counts one leaf.
  static let leafCapacity = 2048
  static let branchCapacity = 16
  static let empty = RopeNode(leaf: [])

  let measure: TextMeasure
  /// Empty in a branch.
  let bytes: [UInt8]
  /// Empty in a leaf.
  let children: [RopeNode]

  var isLeaf: Bool { children.isEmpty }

  init(leaf bytes: [UInt8]) {
    self.bytes = bytes
    children = []
    measure = bytes.withUnsafeBufferPointer(ByteScan.measure)
  }

  init(children: [RopeNode]) {
    self.children = children
    bytes = []
    measure = children.reduce(TextMeasure()) { $0 + $1.measure }
  }

  /// Leaves of about equal size that hold `text`.
  static func leaves(_ text: ByteView) -> [RopeNode] {
    var leaves: [RopeNode] = []
    var start = 0
    while start < text.count {
      let rest = text.count - start
      let parts = (rest + leafCapacity - 1) / leafCapacity
      let end = text.scalarStart(at: start + rest / parts)
      leaves.append(RopeNode(leaf: Array(text.view(start..<end))))
      start = end
    }
    return leaves
  }

  /// Branches of about equal size over `nodes`, which have one height.
  static func branches(_ nodes: [RopeNode]) -> [RopeNode] {
    let nodes = coalesced(nodes)
    let parts = (nodes.count + branchCapacity - 1) / branchCapacity
    return (0..<parts).map {
      RopeNode(children: Array(nodes[$0 * nodes.count / parts..<($0 + 1) * nodes.count / parts]))
    }
  }

  static func root(_ nodes: [RopeNode]) -> RopeNode {
    var level = nodes
    while level.count > 1 { level = branches(level) }
    var root = level.first ?? empty
    while root.children.count == 1 { root = root.children[0] }
    return root
  }

  private static func coalesced(_ nodes: [RopeNode]) -> [RopeNode] {
    var result: [RopeNode] = []
    result.reserveCapacity(nodes.count)
    for node in nodes {
      if let joined = result.last?.joined(with: node) {
        result[result.count - 1] = joined
      } else {
        result.append(node)
      }
    }
    return result
  }

  private func joined(with next: RopeNode) -> RopeNode? {
    if isLeaf { return bytes.count + next.bytes.count <= Self.leafCapacity ? RopeNode(leaf: bytes + next.bytes) : nil }
    guard children.count + next.children.count <= Self.branchCapacity else { return nil }
    return RopeNode(children: Self.coalesced(children + next.children))
  }
}
