/// Where each place of one text lies in another. Unlike a list of edits, it can say that a block moved.
///
///     old   one two six        It is made of the stretches that survive: here "one", "six" and a blank.
///     new   six one            What lies between two of them was replaced.
///
/// It holds no text, and two of them compose, so that any number of changes can be kept as one.
@usableFromInline package struct PositionMap: Sendable {
  /// Bytes that survive. An empty segment only pins two offsets together.
  @usableFromInline package struct Segment: Equatable, Sendable {
    @usableFromInline package var old: Int
    @usableFromInline package var new: Int
    @usableFromInline package var length: Int

    @inlinable package init(old: Int, new: Int, length: Int) {
      self.old = old
      self.new = new
      self.length = length
    }

    @inlinable package var oldEnd: Int { old + length }
    @inlinable package var newEnd: Int { new + length }
  }

  /// Segments that follow one another in both texts.
  package struct Block: Sendable {
    package var segments: Range<Int>
    /// The block's place in the order of the new text.
    package var rank: Int
    /// False for the blocks that keep their order, which are the ones that the edits leave alone.
    package var hasMoved: Bool
  }

  /// In the order of the old text, disjoint in both. The first starts both texts and the last ends both.
  package let segments: [Segment]
  /// In the order of the old text.
  package let blocks: [Block]
  /// The indices of the blocks, in the order of the new text; empty if nothing moved.
  private let ranking: [Int]

  init(segments: [Segment], blocks: [Block]) {
    self.segments = segments
    self.blocks = blocks
    var ranking = blocks.count > 1 ? Array(blocks.indices) : []
    for index in ranking.indices { ranking[blocks[index].rank] = index }
    self.ranking = ranking
  }

  /// The map of known edits, in which nothing moves.
  package init(_ edits: EditList, oldLength: Int) {
    var segments: [Segment] = []
    segments.reserveCapacity(edits.count + 1)
    var (old, new) = (0, 0)
    for span in edits.spans {
      segments.append(Segment(old: old, new: new, length: span.start - old))
      new += span.start - old + span.text.count
      old = span.end
    }
    segments.append(Segment(old: old, new: new, length: oldLength - old))
    self.init(segments: segments, blocks: [Block(segments: segments.indices, rank: 0, hasMoved: false)])
  }

  package var oldLength: Int { segments[segments.count - 1].oldEnd }
  package var newLength: Int { segments[segments.count - 1].newEnd }
  package var hasMoves: Bool { blocks.count > 1 }

  /// Roughly the bytes that this map keeps alive.
  package var footprint: Int { segments.count * MemoryLayout<Segment>.stride }

  /// Where `offset` goes if it stays with the neighbour on that `side`; failing that, with the other neighbour;
  /// failing that, to the end of what replaced it.
  package func map(_ offset: Int, sticking side: Side) -> Int {
    let (left, right) = neighbours(of: offset)
    return (side == .left ? left ?? right : right ?? left)
      ?? segments[min(segmentIndex(at: offset) + 1, segments.count - 1)].new
  }

  /// Where the byte at `offset` is in the new text; nil if it is gone.
  package func image(ofByte offset: Int) -> Int? {
    guard offset >= 0, case let segment = segments[segmentIndex(at: offset)], offset < segment.oldEnd else {
      return nil
    }
    return segment.new + offset - segment.old
  }

  /// Whether the byte at `offset` is in the new text.
  package func survives(_ offset: Int) -> Bool { image(ofByte: offset) != nil }

  /// The parts of `range` that survive, in their old order.
  package func parts(of range: Range<Int>) -> [Segment] {
    let first = segments.partitionPoint { $0.oldEnd > range.lowerBound }
    return segments[first...].prefix { $0.old < range.upperBound }.compactMap { segment in
      let part = range.clamped(to: segment.old..<segment.oldEnd)
      let distance = segment.new - segment.old
      return part.isEmpty ? nil : Segment(old: part.lowerBound, new: part.lowerBound + distance, length: part.count)
    }
  }

  /// The last segment that starts at or before `offset`.
  package func segmentIndex(at offset: Int) -> Int { segments.partitionPoint { $0.old > offset } - 1 }

  package func blockIndex(ofSegment index: Int) -> Int { blocks.partitionPoint { $0.segments.upperBound > index } }

  /// The segment that comes before (-1) or after (1) the one at `index` in the new text.
  package func segmentIndex(beside index: Int, step: Int) -> Int? {
    let block = blocks[blockIndex(ofSegment: index)]
    if block.segments.contains(index + step) { return index + step }
    guard ranking.indices.contains(block.rank + step) else { return nil }
    let next = blocks[ranking[block.rank + step]].segments
    return step > 0 ? next.first : next.last
  }

  /// Where `offset` goes with the first and with the last segment that touches it.
  func neighbours(of offset: Int) -> (left: Int?, right: Int?) {
    let last = segmentIndex(at: offset)
    guard offset <= segments[last].oldEnd else { return (nil, nil) }
    var first = last
    while first > 0 && segments[first - 1].oldEnd == offset { first -= 1 }
    return (segments[first].new + offset - segments[first].old, segments[last].new + offset - segments[last].old)
  }
}
