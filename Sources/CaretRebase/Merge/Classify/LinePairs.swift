import CaretText

/// Lines of the base, and the lines that one side made of them.
struct LinePair {
  var base: Range<Int>
  var side: Range<Int>
  /// Whether they are the same to the byte.
  var isSame = false
}

/// Reads off a position map which lines became which. Lines that share text make one pair, so a rewrapped paragraph
/// is one pair, and a line that is gone or new is in none.
struct LinePairs {
  /// How many bytes, whitespace aside, a line of the base has in a line of the side.
  private struct Link {
    var base: Int
    var side: Int
    var visibleCount: Int

    var reversed: Link { Link(base: side, side: base, visibleCount: visibleCount) }
  }

  /// If dropping weak links has not ended after this many rounds, the edited lines count as rewritten.
  private static let mostRounds = 12
  /// A longer stretch is not tested for being the same word in another case.
  private static let longestWord = 256

  private let base: Lines
  private let side: Lines
  private var links: [Link] = []
  private var sameRuns: [LinePair] = []

  init(_ map: PositionMap, base: Lines, side: Lines) {
    self.base = base
    self.side = side
    for block in map.blocks {
      for index in block.segments {
        let segment = map.segments[index]
        read(segment)
        guard index + 1 < block.segments.upperBound else { continue }
        readRespelled(segment.oldEnd..<map.segments[index + 1].old, segment.newEnd..<map.segments[index + 1].new)
      }
    }
  }

  /// In the order of the base. They may cross.
  func pairs() -> [LinePair] {
    var kept = links
    // Dropping one link can part or weaken others.
    for round in 0...Self.mostRounds {
      let count = kept.count
      kept = Self.inOnePlace(withoutScraps(kept), same: sameRuns.map(\.side), lineCount: side.count)
      kept = Self.inOnePlace(kept.map(\.reversed), same: sameRuns.map(\.base), lineCount: base.count).map(\.reversed)
      if kept.count == count { break }
      if round == Self.mostRounds { kept = [] }
    }
    let pairs = (sameRuns + Self.joined(kept)).sorted { $0.base.lowerBound < $1.base.lowerBound }
    return pairs.indices.filter { !isLookAlikeHead(pairs[$0], before: pairs[($0 + 1)...]) }.map { pairs[$0] }
  }

  /// Whether a pair is the heads of two blocks that have nothing in common: `def job():` is no edit of `def other():`.
  private func isLookAlikeHead(_ pair: LinePair, before rest: ArraySlice<LinePair>) -> Bool {
    let (old, new) = (pair.base.upperBound - 1, pair.side.upperBound - 1)
    guard !pair.isSame, base.opensBlock(old), side.opensBlock(new),
      base[pair.base].fingerprint != side[pair.side].fingerprint
    else { return false }
    guard let next = rest.prefix(Lines.reach).first(where: { !base.areBlank($0.base) }),
      let line = base.firstWritten(in: next.base)
    else { return true }
    let isInBlock = { (lines: Lines, head: Int, line: Int) in
      line > head
        && (head + 1...line).prefix(Lines.reach).allSatisfy { lines.isBlank($0) || lines.depth($0) > lines.depth(head) }
    }
    return next.base.lowerBound > pair.base.upperBound && !isInBlock(base, old, line)
      || next.side.lowerBound != pair.side.upperBound && !isInBlock(side, new, next.side.lowerBound)
  }

  private mutating func read(_ segment: Segment) {
    var offset = segment.old
    let distance = segment.new - segment.old
    while offset < segment.oldEnd {
      let line = base.line(at: offset, guess: links.last?.base ?? 0)
      let other = side.line(at: offset + distance, guess: links.last?.side ?? 0)
      let startsBoth = base.start(of: line) == offset && side.start(of: other) == offset + distance
      var count = startsBoth ? base.line(at: segment.oldEnd, guess: line) - line : 0
      // A CR that ends the segment may be half of a CRLF on one side.
      if count > 0 && side.start(of: other + count) != base.start(of: line + count) + distance { count -= 1 }
      if count > 0 {
        sameRuns.append(LinePair(base: line..<line + count, side: other..<other + count, isSame: true))
        offset = base.start(of: line + count)
      } else {
        let end = min(segment.oldEnd, base.start(of: line + 1))
        add(Link(base: line, side: other, visibleCount: base.bytes[offset..<end].visibleCount))
        offset = end
      }
    }
  }

