import CaretText

/// The incoming change as hunks: gap `k` is what follows segment `k`, in the base and in the replacement.
struct IncomingGaps {
  let change: TextChange
  /// Where each block starts in the replacement, by rank.
  private let blockStarts: [Int]

  var base: Rope { change.before }
  var segments: [Segment] { change.map.segments }

  init(_ change: TextChange) {
    self.change = change
    var starts = [Int](repeating: change.after.count, count: change.map.blocks.count + 1)
    for block in change.map.blocks { starts[block.rank] = change.map.segments[block.segments.lowerBound].new }
    blockStarts = starts
  }

  subscript(index: Int) -> Hunk {
    let block = change.map.blocks[change.map.blockIndex(ofSegment: index)]
    let end = index + 1 < block.segments.upperBound ? segments[index + 1].new : blockStarts[block.rank + 1]
    return Hunk(
      old: segments[index].oldEnd..<segments[index + 1].old, new: segments[index].newEnd..<end, base: base,
      text: change.after)
  }

  /// The gaps that touch a range of the base and change something.
  func touching(_ range: Range<Int>) -> [(index: Int, hunk: Hunk)] {
    let first = max(0, segments.partitionPoint { $0.old >= range.lowerBound } - 1)
    let end = min(segments.count - 1, segments.partitionPoint { $0.oldEnd > range.upperBound })
    return (first..<max(first, end)).map { ($0, self[$0]) }.filter { !$0.hunk.isInsertion || !$0.hunk.isDeletion }
  }

  /// Where the replacement has what it made of a range of the base, in the order of the base. Of the gaps that are
  /// not wholly inside the range, only those in `edges` count; with nil, no gap does.
  func images(of range: Range<Int>, edges: Set<Int>?) -> [Range<Int>] {
    var images: [Range<Int>] = []
    var index = max(0, segments.partitionPoint { $0.old >= range.lowerBound } - 1)
    while index < segments.count && segments[index].old <= range.upperBound {
      let segment = segments[index]
      images.append((segment.old..<segment.oldEnd).clamped(to: range).shifted(by: segment.new - segment.old))
      if let edges, index + 1 < segments.count {
        let gap = self[index]
        if edges.contains(index) || (gap.old.cuts(range) && gap.old.hull(range) == range) { images.append(gap.new) }
      }
      index += 1
    }
    return images.filter { !$0.isEmpty }
  }
}
