import CaretText

/// Looks at what patches would make of the replacement, for faults that neither side has.
struct Check {
  enum Mistake {
    /// Both sides have as many brackets open, and the result has not.
    case unbalanced
    /// This line of the replacement would be there twice, or again after typing had removed it.
    case unwanted(line: Int)
    /// These lines of the base must stay as the live text has them.
    case displaced(lines: Range<Int>)
  }

  private(set) var mistakes: [Mistake] = []
  /// Patches that remove a line which both sides added to one list, each in its own place.
  private(set) var repeats: [Patch] = []

  let patches: [Patch]
  let versions: Versions

  init(_ patches: [Patch], _ versions: Versions) {
    self.patches = patches
    self.versions = versions
    if patches.reduce(Nesting.zero, { $0 + $1.nesting(in: versions) }) != .zero,
      versions.live.nesting(versions.live.all) == versions.incoming.nesting(versions.incoming.all)
    {
      mistakes.append(.unbalanced)
    }
    mistakes += (heldBack().map(\.base) + openedBlocks() + brokenEnclosures()).map { .displaced(lines: $0) }
    let kept = keptNewLines()
    mistakes += revived(among: kept).map { .unwanted(line: $0) }
    let doubles = doubledLines(among: kept)
    let counts = Dictionary(
      doubles.filter { versions.live.isTelling($0.live) }.map { ($0.patch, 1) }, uniquingKeysWith: +)
    for double in doubles { judge(double, shared: counts[double.patch] ?? 0) }
  }

  /// A line that each side has once, and of which the result would have both copies.
  private struct Double {
    var patch: Int
    var live: Int
    var incoming: Int
  }

  private func doubledLines(among kept: [Int]) -> [Double] {
    let (live, incoming) = (versions.live, versions.incoming)
    var written: [UInt64: (patch: Int, line: Int)] = [:]
    for (index, patch) in patches.enumerated() {
      for line in patch.liveLines where live[line].contains(where: \.isLetter) {
        written[live[line].essence] = (index, line)
      }
    }
    guard !written.isEmpty else { return [] }
    var doubles: [UInt64: Double] = [:]
    for line in kept {
      let essence = incoming[line].essence
      if let twin = written[essence] { doubles[essence] = Double(patch: twin.patch, live: twin.line, incoming: line) }
    }
    let copies = Self.copies(of: doubles.keys, in: [live, incoming])
    return doubles.filter { copies[$0.key] == 2 }.values.sorted { $0.incoming < $1.incoming }
  }

  /// The lines that typing removed, and that would come back because the replacement moved them.
  private func revived(among kept: [Int]) -> [Int] {
    let (base, incoming) = (versions.base, versions.incoming)
    let typedOver = versions.alignment(.live).changes.lazy.flatMap(\.base)
    let gone = Set(typedOver.filter { base[$0].contains(where: \.isLetter) }.map { base[$0].essence })
    let lines = gone.isEmpty ? [] : kept.filter { gone.contains(incoming[$0].essence) }
    let copies = Self.copies(of: lines.map { incoming[$0].essence }, in: [base, versions.live, incoming])
    return lines.filter { copies[incoming[$0].essence] == 2 }
  }

  /// The lines of the replacement's changes that no patch takes out.
  private func keptNewLines() -> [Int] {
    versions.alignment(.incoming).changes.flatMap(\.side).filter { line in
      let next = patches.partitionPoint { $0.incoming.upperBound > line }
      return next == patches.count || !patches[next].incoming.contains(line) || patches[next].keepsIncoming
    }
  }

  /// How many lines of all these texts have each essence.
  private static func copies(of essences: some Collection<UInt64>, in texts: [Lines]) -> [UInt64: Int] {
    var copies = Dictionary(essences.map { ($0, 0) }, uniquingKeysWith: +)
    for text in texts where !essences.isEmpty {
      for line in text.all { copies[text[line].essence]? += 1 }
    }
    return copies
  }

  private mutating func judge(_ double: Double, shared: Int) {
    let (live, incoming, patch) = (versions.live, versions.incoming, patches[double.patch])
    let mistake = Mistake.unwanted(line: double.incoming)
    let (place, depth) = (patch.incoming.lowerBound, incoming.depth(double.incoming))
    let between = (min(place, double.incoming)..<max(place, double.incoming)).prefix(Lines.reach).filter {
      !incoming.isBlank($0)
    }
    let heads = (
      live.head(of: double.live).map { live[$0].essence },
      incoming.head(of: double.incoming).map { incoming[$0].essence }
    )
    let isOneBlock = heads.0 == heads.1 && between.allSatisfy { incoming.depth($0) >= depth }
    let new = patch.liveLines.count { live.isTelling($0) && !versions.baseHas(live[$0].essence) }
    let isTelling = live.isTelling(double.live)
    if patch.isConflict || versions.baseHas(live[double.live].essence) {
      if isTelling { mistakes.append(mistake) }
    } else if isOneBlock && between.allSatisfy({ isItem($0, of: incoming) }) && isItem(double.incoming, of: incoming)
      && patch.liveLines.allSatisfy({ !live.isBlank($0) && isItem($0, of: live) })
    {
      repeats.append(
        Patch(incoming: double.incoming..<double.incoming + 1, base: patch.base, content: .lines(.live, 0..<0)))
    } else if isTelling,
      (shared > 1 && 2 * shared >= new)
        || (isOneBlock
          && (new <= 2 || live.opensBlock(double.live) && NewLines.definition(live.content(double.live)) != nil))
    {
      // Two new functions may well share a line. More than that is one addition, made twice.
      mistakes.append(mistake)
    }
  }

  private func isItem(_ line: Int, of text: Lines) -> Bool {
    !text.opensBlock(line) && text.nesting(line..<line + 1) == .zero
  }
}

extension Patch {
  fileprivate var keepsIncoming: Bool {
    switch content {
    case .lines(.incoming, _), .superseding: true
    case .lines(.live, _), .words, .conflict: false
    }
  }
}
