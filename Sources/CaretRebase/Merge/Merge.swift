import CaretText

/// A replacement made from an older text, joined with what was typed since.
///
/// The live edits are carried through the map from the base to the replacement, so they survive the reindenting,
/// rewrapping or moving of their own line. Live text is never dropped, and markers are never written.
package struct Merge: Sendable {
  /// A place where the live text stayed although the incoming side wanted another.
  package struct Conflict: Equatable, Sendable {
    /// The live text's place in the result.
    package var range: Range<Int>
    package var base: ArraySlice<UInt8>
    package var incoming: ArraySlice<UInt8>

    package init(range: Range<Int>, base: ArraySlice<UInt8>, incoming: ArraySlice<UInt8>) {
      (self.range, self.base, self.incoming) = (range, base, incoming)
    }
  }

  /// From the live text to the result.
  package let change: TextChange
  /// In the order of the result.
  package let conflicts: [Conflict]

  package init(change: TextChange, conflicts: [Conflict] = []) { (self.change, self.conflicts) = (change, conflicts) }

  /// - Parameters:
  ///   - incoming: the change from the base to the replacement.
  ///   - edits: the edits from the base to `live`.
  package init(_ incoming: TextChange, into live: Rope, editedBy edits: EditList) {
    guard !edits.isEmpty else {
      self.init(change: incoming)
      return
    }
    let gaps = IncomingGaps(incoming)
    self = MergeAssembly(gaps: gaps, live: live, regions: LiveRegion.plan(edits, live: live, gaps: gaps)).merge()
  }
}
