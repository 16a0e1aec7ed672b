import CaretText

extension TextChange {
  /// The change that keeps `segments`, which must hold as `PositionMap.segments` says. An empty one may also lie inside
  /// another's new text, as when what parted its neighbours was deleted, and is left out then.
  ///
  /// The map gets them all. Edits cannot cross, so they leave alone only the heaviest ordered chain of blocks;
  /// `replace` adds the edit from a range of the old text to a range of the new.
  init(
    segments: [Segment], in before: Rope, after: Rope? = nil, replace: (inout EditList, Range<Int>, Range<Int>) -> Void
  ) {
    var (segments, order) = (segments, Self.newOrder(of: segments))
    if let buried = order.map({ Self.buried(in: segments, order: $0) }), !buried.isEmpty {
      segments = segments.indices.filter { !buried.contains($0) }.map { segments[$0] }
      order = Self.newOrder(of: segments)
    }
    let blocks = Self.blocks(of: segments, order: order)
    var edits = EditList()
    edits.reserve(edits: segments.count)
    var previous = Segment(old: 0, new: 0, length: 0)
    for block in blocks where !block.hasMoved {
      for segment in segments[block.segments] {
        replace(&edits, previous.oldEnd..<segment.old, previous.newEnd..<segment.new)
        previous = segment
      }
    }
    // The last block can be off the chain, if an empty segment shares the end of the new text with it.
    if let last = segments.last { replace(&edits, previous.oldEnd..<last.oldEnd, previous.newEnd..<last.newEnd) }
    self.init(edits, map: PositionMap(before: before, segments: segments, blocks: blocks), after: after)
  }

  /// The same, between two texts that are both at hand.
  init(segments: [Segment], from before: Rope, to after: Rope) {
    var reader = RopeReader(after)
    self.init(segments: segments, in: before, after: after) { reader.copy($2, over: $1, into: &$0) }
  }

  /// One change that does what this one and then `next` do, and that still knows what moved.
  package func composed(with next: TextChange) -> TextChange {
    var segments = [Segment(old: 0, new: 0, length: 0)]
    for first in map.segments where first.length > 0 {
      for second in next.map.segments[next.map.segmentIndex(at: first.new)...].prefix(while: { $0.old < first.newEnd })
      {
        let both = (first.new..<first.newEnd).clamped(to: second.old..<second.oldEnd)
        guard !both.isEmpty else { continue }
        segments.append(
          Segment(
            old: first.old + both.lowerBound - first.new, new: second.new + both.lowerBound - second.old,
            length: both.count))
      }
    }
    segments.append(Segment(old: before.count, new: next.after.count, length: 0))
    return TextChange(segments: segments, from: before, to: next.after)
  }

  /// The indices of `segments` in the order of the new text; nil if that is the order they have.
  private static func newOrder(of segments: [Segment]) -> [Int]? {
    if (1..<segments.count).allSatisfy({ segments[$0 - 1].newEnd <= segments[$0].new }) { return nil }
    // An empty segment sorts before the text that starts where it lies.
    var keys = segments.indices.map { (segments[$0].new << 1 | min(segments[$0].length, 1)) << 32 | $0 }
    keys.sort()
    for index in keys.indices { keys[index] &= 0xFFFF_FFFF }
    return keys
  }

  private static func buried(in segments: [Segment], order: [Int]) -> Set<Int> {
    var (buried, reached) = (Set<Int>(), 0)
    for index in order {
      if segments[index].length == 0 && segments[index].new < reached { buried.insert(index) }
      reached = max(reached, segments[index].newEnd)
    }
    return buried
  }

  private static func blocks(of segments: [Segment], order: [Int]?) -> [PositionMap.Block] {
    guard let order else { return [PositionMap.Block(segments: segments.indices, rank: 0, hasMoved: false)] }
    var blocks: [PositionMap.Block] = []
    for index in order {
      if let last = blocks.last, last.segments.upperBound == index {
        blocks[last.rank].segments = last.segments.lowerBound..<index + 1
      } else {
        blocks.append(PositionMap.Block(segments: index..<index + 1, rank: blocks.count, hasMoved: true))
      }
    }
    blocks = blocks.map { $0.segments.lowerBound << 32 | $0.rank }.sorted().map { blocks[$0 & 0xFFFF_FFFF] }
    let chain = heaviestChain(ranks: blocks.map(\.rank)) { segments[blocks[$0].segments].reduce(1) { $0 + $1.length } }
    for index in chain { blocks[index].hasMoved = false }
    return blocks
  }
}

/// The indices of the heaviest subsequence whose ranks ascend. `ranks` must be a permutation of its own indices, and
/// weights must be positive.
func heaviestChain(ranks: [Int], weight: (Int) -> Int) -> [Int] {
  // A Fenwick tree over ranks: the heaviest chain so far that ends at or below each.
  var tree = [(weight: Int32, last: Int32)](repeating: (0, -1), count: ranks.count + 1)
  func heaviest(below rank: Int) -> (weight: Int32, last: Int32) {
    var (best, node) = (tree[0], rank)
    while node > 0 {
      if tree[node].weight > best.weight { best = tree[node] }
      node &= node - 1
    }
    return best
  }
  var predecessors: [Int32] = []
  predecessors.reserveCapacity(ranks.count)
  for (index, rank) in ranks.enumerated() {
    let below = heaviest(below: rank)
    predecessors.append(below.last)
    let total = below.weight + Int32(weight(index))
    var node = rank + 1
    while node < tree.count && tree[node].weight < total {
      tree[node] = (total, Int32(index))
      node += node & -node
    }
  }
  var chain: [Int] = []
  var index = Int(heaviest(below: ranks.count).last)
  while index >= 0 {
    chain.append(index)
    index = Int(predecessors[index])
  }
  return chain.reversed()
}
