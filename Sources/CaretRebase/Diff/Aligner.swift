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
  /// The ids of the new tokens.
  private var columns: [(loose: UInt32, exact: UInt32)] = []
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
    for column in 0..<size.new {
      let token = start.new + column * step
      columns.append((matching.new.looseID(token), matching.new.ids[token]))
    }
    // Most of a hard diff's time is spent here, so only a debug build checks the indices.
    let peak = table.withUnsafeMutableBufferPointer { [columns] table in
      columns.withUnsafeBufferPointer { columns in
        Self.fill(table, columns: columns, rows: size.old, skipCost: skipCost) { row in
          let token = start.old + row * step
          return (matching.old.looseID(token), matching.old.ids[token], Int32(matching.old.extents[token].weight))
        }
      }
    }
    traceBack(from: peak, width: width, start: start, step: step)
  }

  /// Gives the cell of the best match.
  @inline(__always) private static func fill(
    _ table: UnsafeMutableBufferPointer<Cell>, columns: UnsafeBufferPointer<(loose: UInt32, exact: UInt32)>, rows: Int,
    skipCost: Int32, token: (Int) -> (loose: UInt32, exact: UInt32, weight: Int32)
  ) -> Int {
    let width = columns.count + 1
    var (peak, peakScore) = (0, Int32(0))
    for column in 0..<width {
      table[column] = Cell(best: -skipCost * Int32(column), matched: column == 0 ? 0 : impossible)
    }
    for row in 1...rows {
      let (loose, exact, weight) = token(row - 1)
      var left = -skipCost * Int32(row)
      var cell = row * width
      table[cell] = Cell(best: left, matched: impossible)
      for column in columns {
        cell &+= 1
        var matched = impossible
        if column.loose == loose {
          let diagonal = table[cell &- width &- 1]
          matched =
            (column.exact == exact ? weight : weight / 2) &+ max(diagonal.best, diagonal.matched &+ continuation)
          if matched > peakScore { (peak, peakScore) = (cell, matched) }
        }
        left = max(matched, max(left, table[cell &- width].best) &- skipCost)
        table[cell] = Cell(best: left, matched: matched)
      }
    }
    return peak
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
