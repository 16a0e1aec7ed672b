/// Where each place of one text lies in another. Unlike a list of edits, it can say that a block moved.
///
/// It is made of the stretches that survive; what lies between two of them was replaced.
package struct PositionMap: Sendable {
  /// Bytes that survive. An empty segment only pins two offsets together.
  package struct Segment: Equatable, Sendable {
    package var old: Int
    package var new: Int
    package var length: Int

    package init(old: Int, new: Int, length: Int) { (self.old, self.new, self.length) = (old, new, length) }

    package var oldEnd: Int { old + length }
    package var newEnd: Int { new + length }
  }

  /// Segments that follow one another in both texts.
  package struct Block: Sendable {
    package var segments: Range<Int>
    /// The block's place in the order of the new text.
    package var rank: Int
    /// False for the blocks that keep their order, which are the ones that the edits leave alone.
    package var hasMoved: Bool

    package init(segments: Range<Int>, rank: Int, hasMoved: Bool) {
      (self.segments, self.rank, self.hasMoved) = (segments, rank, hasMoved)
    }
  }

  /// A selection in the new text, and whether the text that it was on is still there.
  package struct Landing: Sendable {
    package var selection: Selection
    package var isIntact: Bool
  }

  package let before: Rope
  /// In the order of the old text, disjoint in both. The first starts both texts and the last ends both.
  package let segments: [Segment]
  /// In the order of the old text.
  package let blocks: [Block]

  package init(before: Rope, segments: [Segment], blocks: [Block]) {
    (self.before, self.segments, self.blocks) = (before, segments, blocks)
  }

  /// The map of known edits, in which nothing moves.
  package init(_ edits: EditList, in before: Rope) {
    var segments: [Segment] = []
    segments.reserveCapacity(edits.count + 1)
    var (old, new) = (0, 0)
    for span in edits.spans {
      segments.append(Segment(old: old, new: new, length: span.start - old))
      (old, new) = (span.end, new + span.start - old + span.text.count)
    }
    segments.append(Segment(old: old, new: new, length: before.count - old))
    self.init(before: before, segments: segments, blocks: [Block(segments: segments.indices, rank: 0, hasMoved: false)])
  }

  /// Roughly the bytes that this map keeps alive, its text aside.
  package var footprint: Int { segments.count * MemoryLayout<Segment>.stride }

  /// Where `offset` goes if it stays with the neighbour on that `side`; failing that, with the other neighbour;
  /// failing that, to the end of what replaced it.
  package func map(_ offset: Int, sticking side: Side) -> Int {
    let (left, right) = neighbours(of: offset)
    return (side == .left ? left ?? right : right ?? left) ?? replacementEnd(around: offset)
  }

  /// A caret stays with a word on its left, else a word on its right, else punctuation on its left, else on its
  /// right. Between blanks it stays on its line.
  package func land(caret offset: Int) -> Landing {
    let (left, right) = neighbours(of: offset)
    let index = segmentIndex(at: offset)
    if let left, segments[index].old < offset, offset < segments[index].oldEnd {
      return Landing(selection: Selection(caret: left), isIntact: true)
    }
    let side = Self.side(ofCaret: offset, in: before)
    // An empty segment holds no text, so it can place a caret but cannot vouch for it.
    let held = side == .left ? survives(offset - 1) : survives(offset)
    let other = side == .left ? survives(offset) : survives(offset - 1)
    let target = map(offset, sticking: held || !other ? side : side == .left ? .right : .left)
    let isBetweenBlanks =
      before.characterClass(before: offset).isWhitespace && before.characterClass(at: offset).isWhitespace
    return Landing(selection: Selection(caret: target), isIntact: held || (isBetweenBlanks && (left ?? right) != nil))
  }

  package func map(_ selection: Selection) -> Selection { land(selection).selection }

  /// Whether the byte at `offset` is in the new text.
  package func survives(_ offset: Int) -> Bool { offset >= 0 && offset < segments[segmentIndex(at: offset)].oldEnd }

  /// The last segment that starts at or before `offset`.
  package func segmentIndex(at offset: Int) -> Int { segments.partitionPoint { $0.old > offset } - 1 }

  package func blockIndex(ofSegment index: Int) -> Int { blocks.partitionPoint { $0.segments.upperBound > index } }

  /// The neighbour that a caret holds on to.
  package static func side(ofCaret offset: Int, in text: Rope) -> Side {
    grip(text.characterClass(at: offset)) > grip(text.characterClass(before: offset)) ? .right : .left
  }

  private static func grip(_ neighbour: CharacterClass) -> Int {
    switch neighbour {
    case .letter, .unspacedLetter, .extending: 3
    case .punctuation: 2
    case .blank: 1
    case .lineBreak: 0
    }
  }

  /// Where `offset` goes with the first and with the last segment that touches it.
  private func neighbours(of offset: Int) -> (left: Int?, right: Int?) {
    let last = segmentIndex(at: offset)
    guard offset <= segments[last].oldEnd else { return (nil, nil) }
    var first = last
    while first > 0 && segments[first - 1].oldEnd == offset { first -= 1 }
    return (segments[first].new + offset - segments[first].old, segments[last].new + offset - segments[last].old)
  }

  /// For an offset in replaced text. Where the neighbours parted, it stays with the one on its line.
  func replacementEnd(around offset: Int) -> Int {
    let index = segmentIndex(at: offset)
    guard index + 1 < segments.count else { return segments[index].newEnd }
    let parted = blockIndex(ofSegment: index) != blockIndex(ofSegment: index + 1)
    let staysLeft = parted && before.lineRange(at: offset).lowerBound < segments[index].oldEnd
    return staysLeft ? segments[index].newEnd : segments[index + 1].new
  }
}
