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

  /// So many of the latest routes are always tried.
  private static let latestTried = 5

  let text: ArraySlice<UInt8>
  let live: Snapshot
  /// One for each text that the writer may have read, oldest first. That nearest to `text` is taken for it.
  let routes: [Route]
  /// A way around leftovers, which is taken if it leaves less of them.
  let detour: Route?
  /// The latest texts that the file has held.
  let onDisk: [Rope]
  let remembered: [Rope]
  let reviewing: Reviewing

  /// Roughly the bytes that preparing must read.
  package var cost: Int {
    (2 * live.text.count + text.count) * routes.reduce(detour?.legs.count ?? 0) { $0 + $1.legs.count }
  }

  package func prepared() -> Prepared {
    let (nearest, incoming) = nearestRoute()
    var route = routes[nearest]
    var merge = route.merging(incoming)
    if let detour, route.hasLeftovers {
      let other = detour.merging(TextChange(from: detour.legs[0].base, to: text))
      if distance(of: other) < distance(of: merge) {
        route = detour
        merge = other
      }
    }
    merge = merge.withoutEchoes(of: onDisk)
    return Prepared(
      replacement: Replacement.Prepared(
        incoming: incoming.after, live: live, merge: merge, remembered: remembered, reviewing: reviewing),
      hasLeftovers: (route.hasLeftovers || !merge.conflicts.isEmpty) && !merge.change.after.equals(text),
      overtaken: route.overtaken)
  }

  /// Autosaves can leave too many routes to try each. Typing mostly adds, so their bases come nearer up to the one that
  /// was read, and then recede. It is searched for with a step that halves.
  private func nearestRoute() -> (index: Int, incoming: TextChange) {
    var best = (index: 0, incoming: TextChange(from: routes[0].legs[0].base, to: text))
    var tried: Set = [0]
    func consider(_ index: Int) {
      guard routes.indices.contains(index), tried.insert(index).inserted else { return }
      let incoming = TextChange(from: routes[index].legs[0].base, to: text)
      if (incoming.edits.size, index) < (best.incoming.edits.size, best.index) { best = (index, incoming) }
    }
    routes.indices.suffix(Self.latestTried).forEach(consider)
    var step = routes.count
    while step > 1 {
      step = (step + 1) / 2
      var center: Int
      repeat {
        center = best.index
        [center - step, center + step].forEach(consider)
      } while best.index != center
    }
    return best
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
