import CaretRebase

/// A file's new text on its way into a document. It holds only values, so the diffing may be done on any thread.
///
/// Typing belongs to the text that it was typed on. So the new text is merged with each stretch of typing in turn, from
/// that stretch's own base, and the texts that the file held in between leave no trace.
package struct FileChange: Sendable {
  package struct Prepared: Sendable {
    let replacement: Replacement.Prepared
    /// Whether the result holds text that was only kept around a conflict.
    let hasLeftovers: Bool
    let overtaken: Int
  }

  /// One stretch of typing.
  struct Leg: Sendable {
    var base: Rope
    var live: Rope
    /// The changes between the two, where they are known.
    var typed: [EditList]?
  }

  /// All the unsaved typing, oldest first. It starts at a text of the file's, and ends at the document's.
  struct Route: Sendable {
    var legs: [Leg]
    var hasLeftovers = false
    /// If it starts before a save: how many texts the file has held since its start.
    var overtaken = 0
  }

  let text: ArraySlice<UInt8>
  let live: Snapshot
  /// One for each text that the writer may have read, oldest first. That nearest to `text` is taken for it.
  let routes: [Route]
  /// A way around leftovers, which is taken if it leaves less of them.
  let detour: Route?
  let remembered: [Rope]
  let reviewing: Reviewing

  /// Roughly the bytes that preparing must read.
  package var cost: Int {
    (2 * live.text.count + text.count) * routes.reduce(detour?.legs.count ?? 0) { $0 + $1.legs.count }
  }

  package func prepared() -> Prepared {
    let changes = routes.map { TextChange(from: $0.legs[0].base, to: text) }
    let nearest = changes.indices.min { changes[$0].edits.size < changes[$1].edits.size } ?? 0
    var route = routes[nearest]
    var merge = route.merging(changes[nearest])
    if let detour, route.hasLeftovers {
      let other = detour.merging(TextChange(from: detour.legs[0].base, to: text))
      if distance(of: other) < distance(of: merge) {
        route = detour
        merge = other
      }
    }
    return Prepared(
      replacement: Replacement.Prepared(
        incoming: changes[nearest].after, live: live, merge: merge, remembered: remembered, reviewing: reviewing),
      hasLeftovers: (route.hasLeftovers || !merge.conflicts.isEmpty) && !merge.change.after.equals(text),
      overtaken: route.overtaken)
  }

  private func distance(of merge: Merge) -> Int { TextChange(from: merge.change.after, to: text).edits.size }
}

extension FileChange.Route {
  /// `incoming` leads from the first base to the file's new text.
  fileprivate func merging(_ incoming: TextChange) -> Merge {
    legs.dropFirst().reduce(legs[0].merging(incoming)) { earlier, leg in
      leg.merging(TextChange(from: leg.base, to: earlier.change.after.bytes[...])).keepingConflicts(of: earlier)
    }
  }
}

extension FileChange.Leg {
  fileprivate func merging(_ incoming: TextChange) -> Merge {
    Merge(incoming, into: live, editedBy: edits(from: base, to: live, known: typed))
  }
}
