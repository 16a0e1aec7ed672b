import CaretText

/// What becomes of each region of the whole text, or of some lines that moved.
struct Decisions {
  let versions: Versions
  /// Nil for the whole text.
  let move: Int?
  let regions: [Region]
  /// For each region, its patches; nil for a conflict.
  private(set) var outcomes: [[Patch]?]
  /// The regions that are conflicts whatever the rules say.
  private(set) var disputed = Set<Int>()

  init(_ part: Outline.Part, _ versions: Versions, rules: Plan.Rules) {
    self.versions = versions
    move = part.move
    regions = Self.joiningEntangled(part.regions, versions)
    outcomes = regions.map { rules(versions, $0) }
  }

  /// - Parameter spoiled: gains the moves that cannot be followed, since a conflict takes part of them.
  func patches(spoiling spoiled: inout Set<Int>) -> [Patch] {
    var patches: [Patch] = []
    var next = 0
    for group in conflictGroups() {
      patches += outcomes[next..<group.lowerBound].flatMap { $0 ?? [] }
      patches += settle(group)
      spoiled.formUnion(regions[group].compactMap(\.carrier))
      // Inside moved lines only a conflict of edited lines is sure to stand alone.
      if let move, regions[group].contains(where: { $0.replaced == .rewrite || $0.base.isEmpty }) || !standsAlone(group)
      {
        spoiled.insert(move)
      }
      next = group.upperBound
    }
    return patches + outcomes[next...].flatMap { $0 ?? [] }
  }

  mutating func dispute(_ region: Int) {
    outcomes[region] = nil
    disputed.insert(region)
  }

  /// Two sides may have made one change, which their diffs cut up in different ways.
  private func settle(_ group: Range<Int>) -> [Patch] {
    let region = regions[group.lowerBound].joined(with: regions[group.upperBound - 1])
    if versions.live[region.live] == versions.incoming[region.incoming] { return [region.taking(.live)] }
    return (group.contains(where: disputed.contains) ? nil : versions.settleSuperset(region))
      ?? [Patch(incoming: region.incoming, base: region.base, content: .conflict(live: region.live))]
  }

  /// The regions that have any of these lines. For no lines, and in the base, those that have none there count too.
  func regions(at lines: Range<Int>, of version: Version) -> [Int] {
    let own = { (region: Region) in version == .base ? region.base : region[version == .live ? .live : .incoming] }
    let first = regions.partitionPoint { own($0).upperBound >= lines.lowerBound }
    return regions.indices[first...].prefix { own(regions[$0]).lowerBound <= lines.upperBound }.filter {
      own(regions[$0]).overlaps(lines) || lines.isEmpty || (version == .base && lines.count > 1)
    }
  }

  /// Regions that touch are judged as one where both sides made the same of them, or where the rules say so.
  private static func joiningEntangled(_ regions: [Region], _ versions: Versions) -> [Region] {
    var result: [Region] = []
    var first = 0
    for last in regions.indices {
      guard last + 1 == regions.count || regions[last].base.upperBound < regions[last + 1].base.lowerBound else {
        continue
      }
      let run = regions[first...last]
      first = last + 1
      if run.count > 1, run.allSatisfy({ $0.carrier == nil }),
        case let whole = run.dropFirst().reduce(run[run.startIndex], { $0.joined(with: $1) }),
        whole.typed == .rewrite || whole.replaced == .rewrite, whole.typed != .none,
        versions.live[whole.live] == versions.incoming[whole.incoming]
      {
        result.append(whole)
        continue
      }
      for region in run {
        if let upper = result.last, versions.areEntangled(upper, region) {
          result[result.count - 1] = upper.joined(with: region)
        } else {
          result.append(region)
        }
      }
    }
    return result
  }
}
