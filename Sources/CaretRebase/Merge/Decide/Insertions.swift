import CaretText

/// The rules for lines that both sides added at one place.
extension Versions {
  func settleInsertions(_ region: Region) -> [Patch]? {
    let (mine, theirs) = (NewLines(region.live, of: live), NewLines(region.incoming, of: incoming))
    if theirs.written.isEmpty { return placing(region, at: region.incoming) }
    if mine.written.isEmpty && !region.base.isEmpty { return [] }
    if let patches = settleSuperset(region) { return patches }
    let isWhole = { (side: Side, lines: NewLines) in
      lines.written.last.map { !self[side].opensBlock($0) } ?? true
    }
    guard !mine.written.isEmpty else { return placing(region, at: region.incoming.prefix(0)) }
    guard !startsLine(theirs, of: mine), !startsLine(mine, of: theirs) else { return nil }
    if mine.isFlat && theirs.isFlat
      && Set(mine.fingerprints).intersection(theirs.fingerprints).contains(where: { !baseHas($0) })
    {
      return defineTheSame(mine, theirs) ? nil : interleaving(region, mine, theirs)
    }
    guard !addTheSame(mine, theirs), isWhole(.live, mine), isWhole(.incoming, theirs),
      live.nesting(region.live) == .zero || incoming.nesting(region.incoming) == .zero
    else { return nil }
    return placing(
      region, at: comesFirst(theirs, before: mine, in: region) ? region.incoming.end() : region.incoming.prefix(0))
  }

  /// Whether one side's last line is one of the other's without its end, or without some items of a list. It may be that
  /// line at an earlier time, or another line, and the texts cannot tell which.
  private func startsLine(_ shorter: NewLines, of longer: NewLines) -> Bool {
    guard let last = shorter.written.last.map(shorter.text.content), last.contains(where: \.isLetter),
      let fingerprint = shorter.fingerprints.last, !longer.fingerprints.contains(fingerprint), !baseHas(fingerprint)
    else { return false }
    let open = last.dropLast(last.reversed().prefix { $0.nesting < 0 || $0 == UInt8(ascii: ";") }.count)
    return longer.written.map(longer.text.content).contains { line in
      if line.starts(with: open) && line.dropFirst(open.count).first == UInt8(ascii: ",") { return true }
      let head = zip(last, line).prefix(while: ==).count
      guard head < last.count else { return true }
      guard line.count > last.count, line.suffix(last.count - head) == last.dropFirst(head) else { return false }
      return line.dropFirst(head).prefix(line.count - last.count).contains(UInt8(ascii: ","))
    }
  }

  /// Typed lines come first, unless the replacement's go on with the block above or close it, or the typed ones leave that block, or belong
  /// to the line below, or are the unfinished last line.
  private func comesFirst(_ theirs: NewLines, before mine: NewLines, in region: Region) -> Bool {
    var reindenter = Reindenter(.live, near: region.base, region.incoming, in: self)
    let indentation = live.indentation(mine.written[0])
    let depth = (reindenter?.indentation(for: indentation) ?? indentation).width
    let closes = incoming.content(theirs.written[0]).first?.nesting == -1
    let theirDepth = incoming.depth(theirs.written[0])
    guard theirDepth == depth else { return theirDepth > depth }
    let leavesBlock = { (lines: NewLines) in
      lines.written.contains { lines.text.depth($0) < lines.text.depth(lines.written[0]) }
        || lines.text.isSection(lines.written[0])
    }
    guard leavesBlock(mine) == leavesBlock(theirs) || closes else { return leavesBlock(mine) }
    return closes || live.leadsOn(region.live) && !incoming.leadsOn(region.incoming)
      || (region.live.upperBound == live.count && region.incoming.upperBound < incoming.count)
  }

  /// Where one side has all the other's lines and more, it stands for both.
  func settleSuperset(_ region: Region) -> [Patch]? {
    let (mine, theirs) = (NewLines(region.live, of: live), NewLines(region.incoming, of: incoming))
    let (fewer, more) = mine.written.count < theirs.written.count ? (mine, theirs) : (theirs, mine)
    guard fewer.isSubsequence(of: more),
      fewer.written.count == more.written.count
        || zip(fewer.written, fewer.fingerprints).contains(where: {
          fewer.text[$0].contains(where: \.isLetter) && !baseHas($1)
        })
    else { return nil }
    // What only the longer has must be new, and not a line that the shorter deleted.
    let longer: Side = mine.written.count < theirs.written.count ? .incoming : .live
    let shared = Set(fewer.fingerprints)
    let keepsDeleted = region.base.contains { line in
      !base.isBlank(line)
        && alignment(longer).counterpart(of: line).map { !shared.contains(self[longer][$0].fingerprint) } == true
    }
    guard !keepsDeleted else { return nil }
    return longer == .live ? [region.taking(.live)] : interleaving(region, mine, theirs)
  }

  /// Whether two sides' lines are two versions of one addition.
  func addTheSame(_ a: NewLines, _ b: NewLines) -> Bool {
    guard !a.written.isEmpty, !b.written.isEmpty else { return false }
    let others = Set(b.fingerprints)
    let shared = zip(a.written, a.fingerprints).count { a.text.isTelling($0) && others.contains($1) && !baseHas($1) }
    let fewest = min(a.written.count(where: a.text.isTelling), b.written.count(where: b.text.isTelling))
    return defineTheSame(a, b) || (shared > 0 && 2 * shared >= fewest)
      || (a.fingerprints.count == b.fingerprints.count && a.isSubsequence(of: b))
      || (a.isFlat && b.isFlat
        && zip(a.written, a.fingerprints).contains {
          others.contains($1) && !baseHas($1) && a.text[$0].contains(where: \.isLetter)
        })
  }

  /// Whether both define one name that is new, each in its own way.
  private func defineTheSame(_ a: NewLines, _ b: NewLines) -> Bool {
    let names = Set(a.definitions.map(\.fingerprint)).intersection(b.definitions.map(\.fingerprint))
    guard !names.isEmpty else { return false }
    let others = Set(b.fingerprints)
    return zip(a.written, a.fingerprints).contains { line, fingerprint in
      guard let name = NewLines.definition(a.text.content(line)), names.contains(name.fingerprint) else { return false }
      return (!others.contains(fingerprint) || !a.isFlat || !b.isFlat) && !baseDefinitions.contains(name.fingerprint)
    }
  }

  /// The replacement's lines, with the live ones among them: each in place of its twin, or after the last twin.
  private func interleaving(_ region: Region, _ mine: NewLines, _ theirs: NewLines) -> [Patch] {
    var places = Dictionary(grouping: theirs.written.indices, by: { theirs.fingerprints[$0] }).mapValues { $0[...] }
    var next = region.incoming.lowerBound
    return zip(mine.written, mine.fingerprints).map { line, fingerprint in
      let twin = places[fingerprint]?.drop { theirs.written[$0] < next }
      places[fingerprint] = twin
      let place = twin?.first.map { theirs.written[$0]..<theirs.written[$0] + 1 } ?? next..<next
      next = place.upperBound
      return Patch(incoming: place, base: region.base, content: .lines(.live, line..<line + 1))
    }
  }
}
