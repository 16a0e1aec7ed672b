import CICU
import CaretText

/// A row, or a part of a long one, with its graphemes in the order in which they are drawn.
///
/// Each position has exactly one of the places between them. Where two directions meet, it stays with the grapheme
/// that is nested less deeply. With capitals for right-to-left letters, `ab CDE fg` is:
///
///     cells     a   b       E   D   C       f   g
///     stops   0   1   2   3   5   4   6   7   8   9
struct PlacedText {
  struct Cell {
    var range: Range<Int>
    var columns: Int
    /// Its embedding level, which is odd if it runs right to left.
    var level: UInt8

    var isRightToLeft: Bool { level % 2 == 1 }
  }

  let range: Range<Int>
  /// The paragraph's direction.
  let isRightToLeft: Bool
  /// From left to right.
  private(set) var cells: [Cell]
  /// The column of each place: one before each cell, and one after the last.
  private(set) var columns: [Int]
  /// The position at each place.
  private(set) var stops: [Int]
  /// In the order of the text: where each cell starts, and its index in `cells`.
  private let starts: [Int]
  private let order: [Int32]

  /// `logical` tiles `range`. `edge` is the column of the side on which the paragraph starts.
  init(_ logical: [Cell], range: Range<Int>, edge: Int, isRightToLeft: Bool) {
    self.range = range
    self.isRightToLeft = isRightToLeft
    var order = Array(0..<Int32(logical.count))
    caret_bidi_order(logical.map(\.level), Int32(logical.count), &order)
    self.order = order
    starts = logical.map(\.range.lowerBound)
    cells = logical
    for (cell, index) in zip(logical, order) { cells[Int(index)] = cell }
    columns = [isRightToLeft ? logical.reduce(edge) { $0 - $1.columns } : edge]
    for cell in cells { columns.append(columns[columns.count - 1] + cell.columns) }
    stops = Array(repeating: range.upperBound, count: logical.count + 1)
    for index in logical.indices { stops[place(before: index)] = starts[index] }
  }

  /// An index into `stops`. A position inside a grapheme counts as its start.
  func place(of offset: Int) -> Int {
    place(before: offset >= range.upperBound ? cells.count : max(0, starts.partitionPoint { $0 > offset } - 1))
  }

  /// The columns that the graphemes in `part` take, in no order.
  func spans(of part: Range<Int>) -> [Range<Int>] {
    let first = starts.partitionPoint { $0 >= part.lowerBound }
    let end = starts.partitionPoint { $0 >= part.upperBound }
    return order[first..<end].map { columns[Int($0)]..<columns[Int($0) + 1] }
  }

  /// The place of the position before the grapheme that has this index in the order of the text.
  private func place(before index: Int) -> Int {
    if index == 0 { return isRightToLeft ? cells.count : 0 }
    if index == cells.count { return isRightToLeft ? 0 : cells.count }
    let (before, after) = (Int(order[index - 1]), Int(order[index]))
    return cells[after].level <= cells[before].level
      ? after + (cells[after].isRightToLeft ? 1 : 0) : before + (cells[before].isRightToLeft ? 0 : 1)
  }
}
