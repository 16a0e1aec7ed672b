import CaretText

/// Where a run of vertical moves wants to land on each row.
package struct Aim: Equatable, Sendable {
  var column: Int
  /// In a client's own points, if it reported the stops of the row where the run began.
  var x: Double?
}

/// Moves that go by what is on screen. Forward is toward the side on which the paragraph's rows end.
extension RowPlacer {
  /// The position at the next place, and the start of the grapheme in between. Nil at the edge of the text.
  package func step(from offset: Int, forward: Bool) -> (offset: Int, passed: Int)? {
    let next = forward ? offset : offset - 1
    guard let byte = text.byte(at: next) else { return nil }
    if !byte.isLineBreak && !section(at: next).isPlain {
      let placed = place(around: next)
      let from = placed.place(of: offset)
      let to = from + (forward == placed.isRightToLeft ? -1 : 1)
      if placed.stops.indices.contains(to) { return (placed.stops[to], placed.cells[min(from, to)].range.lowerBound) }
    }
    let reached = forward ? text.graphemeBoundary(after: offset) : text.graphemeBoundary(before: offset)
    return (reached, min(offset, reached))
  }

  /// Whether steps forward lead from one position to the other.
  package func isPosition(_ first: Int, before second: Int) -> Bool {
    let start = min(first, second)
    guard first != second, text.byte(at: start)?.isLineBreak == false, !section(at: start).isPlain,
      case let placed = place(around: start), max(first, second) <= placed.range.upperBound
    else { return first < second }
    return (placed.place(of: first) < placed.place(of: second)) != placed.isRightToLeft
  }

  package func aim(at offset: Int, onRow row: Range<Int>) -> Aim {
    let stop = stops(onRow: row).min {
      abs(row.lowerBound + $0.distance - offset) < abs(row.lowerBound + $1.distance - offset)
    }
    return Aim(column: mirrored(hangingColumn(at: offset, onRow: row), onRow: row), x: stop?.x)
  }

  /// The nearest stop of `row`; without stops, its first position at or beyond the column. It is never the end of a
  /// wrapped row.
  package func offset(at aim: Aim, onRow row: Range<Int>) -> Int {
    let stops = stops(onRow: row).filter { $0.distance < row.count || !layout.isWrapped(row, in: text) }
    if let x = aim.x, let nearest = stops.min(by: { abs($0.x - x) < abs($1.x - x) }) {
      return row.lowerBound + nearest.distance
    }
    if row.count <= RowLayout.sectionLength && isPlain(from: row.lowerBound, to: row.upperBound) {
      return layout.offset(atColumn: aim.column, onRow: row, in: text)
    }
    let column = mirrored(aim.column, onRow: row)
    let placed = place(atColumn: column, onRow: row)
    let place =
      placed.isRightToLeft
      ? max(0, placed.columns.partitionPoint { $0 > column } - 1)
      : min(placed.cells.count, placed.columns.partitionPoint { $0 >= column })
    return stayingOnRow(placed.stops[place], row)
  }

  private func stops(onRow row: Range<Int>) -> [OwnRows.Stop] { layout.ownRows(of: text)?.stops(onRow: row) ?? [] }

  /// From a column to an aim's, or back. Emacs counts from the side on which a row starts, and so must a view whose
  /// right margin is unknown.
  private func mirrored(_ column: Int, onRow row: Range<Int>) -> Int {
    guard layout.linesShareDirection || layout.margin == nil, isRightToLeft(at: row.lowerBound) else { return column }
    return rightEdge(of: row) - column
  }
}
