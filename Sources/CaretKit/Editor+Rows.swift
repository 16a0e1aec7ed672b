import CaretEditing
import CaretLayout
import CaretText

/// Rows: wrapped at `Settings.wrapColumn`, or as the view has laid them out.
extension Editor {
  /// Which row an offset is on where a row wraps, since the end of one is the start of the next.
  public enum Affinity: Sendable {
    /// The upper row.
    case upstream
    /// The lower row.
    case downstream

    var side: Side { self == .upstream ? .left : .right }
  }

  /// A row that a view has laid out itself.
  public struct Row: Equatable, Sendable {
    /// Its text, on one line and without the line break.
    public var range: Range<Int>
    /// The x of a caret at each of some offsets on the row. Up and Down go to the nearest, or without any, by columns.
    public var stops: [Int: Double]

    /// A row with this text and these stops.
    public init(_ range: Range<Int>, stops: [Int: Double] = [:]) {
      self.range = range
      self.stops = stops
    }
  }

  /// The row on which to draw a caret that stands at a wrap.
  public var affinity: Affinity { core.isUpstream ? .upstream : .downstream }

  /// The row that `offset` is on, without its line break.
  public func row(at offset: Int, affinity: Affinity = .downstream) throws(CaretError) -> Range<Int> {
    measured.units(layout.row(at: try measured.bytes(offset), in: core.text, side: affinity.side))
  }

  /// The row that `offset` is on and those below it, up to `count` of them. It ends early only at the end of the text.
  public func rows(from offset: Int, count: Int) throws(CaretError) -> [Range<Int>] {
    guard count >= 0 else { throw CaretError("count must not be negative") }
    let first = layout.row(at: try measured.bytes(offset), in: core.text)
    return layout.rows(from: first, atMost: count, bytes: .max, in: core.text).map(measured.units)
  }

  /// The column, from the left, in which a caret at `offset` is drawn on a grid. Wide characters take two.
  public func column(at offset: Int, affinity: Affinity = .downstream) throws(CaretError) -> Int {
    let place = core.text.graphemeBoundary(at: try measured.bytes(offset), rounding: .left)
    return RowPlacer(core.text, layout).column(
      at: place, onRow: layout.row(at: place, in: core.text, side: affinity.side))
  }

  /// The columns of a grid that `range` covers on the row that `offset` is on, from left to right: what to highlight. Where
  /// directions mix, one range may cover several stretches. A line break is one column wide.
  public func columns(covering range: Range<Int>, inRowAt offset: Int) throws(CaretError) -> [Range<Int>] {
    let row = layout.row(at: try measured.bytes(offset), in: core.text)
    let bytes = try measured.bytes(range.lowerBound)..<measured.bytes(range.upperBound)
    return RowPlacer(core.text, layout).spans(of: bytes, onRow: row)
  }

  /// The position nearest to `column` on the row that `offset` is on: what a tap on a grid means.
  public func position(atColumn column: Double, inRowAt offset: Int) throws(CaretError) -> (
    offset: Int, affinity: Affinity
  ) {
    guard column.isFinite else { throw CaretError("column must be finite") }
    let row = layout.row(at: try measured.bytes(offset), in: core.text)
    let hit = RowPlacer(core.text, layout).hit(atColumn: column, onRow: row)
    return (measured.units(hit.offset), hit.side == .left ? .upstream : .downstream)
  }

  /// Whether the paragraph at `offset` runs right to left.
  public func isRightToLeft(at offset: Int) throws(CaretError) -> Bool {
    RowPlacer(core.text, layout).isRightToLeft(at: try measured.bytes(offset))
  }

  /// Takes the rows of a view that lays out its own text, so that Up, Down and the line commands go by them. Those in
  /// sight and a page on each side are enough. Call it after each layout; with no rows, `wrapColumn` counts again.
  ///
  /// Up to 10,000 rows must ascend, with up to 100,000 stops in all. Every offset must lie between two graphemes.
  public mutating func setRows(_ rows: [Row]) throws(CaretError) {
    guard rows.count <= OwnRows.rowLimit, rows.reduce(0, { $0 + $1.stops.count }) <= OwnRows.stopLimit else {
      throw CaretError("there may be at most \(OwnRows.rowLimit) rows and \(OwnRows.stopLimit) stops")
    }
    let inBytes = try rows.map { (row) throws(CaretError) in
      let (start, end) = (try measured.exactBytes(row.range.lowerBound), try measured.exactBytes(row.range.upperBound))
      let stops = try row.stops.sorted { $0.key < $1.key }.map { (stop) throws(CaretError) in
        guard stop.value.isInReach else { throw CaretError("the stop at \(stop.key) is out of range") }
        return OwnRows.Stop(distance: try measured.exactBytes(stop.key) - start, x: stop.value)
      }
      return OwnRows.Row(start..<end, stops: stops)
    }
    do {
      core.setOwnRows(try OwnRows(checking: inBytes, in: core.text))
    } catch {
      throw CaretError("rows[\(error.row)]: its \(error.part.name) \(error.problem)")
    }
  }

  private var layout: RowLayout { core.display.rows }
}

extension OwnRows.Fault.Part {
  fileprivate var name: String {
    switch self {
    case .start: "start"
    case .end: "end"
    case .stop: "stop"
    }
  }
}
