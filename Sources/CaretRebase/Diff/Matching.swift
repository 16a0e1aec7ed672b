import CaretText

/// Pairs tokens of the old text with tokens of the new, in any order, from the surest evidence to the weakest.
struct Matching {
  /// An old token's index and a new token's.
  typealias Pair = (old: Int, new: Int)

  let old: Tokens
  let new: Tokens
  /// Each old token's partner, or -1.
  private(set) var forward: [Int32]
  /// Each new token's partner, or -1.
  private(set) var backward: [Int32]
  /// What aligning gaps may still spend, in table cells. At zero, gaps are only trimmed at their ends.
  var budget: Int

  var hasBudget: Bool { budget > 0 && !Cancellation.isRequested }

  init(old: Tokens, new: Tokens) {
    (self.old, self.new) = (old, new)
    forward = Array(repeating: -1, count: old.count)
    backward = Array(repeating: -1, count: new.count)
    budget = 4_000_000 + 16 * (old.count + new.count)
  }

  mutating func run() {
    for (i, j) in zip(old.stretches, new.stretches) { pair(i, j) }
    grow(from: (0, 0), step: 1)
    grow(from: (old.count - 1, new.count - 1), step: -1)
    for (i, j) in zip(old.stretches, new.stretches) { claimRun(through: (i, j)) }
    matchUniqueRuns(length: 24)
    if Cancellation.isRequested { return }
    matchUniqueRuns(length: 8)
    matchUniqueLines()
    alignGaps()
    if Cancellation.isRequested { return }
    matchUniqueGaps()
    settleBoundaries()
    let edited = matchEditedLines()
    let moved = matchMovedItems()
    let rejoined = keepValuesWithNames()
    if edited || moved || rejoined { alignGaps() }
    if keepBodiesWithHeads() { alignGaps() }
    keepEndsWithLines()
    releaseScraps()
  }

  /// Lets each run, the short ones too, take the start of its first line from the run before it.
  private mutating func settleBoundaries() {
    for i in 1..<max(1, old.count)
    where forward[i] > 0 && forward[i &- 1] != forward[i] &- 1 && old.breaks(before: i) == 0 {
      grow(from: (i - 1, Int(forward[i]) - 1), step: -1)
    }
  }

  mutating func release(_ i: Int) {
    if forward[i] >= 0 { backward[Int(forward[i])] = -1 }
    forward[i] = -1
  }

  /// Pairs two tokens, leaving their earlier partners free.
  @inline(__always) mutating func pair(_ i: Int, _ j: Int) {
    release(i)
    if backward[j] >= 0 { forward[Int(backward[j])] = -1 }
    forward[i] = Int32(truncatingIfNeeded: j)
    backward[j] = Int32(truncatingIfNeeded: i)
  }

  @inline(__always) func areEqual(_ i: Int, _ j: Int) -> Bool {
    i >= 0 && j >= 0 && i < old.count && j < new.count && old.ids[i] == new.ids[j]
  }

  /// Whether two tokens stand for the same equal stretch.
  func areTwinStretches(_ i: Int, _ j: Int) -> Bool {
    let number = old.stretches.partitionPoint { $0 >= i }
    return number < old.stretches.count && old.stretches[number] == i && new.stretches[number] == j
  }

  /// Pairs equal tokens from `start` on for as long as both are free, and gives the first that it left.
  mutating func pairWhileFree(from start: Pair, step: Int) -> Pair {
    var (i, j) = start
    forward.withUnsafeMutableBufferPointer { [old, new] forward in
      backward.withUnsafeMutableBufferPointer { backward in
        while old.ids.indices.contains(i), new.ids.indices.contains(j), old.ids[i] == new.ids[j],
          forward[i] < 0, backward[j] < 0
        {
          forward[i] = Int32(truncatingIfNeeded: j)
          backward[j] = Int32(truncatingIfNeeded: i)
          (i, j) = (i &+ step, j &+ step)
        }
      }
    }
    return (i, j)
  }

  @inline(__always) func areFree(_ i: Int, _ j: Int) -> Bool { forward[i] < 0 && backward[j] < 0 }

  /// The longest ranges of tokens that have no partner, of at least `shortest` tokens.
  static func freeRanges(_ partners: [Int32], shortest: Int = 1) -> [Range<Int>] {
    var ranges: [Range<Int>] = []
    partners.withUnsafeBufferPointer { partners in
      var index = 0
      while index < partners.count {
        // Most have partners, so they are passed eight at a time.
        while index &+ 8 <= partners.count && partners[index..<index &+ 8].reduce(0, |) >= 0 { index &+= 8 }
        while index < partners.count && partners[index] >= 0 { index &+= 1 }
        let start = index
        while index < partners.count && partners[index] < 0 { index &+= 1 }
        if index - start >= shortest { ranges.append(start..<index) }
      }
    }
    return ranges
  }
}
