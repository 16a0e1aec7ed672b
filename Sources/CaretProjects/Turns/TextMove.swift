import CaretRebase
import CaretStorage

/// The text around a caret has left its file, and the same turn has put it in another.
///
/// The two files are diffed as one text, so that this is a move like any other. The typing in the lines that moved is then
/// merged into them at their new place:
///
///     before   a: f g │ b: h
///     after    a: g   │ b: h f
///     live     a: F g                    target   b: h F
package struct TextMove: Sendable {
  /// At least this many bytes must have moved. A `return x` alone proves nothing.
  private static let leastMoved = 32

  /// The second file, with the typing that was in the text.
  package let target: Rope
  /// In `target`.
  package let selections: [Selection]
  /// What else `live` has changed, and so must stay in the first file.
  package let leftBehind: [Range<Int>]

  /// - Parameters:
  ///   - selections: in `live`, the first file with its unsaved typing. The first of them decides.
  ///   - first: the file that the text may have left.
  package init?(
    _ selections: [Selection], in live: Rope, first: (before: Rope, after: Rope), second: (before: Rope, after: Rope)
  ) {
    guard let caret = selections.first?.active else { return nil }
    let untyping = TextChange(from: live, to: first.before.bytes[...])
    guard let (old, new) = Self.lines(around: untyping.carry(Selection(caret: caret)).active, first, second) else {
      return nil
    }

    // Lines that were typed at either end go along if the caret is in them.
    let typing = untyping.edits.inverted(in: live)
    let map = PositionMap(typing, oldLength: first.before.count)
    let (inner, outer) = (
      (map.map(old.lowerBound, sticking: .right), map.map(old.upperBound, sticking: .left)),
      (map.map(old.lowerBound, sticking: .left), map.map(old.upperBound, sticking: .right))
    )
    let start = live.lineRange(at: caret < inner.0 ? outer.0 : inner.0).lowerBound
    let end = caret > inner.1 || inner.1 != live.lineRange(at: inner.1).lowerBound ? outer.1 : inner.1
    guard start <= caret && caret <= end else { return nil }

    let part = { (text: Rope, range: Range<Int>) in Rope(text.bytes(in: range)[...]) }
    let merge = Merge(part(second.after, new), into: part(live, start..<end), from: part(first.before, old))
    guard merge.conflicts.isEmpty else { return nil }
    target = second.after.applying(EditList([Edit(new, text: merge.change.after.bytes[...])]))
    self.selections = selections.filter { (start...end).contains($0.active) }.map {
      let landed = merge.change.carry(
        Selection(anchor: min(max($0.anchor, start), end) - start, active: $0.active - start))
      return Selection(anchor: landed.anchor + new.lowerBound, active: landed.active + new.lowerBound)
    }
    leftBehind = untyping.edits.map(\.range).filter { !(start..<end).encloses($0) }
  }

  /// The whole lines around an offset of the first file that have gone to the second, before and after.
  private static func lines(
    around offset: Int, _ first: (before: Rope, after: Rope), _ second: (before: Rope, after: Rope)
  )
    -> (old: Range<Int>, new: Range<Int>)?
  {
    let border = first.after.count + 1
    let change = TextChange(
      from: Rope((first.before.bytes + [.lf] + second.before.bytes)[...]),
      to: (first.after.bytes + [.lf] + second.after.bytes)[...])
    var runs: [[PositionMap.Segment]] = [[]]
    for part in change.map.parts(of: 0..<first.before.count) where part.length > 0 {
      let skipped = max(0, border - part.new)
      if skipped > 0 || part.new < runs[runs.count - 1].last?.newEnd ?? 0 { runs.append([]) }
      guard skipped < part.length else { continue }
      runs[runs.count - 1].append(
        PositionMap.Segment(old: part.old + skipped, new: part.new + skipped - border, length: part.length - skipped))
    }
    let whole = { (text: Rope, range: Range<Int>) -> Range<Int> in
      let bytes = text.bytes(in: range)
      let start = range.lowerBound + bytes.prefix(while: \.isWhitespace).count
      let last = text.line(at: max(start, range.upperBound - 1 - bytes.reversed().prefix(while: \.isWhitespace).count))
      return text.lineRange(at: start).lowerBound..<(last + 1 < text.lineCount ? text.lineStart(last + 1) : text.count)
    }
    for run in runs where run.reduce(0, { $0 + $1.length }) >= leastMoved {
      let old = whole(first.before, run[0].old..<run[run.count - 1].oldEnd)
      if old.touches(offset..<offset) { return (old, whole(second.after, run[0].new..<run[run.count - 1].newEnd)) }
    }
    return nil
  }
}
