import CaretText

/// A change that both sides made counts once, even if one of them then went further.
///
///     base       run(job)
///     incoming   run(job, retries)              all of this change is part of the next, so the live text stands
///     live       await run(job, retries, log)
extension Versions {
  /// The patches for a region in which one side's change holds all of the other's.
  func settleContained(_ region: Region) -> [Patch]? {
    let old = TokenCounts(base[region.base])
    let (mine, theirs) = (TokenCounts(live[region.live]), TokenCounts(incoming[region.incoming]))
    if theirs.liesBetween(old, mine), theirs.addsWord(to: old) { return [region.taking(.live)] }
    guard mine.liesBetween(old, theirs), mine.addsWord(to: old) else { return nil }
    return [Patch(incoming: region.incoming, base: region.base, content: .superseding(live: region.live))]
  }
}

/// How often a text has each atom, and which atoms stand side by side.
private struct TokenCounts {
  private var atoms: [(id: UInt64, isWord: Bool)] = []
  private var counts: [UInt64: Int] = [:]
  private var neighbours: Set<UInt64> = []

  init(_ text: ArraySlice<UInt8>) {
    text.withUnsafeBufferPointer { text in
      let tokens = Tokens(text, keepingWhole: [])
      for index in 0..<tokens.count where tokens.mark(index)?.isSeparator != true {
        let before = tokens.continuesAtom(index) ? atoms.popLast() : nil
        atoms.append((Self.joined(before?.id ?? 0, UInt64(tokens.ids[index])), tokens.mark(index) == nil))
      }
    }
    for atom in atoms { counts[atom.id, default: 0] += 1 }
    for index in 0...atoms.count { neighbours.insert(pair(before: index)) }
  }

  func addsWord(to old: TokenCounts) -> Bool { atoms.contains { $0.isWord && self[$0.id] > old[$0.id] } }

  /// Whether `far` added and removed all that this did to `old`, and has what this added beside the same neighbours.
  func liesBetween(_ old: TokenCounts, _ far: TokenCounts) -> Bool {
    let isBetween = { (id: UInt64) in (min(old[id], far[id])...max(old[id], far[id])).contains(self[id]) }
    guard counts.keys.allSatisfy(isBetween), old.counts.keys.allSatisfy(isBetween) else { return false }
    return atoms.indices.allSatisfy { index in
      let pairs = [pair(before: index), pair(before: index + 1)]
      return pairs.contains(where: far.neighbours.contains) || pairs.contains(where: old.neighbours.contains)
    }
  }

  private subscript(id: UInt64) -> Int { counts[id] ?? 0 }

  private func pair(before index: Int) -> UInt64 {
    Self.joined(index > 0 ? atoms[index - 1].id : 0, index < atoms.count ? atoms[index].id : 0)
  }

  private static func joined(_ first: UInt64, _ second: UInt64) -> UInt64 {
    (first &+ 1) &* Tokens.multiplier &+ second
  }
}
