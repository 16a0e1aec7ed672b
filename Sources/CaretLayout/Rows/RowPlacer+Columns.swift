import CaretText

/// What a point on a row means.
package struct Hit: Equatable, Sendable {
  /// The nearest position.
  package var offset: Int
  /// Left if that is the end of a wrapped row, which is also the start of the next.
  package var side: Side
  /// Where the grapheme under the point starts, which is what a double click takes.
  package var grapheme: Int

  package init(_ offset: Int, side: Side = .right, grapheme: Int? = nil) {
    self.offset = offset
    self.side = side
    self.grapheme = grapheme ?? offset
  }
}

/// From positions to the columns in which they are drawn, and back.
extension RowPlacer {
  /// The blanks that hang over the left margin of a right-to-left row are all in column 0.
  package func column(at offset: Int, onRow row: Range<Int>) -> Int { max(0, hangingColumn(at: offset, onRow: row)) }

  /// `column` must be finite.
  package func hit(atColumn column: Double, onRow row: Range<Int>) -> Hit {
    let whole = Int(column.clamped(-1e15, 1e15).rounded(.down))
    let placed = place(atColumn: whole, onRow: row)
    let isWrapped = layout.isWrapped(row, in: text)
    guard !placed.cells.isEmpty else { return Hit(placed.range.lowerBound) }
    let index = min(max(0, placed.columns.partitionPoint { $0 > whole } - 1), placed.cells.count - 1)
    let middle = Double(placed.columns[index] + placed.columns[index + 1]) / 2
    let offset = placed.stops[column < middle ? index : index + 1]
    let isBeside = !(placed.columns[index]..<placed.columns[index + 1]).contains(whole)
    let takesLineBreak = isBeside && offset == row.upperBound && !isWrapped
    return Hit(
      offset, side: offset == row.upperBound && isWrapped ? .left : .right,
      grapheme: takesLineBreak ? offset : placed.cells[index].range.lowerBound)
  }

  /// As `hit`, but never the end of a wrapped row: then the place before it.
  package func offset(nearestColumn column: Double, onRow row: Range<Int>) -> Int {
    stayingOnRow(hit(atColumn: column, onRow: row).offset, row)
  }

  /// The stretches of `row` that `place` takes, which between them fill `columns`. There is at least one.
  func parts(ofRow row: Range<Int>, inColumns columns: Range<Int>) -> [(range: Range<Int>, isPlain: Bool)] {
    var wanted = columns
    if isRightToLeft(at: row.lowerBound) {
      let edge = rightEdge(of: row)
      wanted = edge - columns.upperBound..<edge - columns.lowerBound
    }
    let reached = layout.offset(reachingColumn: wanted.lowerBound, onRow: row, in: text)
    let first = max(row.lowerBound, text.graphemeBoundary(before: reached))
    let end = layout.offset(reachingColumn: max(1, wanted.upperBound), onRow: row, in: text)
    var parts: [(range: Range<Int>, isPlain: Bool)] = []
    var start = first
    repeat {
      let section = section(at: start, onRow: row)
      let part = section.range.clamped(to: row)
      parts.append((section.isPlain ? part.clamped(to: first..<max(first, end)) : part, section.isPlain))
      start = part.upperBound
    } while start < end
    return parts
  }

  func hangingColumn(at offset: Int, onRow row: Range<Int>) -> Int {
    let section = section(at: offset, onRow: row)
    guard !section.isPlain else { return layout.column(at: offset, onRow: row, in: text) }
    let placed = place(section.range.clamped(to: row), ofRow: row)
    return placed.columns[placed.place(of: offset)]
  }

  /// The part of `row` that is drawn in `column`, or nearest to it.
  func place(atColumn column: Int, onRow row: Range<Int>) -> PlacedText {
    let parts = parts(ofRow: row, inColumns: column..<column + 1)
    return place(parts[parts.count - 1].range, ofRow: row)
  }

  func stayingOnRow(_ offset: Int, _ row: Range<Int>) -> Int {
    guard offset == row.upperBound && layout.isWrapped(row, in: text) else { return offset }
    return max(row.lowerBound, step(from: offset, forward: false)?.offset ?? offset)
  }
}
