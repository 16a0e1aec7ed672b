import CaretText

/// Decides a merge: settles each region by the rules, checks what that would give, and widens the conflicts.
struct Plan {
  /// After this many tries, no move is followed and every doubt is a conflict.
  private static let mostRounds = 6

  let versions: Versions
  /// Nil for the whole text.
  let move: Int?
  let regions: [Region]
  /// For each region, its patches; nil for a conflict.
  var outcomes: [[Patch]?]
  /// Whether a check has found fault with it, after which no conflict gets a second look.
  private var isChecked = false

  private init(_ passage: Outline.Passage, _ versions: Versions) {
    self.versions = versions
    move = passage.move
    regions = Self.joiningEntangled(passage.regions, versions)
    outcomes = regions.map(versions.settle)
  }

  /// Where lines repeat, there is more than one way to line them up. If equal lines alone show the two sides' changes to
  /// lie apart, that way is taken, and the text is what git would give; unless text has moved, or typed lines must be
  /// indented anew.
  static func best(for versions: Versions) -> (versions: Versions, patches: [Patch]) {
    let first = patches(for: versions)
    let alignment = versions.alignment(.incoming)
    let knowsBetter = { (patch: Patch) in
      if alignment.move(of: patch.base, to: patch.incoming) != nil { return true }
      guard case .lines(let side, _) = patch.content else { return false }
      return Reindenter(side, near: patch.base, patch.incoming, in: versions) != nil
    }
    let movesBlocks = alignment.moves.contains {
      versions.base.firstWritten(in: $0.base).map(versions.base.opensBlock) == true
    }
    guard !(movesBlocks || first.contains(where: knowsBetter)) || first.contains(where: \.isConflict),
      let plain = versions.apartByLines,
      case let second = patches(for: plain), !second.contains(where: \.isConflict)
    else { return (versions, first) }
    return (plain, second)
  }

  /// Ascending in the replacement, and disjoint.
  private static func patches(for versions: Versions) -> [Patch] {
    let moves = versions.alignment(.incoming).moves
    var refused = Set<Int>()
    var round = 0
    while true {
      var plans = Outline(versions, refusing: refused).passages.map { Plan($0, versions) }
      while true {
        round += 1
        let (patches, spoiled) = collect(plans, moves: moves)
        guard spoiled.isEmpty else {
          refused.formUnion(round < mostRounds ? spoiled : Set(moves.indices))
          break
        }
        let check = Check(patches, versions)
        if check.mistakes.isEmpty { return ordered(patches + check.repeats) }
        if round >= 2 * mostRounds { return [plans[0].conflict(plans[0].regions.indices)] }
        guard !plans[0].force(check.mistakes) else { continue }
        // What no conflict can mend lies in moved lines, or else in a place that is reported already.
        if plans.count == 1 { return ordered(patches + check.repeats) }
        refused = Set(moves.indices)
        break
      }
    }
  }

  /// The patches of all the plans, and the moves that cannot be followed since a conflict takes part of them.
  private static func collect(_ plans: [Plan], moves: [Move]) -> (patches: [Patch], spoiled: Set<Int>) {
    var spoiled = Set<Int>()
    let whole = plans[0].patches(spoiling: &spoiled)
    var patches = whole
    for plan in plans.dropFirst() {
      guard let move = plan.move else { continue }
      patches += plan.patches(spoiling: &spoiled)
      let first = whole.partitionPoint { $0.incoming.upperBound > moves[move].side.lowerBound }
      if first < whole.count && whole[first].incoming.cuts(moves[move].side) { spoiled.insert(move) }
    }
    return (ordered(patches), spoiled)
  }

  private static func ordered(_ patches: [Patch]) -> [Patch] {
    patches.sorted {
      ($0.incoming.lowerBound, $0.incoming.upperBound) < ($1.incoming.lowerBound, $1.incoming.upperBound)
    }
  }

  private func patches(spoiling spoiled: inout Set<Int>) -> [Patch] {
    var patches: [Patch] = []
    var next = 0
    for group in conflictGroups() {
      patches += outcomes[next..<group.lowerBound].flatMap { $0 ?? [] }
      let contained = group.count > 1 && !isChecked ? versions.settleContained(region(group)) : nil
      patches += contained ?? [conflict(group)]
      spoiled.formUnion(regions[group].compactMap(\.carrier))
      // Inside moved lines only a conflict of edited lines is sure to stand alone.
      if let move, regions[group].contains(where: { $0.replaced == .rewrite }) || !standsAlone(group) {
        spoiled.insert(move)
      }
      next = group.upperBound
    }
    return patches + outcomes[next...].flatMap { $0 ?? [] }
  }

  private func region(_ group: Range<Int>) -> Region {
    regions[group.lowerBound].joined(with: regions[group.upperBound - 1])
  }

  private func conflict(_ group: Range<Int>) -> Patch {
    let region = region(group)
    return Patch(incoming: region.incoming, base: region.base, content: .conflict(live: region.live))
  }

  /// Makes conflicts of the regions that `mistakes` lie in. Returns whether any was not one yet.
  private mutating func force(_ mistakes: [Check.Mistake]) -> Bool {
    var doubtful: [Int] = []
    for mistake in mistakes {
      switch mistake {
      case .unwanted(let line):
        doubtful.append(regions.partitionPoint { $0.incoming.upperBound > line })
      case .displaced(let lines):
        let first = regions.partitionPoint { $0.base.upperBound > lines.lowerBound }
        doubtful += regions.indices[first...].prefix { regions[$0].base.lowerBound < lines.upperBound }
      case .unbalanced:
        doubtful += unbalancedRegions()
      }
    }
    doubtful = doubtful.filter { $0 < regions.count && outcomes[$0] != nil }
    for index in doubtful { outcomes[index] = nil }
    defer { isChecked = true }
    return !doubtful.isEmpty || !isChecked
  }

  /// The regions whose brackets are not as in the live text: those that were typed in or beside, if there are any.
  private func unbalancedRegions() -> [Int] {
    let differing = regions.indices.filter { index in
      outcomes[index].map { $0.reduce(imbalance(index)) { $0 + $1.nesting(in: versions) } != .zero } ?? false
    }
    let typedIn = differing.filter { index in
      (index - 1..<index + 2).clamped(to: regions.indices).contains { regions[$0].typed != .none }
    }
    return typedIn.isEmpty ? differing : typedIn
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
