import CaretRebase
import CaretStorage

/// The text around a caret has left its file, and the same turn has put it in another.
///
/// The two files are joined into one text, so that this is a move like any other, for the diff and for the merge:
///
///     base       a: f g │ b: h
///     incoming   a: g   │ b: h f
///     live       a: F g │ b: h          merged   a: g │ b: h F
package struct TextMove: Sendable {
  /// Of the bytes within `reach` of the caret, at least this many must have moved. A `return x` alone proves nothing.
  private static let leastMoved = 32
  private static let reach = 120
  /// Enough lines that no edit and no conflict reaches across it.
  private static let border = Array((0..<8).map { "\ncaretd border \($0) 7f3a9c1e5b2d\n" }.joined().utf8)

  /// The second file, with the typing that was in the text.
  package let target: Rope
  /// In `target`.
  package let selections: [Selection]

  /// - Parameters:
  ///   - selections: in `live`, the first file with its unsaved typing. The first of them decides.
  ///   - first: the file that the text may have left.
  package init?(
    _ selections: [Selection], in live: Rope, first: (before: Rope, after: Rope), second: (before: Rope, after: Rope)
  ) {
    let join = { (a: Rope, b: Rope) in Rope((a.bytes + Self.border + b.bytes)[...]) }
    let merge = Merge(
      join(first.after, second.after), into: join(live, second.before), from: join(first.before, second.before))
    let merged = merge.change.after.bytes
    guard let caret = selections.first?.active, let border = merged.firstRange(of: Self.border) else { return nil }
    let near = max(0, caret - Self.reach)..<min(live.count, caret + Self.reach)
    let moved = merge.change.map.parts(of: near).filter { $0.new >= border.upperBound }.reduce(0) { $0 + $1.length }
    let landed = selections.map(merge.change.carry)
    guard moved >= Self.leastMoved, landed[0].active >= border.upperBound,
      !merge.conflicts.contains(where: { $0.range.upperBound >= border.upperBound })
    else { return nil }
    target = Rope(merged[border.upperBound...])
    self.selections = landed.filter { $0.active >= border.upperBound }.map {
      Selection(
        anchor: ($0.anchor >= border.upperBound ? $0.anchor : $0.active) - border.upperBound,
        active: $0.active - border.upperBound)
    }
  }
}
