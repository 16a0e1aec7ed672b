import CaretText

/// The segments of a short stretch of text, which is all that ICU is ever shown.
///
/// A window ends where a break is certain whatever lies beyond, such as after a space, so it mostly holds one word.
/// Where there is no such place, it is a cell of a fixed grid with a margin of context on each side, and answers only
/// for the cell. The grid makes an answer independent of the questions asked before.
struct SegmentWindow {
  struct Size {
    var cell: Int
    var margin: Int
  }

  /// Dictionary scripts cost about 50 ns a byte, so the first try is small.
  static let small = Size(cell: 256, margin: 384)
  /// For a segment that outgrows the small window. One longer than this margin may be cut.
  static let large = Size(cell: 4 << 10, margin: 8 << 10)

  private let rule: SegmentRule
  private let range: Range<Int>
  private let trusted: Range<Int>
  private let isCertain: (start: Bool, end: Bool)
  /// Counted from the window's start.
  private let cuts: [SegmentRule.Cut]

  var length: Int { range.count }

  init(around offset: Int, in text: Rope, by rule: SegmentRule, size: Size) {
    let cell = offset / size.cell * size.cell..<(offset / size.cell + 1) * size.cell
    let origin = text.scalarStart(at: cell.lowerBound - size.margin)
    let context = text.bytes(in: origin..<text.scalarStart(at: cell.upperBound + size.margin))
    let (part, cuts) = context.withUnsafeBufferPointer { bytes in
      var start = offset - origin
      var end = offset - origin + 1
      while start > 0 && !rule.isCertainBreak(in: bytes, at: start) { start -= 1 }
      while end < bytes.count && !rule.isCertainBreak(in: bytes, at: end) { end += 1 }
      return (start..<end, rule.cuts(in: bytes.view(start..<end)))
    }
    self.rule = rule
    self.cuts = cuts
    range = origin + part.lowerBound..<origin + part.upperBound
    isCertain = (part.lowerBound > 0 || origin == 0, part.upperBound < context.count || range.upperBound == text.count)
    trusted = isCertain == (true, true) ? range : range.clamped(to: cell)
  }

  func answers(_ offset: Int, by rule: SegmentRule) -> Bool { rule == self.rule && trusted.contains(offset) }

  /// `isCut` tells that the segment may go on outside the window.
  func segment(at offset: Int) -> (Segment, isCut: Bool) {
    let index = cuts.partitionPoint { range.lowerBound + $0.end > offset }
    let start = range.lowerBound + (index > 0 ? cuts[index - 1].end : 0)
    return (
      Segment(range: start..<range.lowerBound + cuts[index].end, isUnit: cuts[index].isUnit),
      (index == 0 && !isCertain.start) || (index == cuts.count - 1 && !isCertain.end)
    )
  }
}
