import CaretText

/// Aligns, in order, the tokens that are still free beside each match.
extension Matching {
  /// A gap whose table would have more cells is subdivided first.
  private static let largestTable = 128 * 128
  /// Subdividing stops at this depth, and the rest is aligned a window at a time.
  private static let deepestSubdivision = 4

  mutating func alignGaps() {
    var aligner = Aligner()
    var parted: [Int] = []
    for gap in Self.freeRanges(forward) {
      let start = gap.lowerBound == 0 ? 0 : Int(forward[gap.lowerBound - 1]) + 1
      var end = start
      while end < new.count && backward[end] < 0 { end += 1 }
      if end == (gap.upperBound == old.count ? new.count : Int(forward[gap.upperBound])) {
        align(gap, start..<end, depth: 0, &aligner)
      } else {
        parted.append(gap.lowerBound)
      }
    }
    guard !parted.isEmpty else { return }
    for start in parted { releaseLineStart(before: start) }
    // Every match gets its own line, then its own paragraph, before any reaches further.
    for breaks in 1...3 {
      for gap in Self.freeRanges(forward) { reach(into: gap, stoppingAt: breaks, &aligner) }
    }
  }

  /// A run that ends a token or two into a line has likely taken a keyword from a definition that moved. One that
  /// also starts there is the line's own.
  private mutating func releaseLineStart(before end: Int) {
    guard old.breaks(before: end) == 0, let start = (max(0, end - 2)..<end).last(where: { old.breaks(before: $0) > 0 }),
      forward[start] == (start == 0 ? 0 : forward[start - 1] + 1)
    else { return }
    for index in start..<end { release(index) }
  }

  /// Lets the two matches around a gap, which are no neighbours in the new text, each take what fits its own side.
  private mutating func reach(into gap: Range<Int>, stoppingAt breaks: Int, _ aligner: inout Aligner) {
    let after = gap.lowerBound == 0 ? 0 : Int(forward[gap.lowerBound - 1]) + 1
    let before = gap.upperBound == old.count ? new.count - 1 : Int(forward[gap.upperBound]) - 1
    for (first, step) in [(Pair(gap.lowerBound, after), 1), (Pair(gap.upperBound - 1, before), -1)] {
      var start = first
      while hasBudget {
        let size = (
          old: Self.freeCount(old, forward, from: start.old, step: step, stoppingAt: breaks),
          new: Self.freeCount(new, backward, from: start.new, step: step, stoppingAt: breaks)
        )
        guard size.old > 0 && size.new > 0 else { break }
        budget -= size.old * size.new
        aligner.align(self, from: start, size: size, step: step, skipCost: 2)
        guard let last = aligner.pairs.last else { break }
        for (i, j) in aligner.pairs { pair(i, j) }
        start = (last.old + step, last.new + step)
      }
    }
  }

  private static func freeCount(
    _ tokens: Tokens, _ partners: [Int32], from start: Int, step: Int, stoppingAt breaks: Int
  )
    -> Int
  {
    var index = start
    while abs(index - start) < 48, partners.indices.contains(index), partners[index] < 0,
      tokens.breaks(before: step > 0 ? index : index + 1) < breaks
    {
      index += step
    }
    return abs(index - start)
  }

  private mutating func align(_ oldGap: Range<Int>, _ newGap: Range<Int>, depth: Int, _ aligner: inout Aligner) {
    var (a, b) = (oldGap, newGap)
    trimStart(&a, &b)
    while let i = a.last, let j = b.last, areEqual(i, j) {
      pair(a.removeLast(), b.removeLast())
    }
    guard !a.isEmpty, !b.isEmpty, hasBudget else { return }
    if a.count * b.count <= Self.largestTable {
      budget -= a.count * b.count
      aligner.align(self, from: (a.lowerBound, b.lowerBound), size: (a.count, b.count), step: 1, skipCost: 0)
      for (i, j) in aligner.pairs { pair(i, j) }
      return
    }
    let anchors = depth < Self.deepestSubdivision ? anchors(a, b) : []
    guard !anchors.isEmpty else { return alignByWindows(a, b, &aligner) }
    for anchor in anchors {
      align(a.lowerBound..<anchor.old, b.lowerBound..<anchor.new, depth: depth + 1, &aligner)
      pair(anchor.old, anchor.new)
      (a, b) = (anchor.old + 1..<a.upperBound, anchor.new + 1..<b.upperBound)
    }
    align(a, b, depth: depth + 1, &aligner)
  }

  /// The longest ordered chain of short runs, else of single tokens, that are unique within the gap.
  private mutating func anchors(_ a: Range<Int>, _ b: Range<Int>) -> [Pair] {
    for length in [3, 1] {
      budget -= 2 * (a.count + b.count)
      let pairs = uniqueRuns([a], [b], length: length)
      if !pairs.isEmpty { return Self.longestChain(of: pairs) }
    }
    return []
  }

  /// The most of `pairs`, which ascend in the old text, that ascend in the new text too.
  static func longestChain(of pairs: [Pair]) -> [Pair] {
    heaviestChain(ranks: ranks(of: pairs.map(\.new))) { _ in 1 }.map { pairs[$0] }
  }

  /// For text with nothing unique in it. Only the first half of each window's result is trusted.
  private mutating func alignByWindows(_ oldGap: Range<Int>, _ newGap: Range<Int>, _ aligner: inout Aligner) {
    var (a, b) = (oldGap, newGap)
    while !a.isEmpty && !b.isEmpty && hasBudget {
      for window in [16, 128] {
        let size = (min(a.count, window), min(b.count, window))
        budget -= size.0 * size.1
        aligner.align(self, from: (a.lowerBound, b.lowerBound), size: size, step: 1, skipCost: 1)
        if aligner.pairs.count * 2 > window { break }
      }
      let trusted = aligner.pairs.prefix((aligner.pairs.count + 1) / 2)
      for (i, j) in trusted { pair(i, j) }
      let last = trusted.last ?? (a.lowerBound + 64, b.lowerBound + 64)
      (a, b) = (a.dropFirst(last.old + 1 - a.lowerBound), b.dropFirst(last.new + 1 - b.lowerBound))
      trimStart(&a, &b)
    }
  }

  private mutating func trimStart(_ a: inout Range<Int>, _ b: inout Range<Int>) {
    while let i = a.first, let j = b.first, areEqual(i, j) {
      pair(a.removeFirst(), b.removeFirst())
    }
  }
}
