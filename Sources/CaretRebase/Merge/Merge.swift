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
  /// From the replacement to the result.
  package let adjustments: EditList

  package init(change: TextChange, conflicts: [Conflict] = [], adjustments: EditList = EditList()) {
    (self.change, self.conflicts, self.adjustments) = (change, conflicts, adjustments)
  }

  /// - Parameters:
  ///   - incoming: the change from the base to the replacement.
  ///   - edits: the edits from the base to `live`.
  package init(_ incoming: TextChange, into live: Rope, editedBy edits: EditList) {
    guard !edits.isEmpty else {
      self.init(change: incoming)
      return
    }
    guard incoming.after != live else {
      self.init(change: TextChange(EditList(), in: live))
      return
    }
    let gaps = IncomingGaps(incoming)
    self = MergeAssembly(
      gaps: gaps, live: live, regions: LiveRegion.plan(edits.narrowed(in: incoming.before), live: live, gaps: gaps)
    ).merge()
  }

  /// Transforms `edits` through the map of `incoming`, with none of the rules of merging: every edit of both sides
  /// applies, and each follows its text if that moved.
  package init(transforming edits: EditList, over incoming: TextChange, live: Rope) {
    let regions = Hunk.all(of: edits, base: incoming.before, text: live).map(LiveRegion.init(transforming:))
    self = MergeAssembly(gaps: IncomingGaps(incoming), live: live, regions: regions).merge()
  }
}

extension EditList {
  /// The same change, with each edit that rewrites a whole line or more cut down to what differs, since some editors
  /// report no finer.
  fileprivate func narrowed(in base: Rope) -> EditList {
    var result = EditList()
    for edit in self {
      let coversLine = !edit.range.isEmpty && base.lineRange(at: edit.range.lowerBound).count <= edit.range.count
      guard coversLine && !edit.text.isEmpty else {
        result.append(edit.range, text: edit.text)
        continue
      }
      for part in TextChange(from: Rope(base.bytes(in: edit.range)[...]), to: edit.text).edits {
        result.append(part.range.shifted(by: edit.range.lowerBound), text: part.text)
      }
    }
    return result
  }
}
