import CaretText

/// Keeps the end of a line with the rest of it, when a later line ends in the same way.
///
///     start(server)       start(server, port)     The shortest diff inserts `, port)⏎log(server`,
///                         log(server)             and so makes one line of these two.
extension Matching {
  mutating func keepEndsWithLines() {
    var last: Pair = (-1, -1)
    for i in 0..<old.count where forward[i] >= 0 {
      let j = Int(forward[i])
      if last.old >= 0 && j > last.new && (i, j) != (last.old &+ 1, last.new &+ 1) {
        keepEnd(after: last, startingAt: (i, j))
      }
      if forward[i] >= 0 { last = (i, Int(forward[i])) }
    }
  }

  /// Two matches follow each other. If a line ends between them in only one text, the other's line may have lost its end.
  private mutating func keepEnd(after last: Pair, startingAt next: Pair) {
    guard let oldEnd = old.lineEnd(after: last.old), let newEnd = new.lineEnd(after: last.new),
      (next.old < oldEnd) != (next.new < newEnd)
    else { return }
    let isSplit = next.old < oldEnd
    let count = isSplit ? oldEnd - next.old : newEnd - next.new
    let end: Pair = (oldEnd - count, newEnd - count)
    guard end.old > last.old, end.new > last.new,
      (0..<count).allSatisfy({ areEqual(end.old + $0, end.new + $0) }),
      (isSplit ? backward[end.new..<newEnd] : forward[end.old..<oldEnd]).allSatisfy({ $0 < 0 }),
      (0..<count).allSatisfy({ next.old + $0 < old.count && forward[next.old + $0] == next.new + $0 }),
      // A bracket must close what it closed before.
      old.nesting(of: last.old + 1..<end.old) == new.nesting(of: last.new + 1..<end.new)
    else { return }
    let weight = { [old, forward] (tokens: Range<Int>) in
      tokens.reduce(0) { $0 + (forward[$1] >= 0 ? old.extents[$1].weight : 0) }
    }
    let start = old.line(around: last.old, reach: Self.longestLine).lowerBound
    guard weight(start..<last.old + 1) >= weight(next.old..<next.old + count) else { return }
    for offset in 0..<count { pair(end.old + offset, end.new + offset) }
  }
}

extension Tokens {
  /// Nil in a very long line.
  fileprivate func lineEnd(after index: Int) -> Int? {
    (index + 1...index + Matching.longestLine).first { breaks(before: $0) > 0 }
  }

  fileprivate func nesting(of tokens: Range<Int>) -> Int { tokens.reduce(0) { $0 + (mark($1)?.nesting ?? 0) } }
}
