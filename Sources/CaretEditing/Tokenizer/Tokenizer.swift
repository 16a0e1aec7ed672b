import CaretLayout
import CaretText

/// Finds the units of one text. Every command and gesture asks it, so they all agree on what a word is.
///
/// A forward boundary is the end of a unit and a backward boundary is its start. Text between units, such as the
/// blanks between words, belongs to none:
///
///     one, two     forward: one‸, two‸     backward: ‸one, ‸two
///
/// It remembers the last stretch that it read, so keep one for a series of nearby questions, on one thread.
package final class Tokenizer {
  /// How many bytes a search passes over without finding a unit. Then it answers with the place that it reached.
  package static let longestGap = 16 << 10

  package let text: Rope
  package let profile: Profile
  package let rows: RowLayout
  /// Roughly how many bytes have been examined, for callers that bound their work.
  var work = 0
  /// Where the same text is drawn.
  private(set) lazy var placer = RowPlacer(text, rows)
  /// The last window read at each size.
  private var windows: (small: SegmentWindow?, large: SegmentWindow?)

  package init(_ text: Rope, profile: Profile = .cocoa, rows: RowLayout = RowLayout()) {
    self.text = text
    self.profile = profile
    self.rows = rows
  }

  /// The nearest boundary strictly past `offset`; nil if no unit lies that way.
  package func boundary(from offset: Int, of granularity: Granularity, _ direction: Direction) -> Int? {
    let isForward = direction == .forward
    guard isForward ? offset < text.count : offset > 0 else { return nil }
    switch granularity {
    case .character:
      return isForward ? text.graphemeBoundary(after: offset) : text.graphemeBoundary(before: offset)
    case .subword, .word, .sentence:
      var reached = offset
      while isForward ? reached < text.count : reached > 0 {
        let segment = segment(at: isForward ? reached : reached - 1, of: granularity)
        reached = isForward ? segment.range.upperBound : segment.range.lowerBound
        if segment.isUnit || abs(reached - offset) >= Self.longestGap {
          return text.graphemeBoundary(at: reached, rounding: isForward ? .right : .left)
        }
      }
      return nil
    case .line, .paragraph, .document:
      let edge = edge(of: granularity, at: offset, direction, side: isForward ? .right : .left)
      guard edge == offset, let beyond = boundary(from: offset, of: .character, direction) else { return edge }
      return self.edge(of: granularity, at: beyond, direction, side: isForward ? .right : .left)
    }
  }

  /// Whether a unit ends (forward) or starts (backward) at `offset`.
  package func isBoundary(at offset: Int, of granularity: Granularity, _ direction: Direction) -> Bool {
    direction == .forward
      ? range(enclosing: offset, of: granularity, .backward)?.upperBound == offset
      : range(enclosing: offset, of: granularity, .forward)?.lowerBound == offset
  }

  /// Whether the character on that side of `offset` belongs to a unit.
  package func isInside(_ granularity: Granularity, at offset: Int, _ direction: Direction) -> Bool {
    guard let unit = range(enclosing: offset, of: granularity, direction) else { return false }
    return direction == .forward ? offset < unit.upperBound : offset > unit.lowerBound
  }

  /// The unit that holds the character on that side of `offset`. Every offset lies on a line, a paragraph and the
  /// document, even an empty one; for those the direction only chooses a row where it wraps.
  package func range(enclosing offset: Int, of granularity: Granularity, _ direction: Direction) -> Range<Int>? {
    let held = direction == .forward ? offset : offset - 1
    switch granularity {
    case .line, .paragraph, .document:
      return extent(of: granularity, at: offset, side: direction == .forward ? .right : .left)
    case .character, .subword, .word, .sentence:
      guard held >= 0 && held < text.count else { return nil }
      let segment = segment(at: held, of: granularity)
      return segment.isUnit ? wholeGraphemes(segment.range) : nil
    }
  }

  /// The unit, or the stretch between units, that holds the byte at `offset`, which must lie inside the text.
  /// A line or paragraph comes with its line break.
  package func segment(at offset: Int, of granularity: Granularity) -> Segment {
    switch granularity {
    case .character:
      let start = text.graphemeBoundary(at: text.scalarStart(at: offset), rounding: .left)
      return Segment(range: start..<text.graphemeBoundary(after: start), isUnit: true)
    case .line, .paragraph, .document:
      return Segment(range: withLineBreak(extent(of: granularity, at: offset, side: .right)), isUnit: true)
    case .subword, .word, .sentence:
      let rule = SegmentRule(granularity: granularity, profile: profile)
      let near = segment(at: offset, by: rule, size: SegmentWindow.small, cache: &windows.small)
      return near.isCut ? segment(at: offset, by: rule, size: SegmentWindow.large, cache: &windows.large).0 : near.0
    }
  }

  /// The words that lie in `range` or reach into it.
  package func words(in range: Range<Int>) -> [Range<Int>] {
    var words: [Range<Int>] = []
    var offset = range.lowerBound
    while offset < range.upperBound {
      let segment = segment(at: offset, of: .word)
      if segment.isUnit { words.append(segment.range) }
      offset = segment.range.upperBound
    }
    return words
  }

  /// The line, paragraph or document that `offset` lies on, without a line break.
  func extent(of granularity: Granularity, at offset: Int, side: Side) -> Range<Int> {
    guard granularity != .document else { return 0..<text.count }
    guard granularity == .line && rows.wraps else { return text.lineRange(at: offset) }
    work += min(offset - text.lineRange(at: offset).lowerBound, RowLayout.sectionLength) / 8
    return rows.row(at: offset, in: text, side: side)
  }

  func edge(of granularity: Granularity, at offset: Int, _ direction: Direction, side: Side) -> Int {
    let extent = extent(of: granularity, at: offset, side: side)
    return direction == .forward ? extent.upperBound : extent.lowerBound
  }

  /// `range` and the line break that follows it, if one does.
  func withLineBreak(_ range: Range<Int>) -> Range<Int> {
    guard text.byte(at: range.upperBound)?.isLineBreak == true else { return range }
    return range.lowerBound..<text.graphemeBoundary(after: range.upperBound)
  }

  /// Unicode's rules for words and sentences cut a few rare graphemes.
  func wholeGraphemes(_ range: Range<Int>) -> Range<Int> {
    let start = text.graphemeBoundary(at: range.lowerBound, rounding: .left)
    return start..<text.graphemeBoundary(at: range.upperBound, rounding: .right)
  }

  private func segment(
    at offset: Int, by rule: SegmentRule, size: SegmentWindow.Size, cache: inout SegmentWindow?
  ) -> (Segment, isCut: Bool) {
    work += 8
    if let cache, cache.answers(offset, by: rule) { return cache.segment(at: offset) }
    let window = SegmentWindow(around: offset, in: text, by: rule, size: size)
    work += 32 + window.length
    cache = window
    return window.segment(at: offset)
  }
}

/// A unit, or a stretch between units. The segments of one granularity tile the text.
package struct Segment: Equatable, Sendable {
  package var range: Range<Int>
  package var isUnit: Bool
}
