/// A request that a client scroll until a caret is in sight.
package struct Reveal: Equatable, Sendable {
  package enum Cause: String, Sendable {
    case selection, command, pointer, rebase, obstruction, layout, agent
  }

  /// The room to leave around the caret.
  package struct Padding: Equatable, Sendable {
    /// The bounds of `linesAbove` and `linesBelow`.
    package static let lines = 0...1_000_000

    package var linesAbove = 1
    package var linesBelow = 1
    package var points = 0.0
  }

  package static let animationMilliseconds = 100

  package var id: Int
  /// The view's previous reveal, whose animation the client stops.
  package var supersedes: Int?
  package var caret: Int
  package var cause: Cause
  package var padding: Padding
  /// Where to scroll, in each direction in which the daemon knows that a scroll is needed.
  package var scrollTop: Double?
  package var scrollLeft: Double?
  /// Set if a stretch of text is to be shown, which starts at `caret`.
  package var end: Int?
}
