/// Aligns two short rows of tokens by dynamic programming, and keeps its table between calls.
///
/// Tokens match up to case and normalization. A match counts by its token's weight, and for more if it continues one.
struct Aligner {
  private struct Cell {
    var best: Int32
    /// The best score that ends in a match here.
    var matched: Int32
  }

  private static var continuation: Int32 { 3 }
  private static var impossible: Int32 { -1_000_000 }

  private var table: [Cell] = []
  /// The loose ids of the new tokens.
  private var columns: [UInt32] = []
  /// The last result, going away from its start.
  private(set) var pairs: [Matching.Pair] = []

  /// Aligns `size` tokens of each text, read from `start` in the direction of `step`. The alignment starts there and
  /// ends wherever its score is highest, so with a `skipCost` it stops where the texts stop being alike.
  mutating func align(
    _ matching: Matching, from start: Matching.Pair, size: (old: Int, new: Int), step: Int, skipCost: Int32
  ) {
    let width = size.new + 1
    let cells = (size.old + 1) * width
    if table.count < cells { table = Array(repeating: Cell(best: 0, matched: 0), count: cells) }
    columns.removeAll(keepingCapacity: true)
    for column in 0..<size.new { columns.append(matching.new.looseID(start.new + column * step)) }
    var (peak, peakScore) = (0, Int32(0))
    for column in 0..<width {
      table[column] = Cell(best: -skipCost * Int32(column), matched: column == 0 ? 0 : Self.impossible)
    }
    for row in 1...size.old {
      let token = start.old + (row - 1) * step
      let (id, weight) = (matching.old.looseID(token), Int32(matching.old.extents[token].weight))
      var left = -skipCost * Int32(row)
      table[row * width] = Cell(best: left, matched: Self.impossible)
      for column in 1..<width {
        let cell = row &* width &+ column
        var matched = Self.impossible
        if columns[column &- 1] == id {
          let diagonal = table[cell &- width &- 1]
          let isExact = matching.new.ids[start.new &+ (column &- 1) &* step] == matching.old.ids[token]
          matched = (isExact ? weight : weight / 2) &+ max(diagonal.best, diagonal.matched &+ Self.continuation)
          if matched > peakScore { (peak, peakScore) = (cell, matched) }
        }
        left = max(matched, max(left, table[cell &- width].best) &- skipCost)
        table[cell] = Cell(best: left, matched: matched)
      }
    }
    traceBack(from: peak, width: width, start: start, step: step)
  }

  private mutating func traceBack(from peak: Int, width: Int, start: Matching.Pair, step: Int) {
    pairs.removeAll(keepingCapacity: true)
    var (row, column, isMatch) = (peak / width, peak % width, true)
    while row > 0 && column > 0 {
      let cell = row * width + column
      if isMatch {
        pairs.append((start.old + (row - 1) * step, start.new + (column - 1) * step))
        (row, column) = (row - 1, column - 1)
      } else if table[cell - width].best >= table[cell - 1].best {
        row -= 1
      } else {
        column -= 1
      }
      let next = table[row * width + column]
      isMatch = next.matched + (isMatch ? Self.continuation : 0) >= next.best
    }
    pairs.reverse()
  }
}
