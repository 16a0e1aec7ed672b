@_exported import CaretText

/// The difference between two versions of a text, made to carry selections from one to the other.
///
/// It follows text that was reindented, rewrapped, renamed or moved. The same two texts always give the same answer.
///
/// ```swift
/// let rebase = Rebase(from: "f(a,b)", to: "f(a, b)")
/// rebase.map(Selection(caret: 4))  // the caret at 5, still before b
/// ```
public struct Rebase: Sendable {
  /// A replacement of some UTF-8 bytes of the old text.
  public struct Edit: Equatable, Sendable {
    /// The bytes that go.
    public let range: Range<Int>
    /// What takes their place.
    public let text: String
  }

  private let old: String
  private let new: String
  private let change: TextChange

  /// Compares two texts, each shorter than 512 MiB.
  public init(from old: String, to new: String) {
    (self.old, self.new) = (old, new)
    change = TextChange(from: Rope(old), to: ArraySlice(new.utf8))
  }

  /// Small edits that turn the old text into the new: ascending, disjoint, and all measured in the old text.
  public var edits: [Edit] { change.edits.map { Edit(range: $0.range, text: String(utf8: $0.text)) } }

  /// Where a selection of the old text lies in the new, on grapheme boundaries. Offsets outside the text are clamped.
  public func map(_ selection: Selection) -> Selection {
    let inside = Selection(
      anchor: change.before.scalarStart(at: selection.anchor), active: change.before.scalarStart(at: selection.active))
    return change.carry(inside).onGraphemeBoundaries(of: change.after, rounding: .right)
  }

  /// Where a range of the old string lies in the new string.
  public func map(_ range: Range<String.Index>) -> Range<String.Index> {
    let offset = { old.utf8.distance(from: old.startIndex, to: $0) }
    let index = { new.utf8.index(new.startIndex, offsetBy: $0) }
    let mapped = map(Selection(anchor: offset(range.lowerBound), active: offset(range.upperBound)))
    return index(mapped.start)..<index(mapped.end)
  }
}
