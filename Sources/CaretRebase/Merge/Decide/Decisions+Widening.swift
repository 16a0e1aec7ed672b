import CaretText

/// Widens each conflict until either of its sides can stand alone.
extension Decisions {
  /// How many regions with odd brackets on each side of a conflict are tried for the ones that balance it.
  private static let mostBracketsTried = 24

  /// Ascending, disjoint ranges of regions, each of which is one conflict.
  func conflictGroups() -> [Range<Int>] {
    var groups: [Range<Int>] = []
    let odd = outcomes.contains { $0 == nil } ? regions.indices.filter { imbalance($0) != .zero } : []
    for index in regions.indices where outcomes[index] == nil && index >= groups.last?.upperBound ?? 0 {
      var group = index..<index + 1
      var count = 0
      while group.count > count {
        count = group.count
        group = balanced(overRewrite(group, stoppingAt: groups.last?.upperBound ?? 0), odd: odd)
        while let last = groups.last,
          last.upperBound > group.lowerBound
            || (last.upperBound == group.lowerBound && touches(above: group.lowerBound))
        {
          group = groups.removeLast().hull(group)
        }
      }
      groups.append(group)
    }
    return groups
  }

  /// Whether a conflict's two sides have the same brackets, and the same indentation.
  func standsAlone(_ group: Range<Int>) -> Bool {
    group.reduce(.zero) { $0 + imbalance($1) } == Nesting.zero
      && !group.contains { isReindented($0, by: .incoming) }
  }

  /// How many more brackets the replacement opens in a region than the live text does.
  func imbalance(_ index: Int) -> Nesting {
    versions.incoming.nesting(regions[index].incoming) - versions.live.nesting(regions[index].live)
  }

  /// Takes in the rest of a rewrite, and the lines that were indented anew, among which the live lines would not fit.
  private func overRewrite(_ group: Range<Int>, stoppingAt floor: Int) -> Range<Int> {
    var (first, end) = (group.lowerBound, group.upperBound)
    while first > floor && touches(above: first) && belongs(first - 1, beside: first) { first -= 1 }
    while end < regions.count && touches(above: end) && belongs(end, beside: end - 1) { end += 1 }
    return first..<end
  }

  /// Whether nothing but blank lines lies between a region and the one before.
  private func touches(above index: Int) -> Bool {
    versions.base.areBlank(regions[index - 1].base.upperBound..<regions[index].base.lowerBound)
  }

  private func isReindented(_ index: Int, by side: Versions.Side) -> Bool {
    versions.isReindented(regions[index].base.first, by: side, in: move.map { versions.alignment(.incoming).moves[$0] })
  }

  private func belongs(_ index: Int, beside neighbour: Int) -> Bool {
    let region = regions[index]
    if outcomes[index] == nil || isReindented(index, by: .incoming) { return true }
    if isReindented(index, by: .live) && region.replaced != .none { return true }
    let isAdjacent = regions[min(index, neighbour)].base.upperBound == regions[max(index, neighbour)].base.lowerBound
    if versions.base.areBlank(region.base) && versions.incoming.areBlank(region.incoming) {
      // Blank lines are passed on the way to more that belongs.
      let beyond = 2 * index - neighbour
      return regions.indices.contains(beyond) && touches(above: max(index, beyond))
        && isReindented(beyond, by: .incoming)
    }
    if region.carrier == nil && region.typed != .none
      && versions.live[region.live] == versions.incoming[region.incoming]
    {
      return false
    }
    return isAdjacent && (region.replaced == .rewrite || region.typed == .rewrite)
  }

  /// The narrowest range around `group` in which both sides open as many brackets; `group` if none is near.
  private func balanced(_ group: Range<Int>, odd: [Int]) -> Range<Int> {
    let (first, end) = (odd.partitionPoint { $0 >= group.lowerBound }, odd.partitionPoint { $0 >= group.upperBound })
    var upper = odd[first..<end].reduce(Nesting.zero) { $0 + imbalance($1) }
    guard upper != .zero else { return group }
    var best: Range<Int>?
    let size = { (range: Range<Int>) in
      regions[range.upperBound - 1].base.upperBound - regions[range.lowerBound].base.lowerBound
    }
    let below = odd[end...].prefix(Self.mostBracketsTried).map { (index: $0, imbalance: imbalance($0)) }
    for top in (max(0, first - Self.mostBracketsTried)...first).reversed() {
      if top < first { upper = upper + imbalance(odd[top]) }
      var candidate = top < first ? odd[top]..<group.upperBound : group
      var sum = upper
      for (index, imbalance) in below where sum != .zero {
        sum = sum + imbalance
        candidate = candidate.lowerBound..<index + 1
      }
      if sum == .zero && best.map({ size(candidate) < size($0) }) ?? true { best = candidate }
    }
    return best ?? group
  }
}
