import CaretText

typealias Segment = PositionMap.Segment

extension TextChange {
  /// In bytes. What lies this near a difference may be a copy of it, or its block's head.
  private static let margin = 16 << 10
  /// A shorter text is diffed whole.
  private static let shortestTrimmed = 128 << 10

  /// The change to a text that came whole, found by a diff. Its work is bounded by counts and grows about linearly.
  package init(from before: Rope, to text: ArraySlice<UInt8>) {
    self = text.withUnsafeBufferPointer { new in
      let window =
        before.count < Self.shortestTrimmed
        ? 0..<before.count : Self.window(around: before.difference(from: new), in: before)
      let part = new.view(window.lowerBound..<window.upperBound + new.count - before.count)
      return TextChange(map: Self.map(of: before, in: window, becoming: part), in: before) {
        edits, oldRange, newRange in
        edits.append(oldRange, view: new.view(newRange))
      }
    }
  }

  /// The same between two ropes.
  package init(from before: Rope, to after: Rope) {
    let window =
      before.count < Self.shortestTrimmed
      ? 0..<before.count : Self.window(around: after.difference(from: before).old, in: before)
    let map = after.bytes(in: window.lowerBound..<window.upperBound + after.count - before.count)
      .withUnsafeBufferPointer {
        Self.map(of: before, in: window, becoming: $0)
      }
    self.init(map: map, from: before, to: after)
  }

  /// Whole lines, with a margin. Of a long text nothing else is copied or read again.
  private static func window(around range: Range<Int>, in text: Rope) -> Range<Int> {
    let line = { text.lineRange(at: text.scalarStart(at: $0)).lowerBound }
    let end = range.upperBound + margin
    return line(range.lowerBound - margin)..<(end < text.count && line(end) > range.upperBound ? line(end) : text.count)
  }

  private static func map(of before: Rope, in window: Range<Int>, becoming new: ByteView) -> PositionMap {
    let inner = before.bytes(in: window).withUnsafeBufferPointer { survivors($0, new) }
    guard window.count < before.count else { return PositionMap(inner) }
    let start = window.lowerBound
    var segments = [Segment(old: 0, new: 0, length: start)]
    for each in inner { segments.keep(Segment(old: each.old + start, new: each.new + start, length: each.length)) }
    segments.keep(Segment(old: window.upperBound, new: start + new.count, length: before.count - window.upperBound))
    return PositionMap(segments)
  }

  private static func survivors(_ old: ByteView, _ new: ByteView) -> [Segment] {
    var respaced = SegmentBuilder(old: old, new: new)
    return respaced.segmentsIfRespaced() ?? matchedSurvivors(old, new)
  }

  static func matchedSurvivors(_ old: ByteView, _ new: ByteView) -> [Segment] {
    let stretches = EqualStretches(old: old, new: new).find()
    var matching = Matching(
      old: Tokens(old, keepingWhole: stretches.map { $0.old..<$0.oldEnd }),
      new: Tokens(new, keepingWhole: stretches.map { $0.new..<$0.newEnd }))
    matching.run()
    var builder = SegmentBuilder(old: old, new: new)
    return builder.segments(of: matching)
  }
}