  /// A word that only changed its case, its quotes or its normalization survives too.
  private mutating func readRespelled(_ old: Range<Int>, _ new: Range<Int>) {
    guard !old.isEmpty, !new.isEmpty, old.count <= Self.longestWord, !base.bytes[old.lowerBound].isWhitespace,
      !base.bytes[old].contains(where: \.isLineBreak),
      Folding.scalars(of: Array(base.bytes[old])) == Folding.scalars(of: Array(side.bytes[new]))
    else { return }
    add(Link(base: base.line(at: old.lowerBound), side: side.line(at: new.lowerBound), visibleCount: old.count))
  }

  private mutating func add(_ link: Link) {
    if let last = links.last, last.base == link.base, last.side == link.side {
      links[links.count - 1].visibleCount += link.visibleCount
    } else if link.visibleCount > 0 {
      links.append(link)
    }
  }

  /// Drops the links between two lines that are both mostly new, or of which only one is a comment.
  private func withoutScraps(_ links: [Link]) -> [Link] {
    func mostlyLinked(_ lines: Lines, _ line: (Link) -> Int) -> [Bool] {
      var visibleCount = [Int](repeating: 0, count: lines.count)
      for link in links { visibleCount[line(link)] += link.visibleCount }
      return visibleCount.indices.map { visibleCount[$0] > 0 && 2 * visibleCount[$0] >= lines[$0].visibleCount }
    }
    let (survives, isOld) = (mostlyLinked(base) { $0.base }, mostlyLinked(side) { $0.side })
    return links.filter {
      (survives[$0.base] || isOld[$0.side])
        && (Comments.fills(base.content($0.base)) == Comments.fills(side.content($0.side))
          || Comments.visibleCount(in: base[$0.base]) > 0 && Comments.visibleCount(in: side[$0.side]) > 0)
    }
  }

  /// Lets each line of the base keep its links to one place only: the heaviest run of lines of the side that have
  /// nobody else's text between them. `same` are the side's lines that equal runs take.
  private static func inOnePlace(_ links: [Link], same: [Range<Int>], lineCount: Int) -> [Link] {
    var takenBefore = [Int32](repeating: 0, count: lineCount + 1)
    for link in links { takenBefore[link.side + 1] = 1 }
    for line in same.joined() { takenBefore[line + 1] = 1 }
    for line in 0..<lineCount { takenBefore[line + 1] += takenBefore[line] }

    let sorted = links.sorted { ($0.base, $0.side) < ($1.base, $1.side) }
    var kept: [Link] = []
    var (best, current) = ((links: 0..<0, visibleCount: 0), (links: 0..<0, visibleCount: 0))
    for (index, link) in sorted.enumerated() {
      let isSameLine = index > 0 && sorted[index - 1].base == link.base
      if !isSameLine {
        kept += sorted[best.links]
        best = (0..<0, 0)
      }
      if !isSameLine || takenBefore[link.side] - takenBefore[sorted[index - 1].side] > 1 {
        current = (index..<index, 0)
      }
      current = (current.links.lowerBound..<index + 1, current.visibleCount + link.visibleCount)
      if current.visibleCount > best.visibleCount { best = current }
    }
    return kept + sorted[best.links]
  }

  /// Links that share a line, or lie among one another, become one pair.
  private static func joined(_ links: [Link]) -> [LinePair] {
    func joined(_ pairs: [LinePair], by lines: (LinePair) -> Range<Int>) -> [LinePair] {
      pairs.sorted { lines($0).lowerBound < lines($1).lowerBound }.reduce(into: []) { result, pair in
        guard let last = result.last, lines(last).overlaps(lines(pair)) else { return result.append(pair) }
        result[result.count - 1] = LinePair(base: last.base.hull(pair.base), side: last.side.hull(pair.side))
      }
    }
    var pairs = links.map { LinePair(base: $0.base..<$0.base + 1, side: $0.side..<$0.side + 1) }
    var count = Int.max
    while pairs.count < count {
      count = pairs.count
      pairs = joined(joined(pairs) { $0.side }) { $0.base }
    }
    return pairs
  }
}
