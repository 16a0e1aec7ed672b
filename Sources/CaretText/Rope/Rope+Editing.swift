extension Rope {
  /// The text after `edits`, which must lie inside it. Only the leaves that they touch are rebuilt.
  package func applying(_ edits: EditList) -> Rope {
    guard let last = edits.spans.last else { return self }
    precondition(last.end <= count, "edit outside the text")
    return edits.pool.withUnsafeBufferPointer { pool in
      var splicer = Splicer(spans: edits.spans, pool: pool, textEnd: count)
      return Rope(root: .root(splicer.rebuild(root, from: 0)))
    }
  }
}

/// Walks a tree and a list of edits together. An edit's text goes into the leaf where the edit starts.
private struct Splicer {
  let spans: [EditList.Span]
  let pool: ByteView
  let textEnd: Int
  var next = 0
  /// Old text before this offset is copied or deleted.
  var done = 0
  var scratch: [UInt8] = []

  /// The nodes, of the same height, that take the place of `node`.
  mutating func rebuild(_ node: RopeNode, from start: Int) -> [RopeNode] {
    if node.isLeaf { return rebuildLeaf(node, from: start) }
    var children: [RopeNode] = []
    children.reserveCapacity(node.children.count + 1)
    var start = start
    for child in node.children {
      let end = start + child.measure.bytes
      if editStarts(before: end) || (start < done && done < end) {
        children += rebuild(child, from: start)
      } else if done <= start {
        children.append(child)
      }
      start = end
    }
    return RopeNode.branches(children)
  }

  private func editStarts(before end: Int) -> Bool {
    next < spans.count && (spans[next].start < end || end == textEnd)
  }

  private mutating func rebuildLeaf(_ leaf: RopeNode, from start: Int) -> [RopeNode] {
    let end = start + leaf.bytes.count
    scratch.removeAll(keepingCapacity: true)
    scratch.reserveCapacity(RopeNode.leafCapacity)
    done = max(done, start)
    leaf.bytes.withUnsafeBufferPointer { bytes in
      while editStarts(before: end) {
        let span = spans[next]
        if done < span.start { scratch.append(contentsOf: bytes.view(done - start..<span.start - start)) }
        scratch.append(contentsOf: pool.view(span.text))
        done = span.end
        next += 1
      }
      if done < end { scratch.append(contentsOf: bytes.view(done - start..<bytes.count)) }
    }
    return scratch.withUnsafeBufferPointer(RopeNode.leaves)
  }
}
