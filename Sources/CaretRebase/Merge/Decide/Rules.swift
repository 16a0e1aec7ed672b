import CaretText

/// The rules that settle one region.
extension Versions {
  /// The patches that merge a region; nil if it is a conflict.
  func settle(_ region: Region) -> [Patch]? {
    if region.carrier != nil { return [] }
    if region.typed == .none {
      return region.replaced == .rewrite && Reindenter(.incoming, near: region.base, region.incoming, in: self) != nil
        ? [region.taking(.incoming)] : []
    }
    if region.replaced == .none || live[region.live] == incoming[region.incoming] { return [region.taking(.live)] }
    let areAlike = live[region.live].equalsIgnoringWhitespace(incoming[region.incoming])
    if base.areBlank(region.base) { return areAlike ? [region.taking(.live)] : settleInsertions(region) }

    if endsInEchoedBlank(region) { return [region.taking(.live)] }

    // Lines that came from elsewhere are no new form of these, however alike they are.
    let arrivals = alignment(.incoming).moves(into: region.incoming)
    if arrivals.contains(where: { !$0.base.overlaps(region.base) && hasUniqueLine($0.base) }) {
      return areAlike ? [region.taking(.live)] : settleDeletions(region) ?? settleSuperset(region)
    }

    let words = WordMerge.attempt(region, in: self)
    if let merge = words.merge { return [Patch(incoming: region.incoming, base: region.base, content: .words(merge))] }
    // A side that changed nothing but the look of the lines gives way.
    if areAlike || words.incomingIsCosmetic || isEcho(region) { return [region.taking(.live)] }
    if live[region.live].equalsIgnoringWhitespace(base[region.base]) { return [region.taking(.incoming)] }
    return settleDeletions(region) ?? settleSuperset(region) ?? settleContained(region)
  }

  /// Deletions get along with one another, with new lines in place of the very lines that they delete, and with a new
  /// item among those of a list.
  private func settleDeletions(_ region: Region) -> [Patch]? {
    let old = NewLines(region.base, of: base)
    let (mine, theirs) = (NewLines(region.live, of: live), NewLines(region.incoming, of: incoming))
    if mine.isSubsequence(of: old), theirs.isSubsequence(of: old), Set(mine.essences).isDisjoint(with: theirs.essences)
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
    let gone = Set(old.essences)
    let added = zip(lines.written, lines.essences).filter { !gone.contains($1) }.map { $0.0..<$0.0 + 1 }
    guard let first = added.first, let last = added.last, first.hull(last).count == added.count else { return nil }
    return [Patch(incoming: region.incoming, base: region.base, content: .lines(side, first.hull(last)))]
  }

  /// Whether the replacement has one line as it was typed up to a blank, after which the typing went on.
  private func endsInEchoedBlank(_ region: Region) -> Bool {
    guard region.base.count == 1, region.incoming.count == 1 else { return false }
    let (old, theirs) = (
      base[region.base].prefix { !$0.isLineBreak }, incoming[region.incoming].prefix { !$0.isLineBreak }
    )
    return theirs.count > old.count && theirs.last?.isSpaceOrTab == true && theirs.starts(with: old)
      && live[region.live].starts(with: theirs)
  }

  /// Whether the replacement has an earlier, shorter state of what is being typed.
  func isEcho(_ region: Region) -> Bool {
    let ink = { (text: ArraySlice<UInt8>) in text.lazy.filter { !$0.isWhitespace } }
    let (old, theirs, mine) = (ink(base[region.base]), ink(incoming[region.incoming]), ink(live[region.live]))
    // A longer number is another number.
    guard let last = theirs.last, mine.starts(with: theirs), theirs.starts(with: old), !theirs.elementsEqual(old) else {
      return false
    }
    return !(last.isDigit && mine.dropFirst(theirs.count).first?.isDigit == true)
  }
}
