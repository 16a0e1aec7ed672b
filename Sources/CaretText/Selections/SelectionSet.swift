/// A view's selections: at least one, sorted, never overlapping, on grapheme boundaries, one of them primary.
package struct SelectionSet: Equatable, Sendable {
  /// The most selections that one view may have.
  package static let limit = 100_000

  package private(set) var all: [Selection]
  package private(set) var primaryIndex: Int

  package var primary: Selection { all[primaryIndex] }

  /// A caret at the start of any text.
  package init() { (all, primaryIndex) = ([Selection(caret: 0)], 0) }

  /// Restores the invariants. Selections that overlap become one, as does a caret with a selection that it touches.
  /// `selections` must not be empty and must lie inside `text`; an end inside a grapheme moves to its `side`.
  package init(_ selections: [Selection], primary: Int = 0, in text: Rope, rounding side: Side = .right) {
    precondition(selections.indices.contains(primary), "no primary selection")
    let snapped = selections.map { $0.onGraphemeBoundaries(of: text, rounding: side) }
    (all, primaryIndex) = (snapped, 0)
    guard snapped.count > 1 else { return }
    all.removeAll(keepingCapacity: true)
    for index in snapped.indices.sorted(by: { (snapped[$0].start, $0) < (snapped[$1].start, $1) }) {
      let next = snapped[index]
      if let last = all.last, Self.collide(last, next) {
        let leader = last.isEmpty || (index == primary && !next.isEmpty) ? next : last
        all[all.count - 1] = leader.covering(last.start..<max(last.end, next.end))
      } else {
        all.append(next)
      }
      if index == primary { primaryIndex = all.count - 1 }
    }
  }

  /// Whether the invariants hold in `text`.
  package func isValid(in text: Rope) -> Bool {
    let isRounded = { (offset: Int) in
      [Side.left, .right].contains { text.graphemeBoundary(at: offset, rounding: $0) == offset }
    }
    return all.allSatisfy { $0.start >= 0 && $0.end <= text.count && isRounded($0.start) && isRounded($0.end) }
      && all.indices.contains(primaryIndex) && !zip(all, all.dropFirst()).contains(where: Self.collide)
  }

  private static func collide(_ first: Selection, _ second: Selection) -> Bool {
    second.start < first.end || (second.start == first.end && (first.isEmpty || second.isEmpty))
  }
}
