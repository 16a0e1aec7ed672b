/// Finding which segments moved.
extension PositionMap {
  /// The map of `segments`, which must hold as `PositionMap.segments` says. An empty one may also lie inside another's
  /// new text, as when what parted its neighbours was deleted, and is left out then.
  package init(_ segments: [Segment]) {
    var (segments, order) = (segments, Self.newOrder(of: segments))
    if let buried = order.map({ Self.buried(in: segments, order: $0) }), !buried.isEmpty {
      segments = segments.indices.filter { !buried.contains($0) }.map { segments[$0] }
      order = Self.newOrder(of: segments)
    }
    self.init(segments: segments, blocks: Self.blocks(of: segments, order: order))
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

  private static func blocks(of segments: [Segment], order: [Int]?) -> [Block] {
    guard let order else { return [Block(segments: segments.indices, rank: 0, hasMoved: false)] }
    var blocks: [Block] = []
    for index in order {
      if let last = blocks.last, last.segments.upperBound == index {
        blocks[last.rank].segments = last.segments.lowerBound..<index + 1
      } else {
        blocks.append(Block(segments: index..<index + 1, rank: blocks.count, hasMoved: true))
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
package func heaviestChain(ranks: [Int], weight: (Int) -> Int) -> [Int] {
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

/// Each value's place among them all, from zero for the least.
package func ranks(of values: [Int]) -> [Int] {
  var ranks = Array(values.indices)
  if zip(values, values.dropFirst()).allSatisfy({ $0 < $1 }) { return ranks }
  for (rank, index) in values.indices.sorted(by: { values[$0] < values[$1] }).enumerated() { ranks[index] = rank }
  return ranks
}
