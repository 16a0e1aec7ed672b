/// One step from a text to the next: the edits that make it, and the map that carries positions across it.
package struct TextChange: Sendable {
  package let after: Rope
  package let edits: EditList
  package let map: PositionMap

  package var before: Rope { map.before }

  /// A change whose edits are known.
  package init(_ edits: EditList, in before: Rope) { self.init(edits, map: PositionMap(edits, in: before)) }

  package init(_ edits: EditList, map: PositionMap) {
    self.edits = edits
    self.map = map
    after = map.before.applying(edits)
  }

  /// Roughly the bytes that keeping this change costs, beside keeping `after`.
  package var footprint: Int {
    let rebuilt = edits.count * 2 * RopeNode.leafCapacity + edits.footprint - edits.growth
    return edits.footprint + map.footprint + min(before.count, rebuilt)
  }
}

extension SelectionSet {
  package func carried(through change: TextChange) -> SelectionSet {
    SelectionSet(all.map(change.map.map), primary: primaryIndex, in: change.after)
  }
}

/// The most bytes that a document may hold.
package let documentSizeLimit = 128 << 20
