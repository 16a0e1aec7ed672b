import CaretSystem
import CaretText

/// One writer's keys and commands in a row, which make one entry.
struct TypingRun {
  /// A run ends with a pause this long, after this long in all, or once its edits are this large.
  private static let longestPause = 10_000
  private static let longest = 5 * Dates.minute
  private static let mostBytes = 32 << 10
  /// A cut of this many bytes starts a new run, so that the text before it has an entry.
  private static let largeCut = 200

  /// Whether the journal has an entry for it.
  var isStored = false
  private var draft: Chain.Draft
  private let start: Int
  /// Not yet in the draft's edits.
  private var pending: [EditList]

  init(_ first: Chain.Draft) {
    draft = first
    draft.edits = EditList()
    start = first.origin.time
    pending = [first.edits]
  }

  /// False if `next` is no part of this run.
  mutating func take(_ next: Chain.Draft) -> Bool {
    let time = next.origin.time
    guard next.origin.kind == .typing, next.origin.author == draft.origin.author,
      next.origin.session == draft.origin.session,
      time - draft.origin.time < Self.longestPause, time - start < Self.longest,
      draft.edits.footprint < Self.mostBytes, next.edits.growth > -Self.largeCut
    else { return false }
    pending.append(next.edits)
    draft.after = next.after
    draft.origin.time = time
    return true
  }

  /// The whole run so far; nil if it has not grown since the last call.
  mutating func takeDraft() -> Chain.Draft? {
    guard !pending.isEmpty else { return nil }
    draft.edits = draft.edits.composed(with: .composing(pending[...]))
    pending = []
    return draft
  }
}
