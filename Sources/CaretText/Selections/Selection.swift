/// A caret or a selected stretch of text. Offsets count UTF-8 bytes from the start of the text, unless the type that
/// takes or gives the selection has another unit.
///
/// The anchor is the end that stays while the selection is extended; the active end is where the caret blinks.
/// Either may come first.
public struct Selection: Hashable, Sendable {
  /// The end that stays.
  public var anchor: Int
  /// The end with the caret.
  public var active: Int

  /// A selection from `anchor` to `active`.
  public init(anchor: Int, active: Int) {
    self.anchor = anchor
    self.active = active
  }

  /// An empty selection.
  public init(caret: Int) { self.init(anchor: caret, active: caret) }

  /// The selected offsets, whatever the direction.
  public var range: Range<Int> { start..<end }

  /// A forward selection.
  package init(_ range: Range<Int>) { self.init(anchor: range.lowerBound, active: range.upperBound) }

  package var start: Int { min(anchor, active) }
  package var end: Int { max(anchor, active) }
  package var isEmpty: Bool { anchor == active }
  package var isBackward: Bool { active < anchor }

  /// A selection of `range` in the direction of this one.
  package func covering(_ range: Range<Int>) -> Selection {
    isBackward ? Selection(anchor: range.upperBound, active: range.lowerBound) : Selection(range)
  }

  /// With each end that lies inside a grapheme moved to one edge of it.
  package func onGraphemeBoundaries(of text: Rope, rounding side: Side) -> Selection {
    let anchor = text.graphemeBoundary(at: anchor, rounding: side)
    return Selection(anchor: anchor, active: isEmpty ? anchor : text.graphemeBoundary(at: active, rounding: side))
  }
}
