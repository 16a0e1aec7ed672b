import CaretText

/// What the daemon knows of how one view is shown.
package struct Display: Sendable {
  /// Something that the view's client must be told.
  package enum Event: Equatable, Sendable {
    case reveal(Reveal)
  }

  package var rows = RowLayout()
  package var padding = Reveal.Padding()
  private var lastReveal: Int?

  package init() {}

  package mutating func reveal(_ caret: Int, in text: Rope, cause: Reveal.Cause) -> [Event] {
    let id = (lastReveal ?? 0) + 1
    defer { lastReveal = id }
    let padding = cause == .pointer ? Reveal.Padding(linesAbove: 0, linesBelow: 0) : padding
    return [.reveal(Reveal(id: id, supersedes: lastReveal, caret: caret, cause: cause, padding: padding))]
  }

  /// Follows a change of text, in which the primary caret went from `oldCaret` to `newCaret`.
  /// `isOwn` is true for this view's commands and for its own editor's typing.
  package mutating func carry(through change: TextChange, oldCaret: Int, newCaret: Int, isOwn: Bool) -> [Event] {
    guard !isOwn, change.before.position(at: oldCaret, .utf32) != change.after.position(at: newCaret, .utf32) else {
      return []
    }
    return reveal(newCaret, in: change.after, cause: .rebase)
  }
}
