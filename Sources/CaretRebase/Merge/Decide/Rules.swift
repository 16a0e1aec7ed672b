import CaretText

/// The rules that settle one region.
extension Versions {
  /// The patches that merge a region; nil if it is a conflict.
  func settle(_ region: Region) -> [Patch]? {
    guard region.carrier == nil else { return [] }
    switch (region.typed != .none, region.replaced != .none, isAddition: base.areBlank(region.base)) {
    case (false, _, let isAddition): return keepingIncoming(region, isAddition: isAddition)
    case (true, false, isAddition: true): return placing(region, at: region.incoming)
    case (true, false, isAddition: false): return [region.taking(.live)]
    case (true, true, _)
    where live[region.live].equalsIgnoringWhitespace(incoming[region.incoming]) && region.typed == .rewrite:
      return [region.taking(.live)]
    case (true, true, isAddition: true): return settleInsertions(region)
    case (true, true, isAddition: false): return settleChanges(region)
    }
  }

  /// The replacement's lines stand, indented as typing has indented their block.
  private func keepingIncoming(_ region: Region, isAddition: Bool) -> [Patch]? {
    guard region.replaced == .rewrite else { return [] }
    var patch = region.taking(.incoming)
    switch isAddition ? placement(of: region, on: .incoming, diffed: region.live.lowerBound) : .asDiffed {
    case .nowhere: return nil
    case .before(region.live.lowerBound, let indentation):
      patch.indentation = indentation
      return incoming.firstWritten(in: region.incoming).map(incoming.indentation) == indentation ? [] : [patch]
    case .asDiffed, .before:
      return Reindenter(.incoming, near: region.base, region.incoming, in: self) == nil ? [] : [patch]
    }
  }

  /// Typed lines, for which the diff has that place in the replacement.
  func placing(_ region: Region, at diffed: Range<Int>) -> [Patch]? {
    var patch = Patch(incoming: diffed, base: region.base, content: .lines(.live, region.live))
    switch placement(of: region, on: .live, diffed: diffed.lowerBound) {
    case .nowhere: return nil
    case .asDiffed: break
    case .before(let line, let indentation):
      patch.indentation = indentation
      if line != diffed.lowerBound { patch.incoming = line..<line }
    }
    return [patch]
  }

  /// Both sides changed the same lines: they are merged by words, or else by whole lines.
  private func settleChanges(_ region: Region) -> [Patch]? {
    if live[region.live] == incoming[region.incoming] {
      // The lines that are taken get the other side's indentation on top of their own.
      let isByChance =
        live[region.live].equalsIgnoringWhitespace(base[region.base])
        && base.firstWritten(in: region.base).map { isReindented($0, by: .live, in: nil) } == true
      return [region.taking(isByChance ? .incoming : .live)]
    }
    // Whitespace that is content does not go with lines that the other side deleted or rewrote.
    let isSpacing =
      live[region.live].equalsIgnoringWhitespace(base[region.base])
      && !live.differsOnlyInLayout(at: region.live, from: base, at: region.base)
    if isSpacing && !keepsFirstWords(region) { return nil }
    // Lines that came from elsewhere are no new form of these, however alike they are.
    let arrivals = alignment(.incoming).moves(into: region.incoming)
    if !arrivals.contains(where: { !$0.base.overlaps(region.base) && hasUniqueLine($0.base) }) {
      let words = WordMerge.attempt(region, in: self)
      if let merge = words.merge {
        return [Patch(incoming: region.incoming, base: region.base, content: .words(merge))]
      }
      // A side that changed nothing but the look of the lines gives way.
      if words.incomingIsCosmetic { return [region.taking(.live)] }
      if live.differsOnlyInLayout(at: region.live, from: base, at: region.base) { return [region.taking(.incoming)] }
    }
    guard !isSpacing else { return nil }
    return settleDeletions(region) ?? settleSuperset(region)
  }

  /// Whether the replacement has the first word of any of the base's lines.
  private func keepsFirstWords(_ region: Region) -> Bool {
    let words = Set(incoming[region.incoming].split { !$0.isWordByte })
    return region.base.contains { base[$0].split(maxSplits: 1) { !$0.isWordByte }.first.map(words.contains) == true }
  }

  /// Deletions get along with one another, with new lines in place of the very lines that they delete, and with a new
  /// item among those of a list.
  private func settleDeletions(_ region: Region) -> [Patch]? {
    let old = NewLines(region.base, of: base)
    let (mine, theirs) = (NewLines(region.live, of: live), NewLines(region.incoming, of: incoming))
    // A side that deleted in several places chose what to keep between them.
    if mine.isOneDeletion(from: old), theirs.isOneDeletion(from: old),
      Set(mine.fingerprints).isDisjoint(with: theirs.fingerprints)
    {
      let kept = mine.written.isEmpty ? region.live : region.live.prefix(0)
      return [Patch(incoming: region.incoming, base: region.base, content: .lines(.live, kept))]
    }
    guard mine.written.isEmpty || theirs.written.isEmpty else { return nil }
    let (side, lines): (Side, NewLines) = mine.written.isEmpty ? (.incoming, theirs) : (.live, mine)
    if old.written.allSatisfy({ alignment(side).counterpart(of: $0) == nil }),
      self[side].nesting(region[side]) == base.nesting(region.base)
    {
      return [region.taking(side)]
    }
    let isListed = { (line: Int) in self[side].depth(line) == 0 || self[side].content(line).last == UInt8(ascii: ",") }
    guard lines.isFlat, lines.written.allSatisfy(isListed), old.isSubsequence(of: lines) else { return nil }
    let gone = Set(old.fingerprints)
    let added = zip(lines.written, lines.fingerprints).filter { !gone.contains($1) }.map { $0.0..<$0.0 + 1 }
    guard let first = added.first, let last = added.last, first.hull(last).count == added.count else { return nil }
    return [Patch(incoming: region.incoming, base: region.base, content: .lines(side, first.hull(last)))]
  }
}
