import CaretRebase

/// The texts that an editor has passed through while it lacks a rewrite. When it comes back to one, so does the document.
///
///     the editor      x = 'a'  ── erases ──▶  x = 'a  ── retypes ──▶  x = 'a'
///     the document    x = "a"  ────────────▶  x = "a  ─────────────▶  x = "a"
///
/// Merged one by one, those two keys would give `x = "a'`.
struct Trail: Sendable {
  /// How many changes back it reaches.
  static let longest = 256

  /// Where the editor was before one of its changes.
  private struct Stop {
    let seen: Rope
    let lacking: Backlog.Step.Content
    /// Takes that change out of the document's text.
    let undo: EditList
  }

  private var stops: [Stop] = []
  /// The two texts after the last change. A change of any others starts a new trail.
  private var end: (seen: Rope, latest: Rope)?

  var isEmpty: Bool { stops.isEmpty }

  func passed(_ text: Rope) -> Bool { stops.contains { $0.seen == text } }

  /// The editor's `change` crosses `rewrite`. `merge` gives the result, unless the change leads back to a stop.
  func cross(_ change: TextChange, _ rewrite: TextChange, merge: () -> Backlog.Crossing) -> Backlog.Crossing {
    var stops = end?.seen == rewrite.before && end?.latest == rewrite.after ? stops : []
    var crossing: Backlog.Crossing
    if let index = stops.lastIndex(where: { $0.seen == change.after }) {
      let undo = EditList.composing(stops[index...].reversed().map(\.undo)[...])
      crossing = Backlog.Crossing(transformed: TextChange(undo, in: rewrite.after), lacking: stops[index].lacking)
      stops.removeSubrange(index...)
    } else {
      crossing = merge()
      let undo = crossing.transformed.edits.inverted(in: rewrite.after)
      stops = stops.suffix(Self.longest - 1) + [Stop(seen: change.before, lacking: .init(rewrite), undo: undo)]
    }
    crossing.trail = Trail(stops: stops, end: (change.after, crossing.transformed.after))
    return crossing
  }
}
