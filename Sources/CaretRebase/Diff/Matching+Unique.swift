/// Matches what stands once in each text, wherever it stands. This is what follows moved text.
extension Matching {
  /// Beyond this many runs, a sample of them chosen by content is looked up, which keeps the table in the cache.
  private static let mostRuns = 1 << 16
  /// How far into another run's tokens a run looks for a better place for their boundary.
  private static let longestContest = 64

  mutating func matchUniqueRuns(length: Int) {
    let oldRanges = Self.freeRanges(forward, shortest: length)
    guard !oldRanges.isEmpty else { return }
    let newRanges = Self.freeRanges(backward, shortest: length)
    for seed in uniqueRuns(oldRanges, newRanges, length: length) where areFree(seed.old, seed.new) {
      claimRun(through: seed)
    }
  }

  /// Where the runs of `length` tokens start that are unique in both lists of ranges, in the old order.
  func uniqueRuns(_ oldRanges: [Range<Int>], _ newRanges: [Range<Int>], length: Int) -> [Pair] {
    let total = oldRanges.reduce(0) { $0 + $1.count }
    var oneIn = length > 8 ? 4 : 1
    while total / oneIn > Self.mostRuns { oneIn *= 2 }
    var keys = UniqueKeys(expecting: total / oneIn)
    Self.forEachRun(of: old.ids, in: oldRanges, length: length, oneIn: oneIn) { keys.add($0, old: $1) }
    Self.forEachRun(of: new.ids, in: newRanges, length: length, oneIn: oneIn) { keys.add($0, new: $1) }
    return keys.pairs.filter { areEqual($0.old, $0.new) }
  }

  /// Matches the lines that still have a free token and are unique among those, however short.
  mutating func matchUniqueLines() {
    let oldLines = Self.openLines(of: old, partners: forward)
    guard !oldLines.isEmpty else { return }
    matchUnique(oldLines, Self.openLines(of: new, partners: backward))
  }

  /// Matches a phrase that left one place whole and came to another whole, though it is too short for a run.
  mutating func matchUniqueGaps() {
    let oldGaps = Self.freeRanges(forward, shortest: 3).filter { old.extents[$0].contains { !$0.isLoneMark } }
    if !oldGaps.isEmpty { matchUnique(oldGaps, Self.freeRanges(backward, shortest: 3)) }
  }

  private mutating func matchUnique(_ oldRanges: [Range<Int>], _ newRanges: [Range<Int>]) {
    var keys = UniqueKeys(expecting: oldRanges.count)
    for (number, range) in oldRanges.enumerated() { keys.add(Self.key(old.ids[range]), old: number) }
    for (number, range) in newRanges.enumerated() { keys.add(Self.key(new.ids[range]), new: number) }
    for (a, b) in keys.pairs {
      for (i, j) in zip(oldRanges[a], newRanges[b]) where areEqual(i, j) { pair(i, j) }
    }
  }

  mutating func claimRun(through seed: Pair) {
    pair(seed.old, seed.new)
    grow(from: (seed.old + 1, seed.new + 1), step: 1)
    grow(from: (seed.old - 1, seed.new - 1), step: -1)
  }

  /// Pairs equal tokens from `start` on. Where they belong to another run already, it takes them only to put the
  /// boundary of the two runs at a stronger line break.
  mutating func grow(from start: Pair, step: Int) {
    let (i, j) = pairWhileFree(from: start, step: step)
    let behind = step > 0 ? 0 : 1
    var (best, taken) = (old.breaks(before: i + behind) + new.breaks(before: j + behind), 0)
    for count in 1...Self.longestContest {
      let (lastOld, lastNew) = (i + (count - 1) * step, j + (count - 1) * step)
      guard areEqual(lastOld, lastNew), forward[lastOld] != lastNew else { break }
      let strength = old.breaks(before: lastOld + step + behind) + new.breaks(before: lastNew + step + behind)
      if strength > best { (best, taken) = (strength, count) }
    }
    for count in 0..<taken { pair(i + count * step, j + count * step) }
  }

  /// Lines with a free token. One of a lone character is left out: a brace that went here and came there did not move.
  private static func openLines(of tokens: Tokens, partners: [Int32]) -> [Range<Int>] {
    var lines: [Range<Int>] = []
    var done = 0
    for range in freeRanges(partners) where range.upperBound > done {
      var start = max(range.lowerBound, done)
      while start > done && tokens.breaks(before: start) == 0 { start -= 1 }
      while start < range.upperBound {
        done = start + 1
        while tokens.breaks(before: done) == 0 { done += 1 }
        if done - start > 1 || !tokens.extents[start].isLoneMark { lines.append(start..<done) }
        start = done
      }
    }
    return lines
  }

  private static var multiplier: UInt64 { Tokens.multiplier }

  private static func key(_ ids: ArraySlice<UInt32>) -> UInt64 { ids.reduce(1) { ($0 &+ UInt64($1)) &* multiplier } }

  @inline(__always) private static func forEachRun(
    of ids: [UInt32], in ranges: [Range<Int>], length: Int, oneIn: Int, _ body: (UInt64, Int) -> Void
  ) {
    let leaving = (0..<length).reduce(UInt64(1)) { power, _ in power &* multiplier }
    let sample = UInt64(oneIn - 1) << 20
    for range in ranges where range.count >= length {
      var hash: UInt64 = 0
      for id in ids[range.prefix(length - 1)] { hash = (hash &+ UInt64(id)) &* multiplier }
      for start in range.dropLast(length - 1) {
        hash = (hash &+ UInt64(ids[start &+ length &- 1])) &* multiplier
        if hash & sample == 0 { body(hash, start) }
        hash &-= UInt64(ids[start]) &* leaving
      }
    }
  }
}
