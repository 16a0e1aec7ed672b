/// One step from a text to the next: the edits that make it, and the map that carries positions across it.
package struct TextChange: Sendable {
  package let after: Rope
  package let edits: EditList
  package let map: PositionMap

  package var before: Rope { map.before }

  /// A change whose edits are known.
  package init(_ edits: EditList, in before: Rope) { self.init(edits, map: PositionMap(edits, in: before)) }

  /// `after` is the text that the edits give, if that is at hand.
  package init(_ edits: EditList, map: PositionMap, after: Rope? = nil) {
    self.edits = edits
    self.map = map
    self.after = after ?? map.before.applying(edits)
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
    SelectionSet(all.map(change.map.map), primary: primaryIndex, in: change.after)
  }
}

/// The most bytes that a document may hold.
package let documentSizeLimit = 128 << 20
