extension Rope {
  /// The first rule of `RopeNode` that the tree breaks; nil if it is sound. Tests call it after every edit.
  package var brokenInvariant: String? {
    var leafDepth: Int?
    func check(_ node: RopeNode, depth: Int) -> String? {
      if node.isLeaf {
        if depth != leafDepth ?? depth { return "leaves lie at different depths" }
        leafDepth = depth
        if node.bytes.isEmpty && depth > 0 { return "a leaf is empty" }
        if node.bytes.first?.isContinuation == true { return "a leaf starts inside a scalar" }
        // A cut moves back to the start of its scalar, which may leave up to three bytes more for the next leaf.
        return node.bytes.count > RopeNode.leafCapacity + 3 ? "a leaf is too large" : nil
      }
      if node.children.count > RopeNode.branchCapacity { return "a branch is too large" }
      if depth == 0 && node.children.count == 1 { return "the root has one child" }
      let size = { (child: RopeNode) in child.isLeaf ? child.bytes.count : child.children.count }
      let capacity = node.children[0].isLeaf ? RopeNode.leafCapacity : RopeNode.branchCapacity
      if zip(node.children, node.children.dropFirst()).contains(where: { size($0) + size($1) <= capacity }) {
        return "two siblings would fit in one node"
      }
      for child in node.children {
        if let broken = check(child, depth: depth + 1) { return broken }
      }
      return nil
    }
    return check(root, depth: 0)
  }
}
