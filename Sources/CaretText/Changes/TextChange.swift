/// One step from a text to the next: the edits that make it, and the map that carries positions across it.
package struct TextChange: Sendable {
  package let before: Rope
  package let after: Rope
  package let edits: EditList
  package let map: PositionMap

  /// A change whose edits are known. `after` is the text that they give, if that is at hand.
  package init(_ edits: EditList, in before: Rope, after: Rope? = nil) {
    self.init(edits, map: PositionMap(edits, oldLength: before.count), in: before, after: after)
  }

  package init(_ edits: EditList, map: PositionMap, in before: Rope, after: Rope? = nil) {
    self.before = before
    self.after = after ?? before.applying(edits)
    self.edits = edits
    self.map = map
  }

  /// The change that has this map. Edits cannot cross, so they leave alone only the blocks that did not move.
  /// `replace` adds the edit from a range of the old text to a range of the new.
  package init(
    map: PositionMap, in before: Rope, after: Rope? = nil, replace: (inout EditList, Range<Int>, Range<Int>) -> Void
  ) {
    var edits = EditList()
    edits.reserve(edits: map.segments.count)
    var previous = PositionMap.Segment(old: 0, new: 0, length: 0)
    for block in map.blocks where !block.hasMoved {
      for segment in map.segments[block.segments] {
        replace(&edits, previous.oldEnd..<segment.old, previous.newEnd..<segment.new)
        previous = segment
      }
    }
    // The last block can be off the chain, if an empty segment shares the end of the new text with it.
    replace(&edits, previous.oldEnd..<map.oldLength, previous.newEnd..<map.newLength)
    self.init(edits, map: map, in: before, after: after)
  }

  /// The same, between two texts that are both at hand.
  package init(map: PositionMap, from before: Rope, to after: Rope) {
    var reader = RopeReader(after)
    self.init(map: map, in: before, after: after) { reader.copy($2, over: $1, into: &$0) }
  }

  /// One change that does what this one and then `next` do, and that still knows what moved.
  package func composed(with next: TextChange) -> TextChange {
    TextChange(map: map.composed(with: next.map), from: before, to: next.after)
  }

  /// The edits for a client that counts lines and characters. Beyond 50,000 of them, close ones are joined.
  package var addressableEdits: EditList { edits.addressable(in: before, after: after, limit: 50_000) }

  /// Whether the text is as it was. It reads only from the first edit to the last.
  package var changesNothing: Bool {
    guard let first = edits.spans.first, let last = edits.spans.last else { return true }
    guard before.root.measure == after.root.measure else { return false }
    return before.matches(after, in: first.start..<last.end)
  }
}

extension SelectionSet {
  package func carried(through change: TextChange) -> SelectionSet {
    SelectionSet(all.map(change.carry), primary: primaryIndex, in: change.after)
  }
}

/// The most bytes that a document may hold.
package let documentSizeLimit = 128 << 20
