import CaretText

/// Keeps the lines of a block with its head, however well a line of another block fits them.
///
///     web:          db:         Both `port: 80` are in order as they stand,
///       port: 80      port: 80  but each belongs to a head that moved.
///     db:           web:
///       port: 80      port: 80
extension Matching {
  /// With more jumps the lines were shuffled, and blocks say nothing.
  private static let mostJumps = 10_000
  /// A block with more strays was rewritten, and is left as it is matched.
  private static let mostStrays = 64
  /// The percentage of their weight that two strays must share if they follow the same line, and if they do not.
  private static let leastStrayLikeness = (inPlace: 60, elsewhere: 80)
  /// The percentage of what a stray has matched outside its block that a line inside must match to be its twin. With
  /// less, the stray has moved, and something else stands in its place.
  private static let leastTwinShare = 80

  /// A line that is matched outside the block of its head's partner, or is mostly unmatched.
  private struct Stray {
    var tokens: Range<Int>
    var weight: Int
    /// The weight that it has matched inside that block.
    var held: Int
    /// The weight that it has matched outside.
    var away: Int
    /// The new line of the last sibling before it that is no stray, or else of the head.
    var place: Int
    /// How many strays have that place before it.
    var rank: Int
  }

  /// Goes from the outside in, so a head has been put right before its own block is. Returns whether it paired any.
  mutating func keepBodiesWithHeads() -> Bool {
    var jumps = jumps()[...]
    guard hasBudget, (1...Self.mostJumps).contains(jumps.count) else { return false }
    let trees = (old: LineTree(old), new: LineTree(new))
    var aligner = Aligner()
    var foundAny = matchRenamedHeads(trees.old, trees.new)
    if foundAny { jumps = self.jumps()[...] }
    for head in trees.old.lines.indices where trees.old.isHead(head) && hasBudget {
      let block = trees.old.block(of: head)
      jumps = jumps.drop { $0.upperBound < block.lowerBound }
      guard let jump = jumps.first, jump.lowerBound <= block.upperBound,
        let newHead = partner(ofLine: trees.old.lines[head].tokens, in: trees.new),
        trees.new.isHead(newHead)
      else { continue }
      let newBlock = trees.new.block(of: newHead)
      let oldStrays = Self.strays(under: head, in: trees.old, of: old, partners: forward, home: newBlock) {
        partner(ofLine: trees.old.lines[$0].tokens, in: trees.new) ?? newHead
      }
      guard (1...Self.mostStrays).contains(oldStrays.count) else { continue }
      budget -= newBlock.count
      let newStrays = Self.strays(under: newHead, in: trees.new, of: new, partners: backward, home: block) { $0 }
      if newStrays.count <= Self.mostStrays && match(oldStrays, newStrays, &aligner) { foundAny = true }
    }
    return foundAny
  }

  /// The old tokens between each two matches that are out of order, or have the first word of a line between them in
  /// either text. Only there can a match leave its block.
  private func jumps() -> [Range<Int>] {
    let startsLine = { (token: Tokens.Extent) in token.breaksBefore > 0 && !token.isLoneMark }
    var jumps: [Range<Int>] = []
    var next: Pair = (0, 0)
    for i in 0...old.count where jumps.count <= Self.mostJumps {
      let j = i < old.count ? Int(forward[i]) : new.count
      guard j >= 0 else { continue }
      if (i, j) != next,
        j < next.new || old.extents[next.old..<i].contains(where: startsLine)
          || new.extents[next.new..<j].prefix(Self.longestLine).contains(where: startsLine)
      {
        jumps.append(next.old..<i)
      }
      next = (i &+ 1, j &+ 1)
    }
    return jumps
  }

  /// The new line that holds more than half of an old line's weight, or both its ends, as after a long name changed.
  private func partner(ofLine line: Range<Int>, in tree: LineTree) -> Int? {
    var (weight, most, best) = (0, 0, 0)
    var (current, tokens, held) = (0, 0..<0, 0)
    for index in line {
      weight += old.extents[index].weight
      let partner = Int(forward[index])
      guard partner >= 0 else { continue }
      if !tokens.contains(partner) {
        current = tree.line(of: partner)
        (tokens, held) = (tree.lines[current].tokens, current == best ? most : 0)
      }
      held += old.extents[index].weight
      if held > most { (most, best) = (held, current) }
    }
    guard most > 0, case let other = tree.lines[best].tokens else { return nil }
    let holdsEnds = forward[line.lowerBound] == other.lowerBound && forward[line.upperBound - 1] == other.upperBound - 1
    return 2 * most > weight || holdsEnds ? best : nil
  }

  private static func strays(
    under head: Int, in tree: LineTree, of tokens: Tokens, partners: [Int32], home: Range<Int>,
    newLine: (Int) -> Int
  ) -> [Stray] {
    var strays: [Stray] = []
    var (settled, rank) = (head, 0)
    for child in tree.children(of: head) where strays.count <= mostStrays {
      let line = tree.lines[child].tokens
      var (weight, held, away) = (0, 0, 0)
      for index in line {
        let (partner, own) = (Int(partners[index]), tokens.extents[index].weight)
        weight &+= own
        if home.contains(partner) { held &+= own } else if partner >= 0 { away &+= own }
      }
      if (away > 0 || 2 * held < weight) && line.count <= longestLine {
        let place = rank > 0 ? strays[strays.count - 1].place : newLine(settled)
        strays.append(Stray(tokens: line, weight: weight, held: held, away: away, place: place, rank: rank))
        rank += 1
      } else {
        (settled, rank) = (child, 0)
      }
    }
    return strays
  }

  /// Pairs the strays of two blocks, the likest first, and among those the nearest. Returns whether it paired any.
  private mutating func match(_ oldStrays: [Stray], _ newStrays: [Stray], _ aligner: inout Aligner) -> Bool {
    var found: [(margin: Int, distance: Int, lines: Pair)] = []
    // A bit for each token of a line, which rules out most pairs without aligning them.
    let bit = { (id: UInt32) in UInt64(1) &<< id }
    let sketches = newStrays.map { new.ids[$0.tokens].reduce(0) { $0 | bit($1) } }
    for (a, line) in oldStrays.enumerated() where hasBudget {
      budget -= line.tokens.count * newStrays.count
      for (b, other) in newStrays.enumerated() {
        let least = line.place == other.place ? Self.leastStrayLikeness.inPlace : Self.leastStrayLikeness.elsewhere
        let total = line.weight + other.weight
        guard 200 * min(line.weight, other.weight) >= least * total else { continue }
        let most = line.tokens.reduce(0) { $0 + (sketches[b] & bit(old.ids[$1]) != 0 ? old.extents[$1].weight : 0) }
        guard 200 * most >= least * total else { continue }
        let shared = sharedWeight(line.tokens, other.tokens, &aligner)
        guard 200 * shared >= least * total, 2 * shared > line.held + other.held,
          100 * shared >= Self.leastTwinShare * max(line.away, other.away)
        else { continue }
        found.append((200 * shared / total - least, abs(line.rank - other.rank), (a, b)))
      }
    }
    var taken = (old: Set<Int>(), new: Set<Int>())
    for (a, b) in found.sorted(by: { ($1.margin, $0.distance) < ($0.margin, $1.distance) }).map(\.lines)
    where !taken.old.contains(a) && !taken.new.contains(b) {
      taken.old.insert(a)
      taken.new.insert(b)
      _ = sharedWeight(oldStrays[a].tokens, newStrays[b].tokens, &aligner)
      for (i, j) in aligner.pairs { pair(i, j) }
    }
    return !found.isEmpty
  }
}
