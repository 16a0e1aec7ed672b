import CaretText

/// The steps that one view can undo, or those that it can redo.
///
/// Others' changes are only noted on the newest step. Taking that step back hands them on to the one before.
struct UndoHistory: Sendable {
  /// Beyond either limit the oldest steps go. The newest always stays, however large.
  static let stepLimit = 10_000
  static let byteLimit = 16 << 20
  /// A run of edits is stored as one step while it is this small, so that a keystroke copies little.
  private static let largestJoinedStep = 2 << 10

  /// The work of taking steps back, which changes the history only when it is handed to `drop`.
  struct Rewind {
    /// For the other history, oldest first.
    fileprivate(set) var opposites: [UndoStep] = []
    fileprivate var remaining: Int
    fileprivate var drift: PositionMap?
  }

  /// A step that no longer changes. It is a class so that a long history is quick to copy.
  private final class Settled: Sendable {
    let step: UndoStep

    init(_ step: UndoStep) { self.step = step }
  }

  /// Oldest first; empty unless there is a newest.
  private var settled: [Settled] = []
  private var settledBytes = 0
  private var newest: UndoStep?
  /// How many groups are open, and how many steps lie before the outermost.
  private var group = (depth: 0, start: 0)

  var footprint: Int { settledBytes + (newest?.footprint ?? 0) }

  private var stepCount: Int { newest == nil ? 0 : settled.count + 1 }

  mutating func note(_ change: TextChange) { newest?.drift.append(change.map) }

  /// Adds a step, as part of the newest if it `joinsPrevious`. `text` is the text that its change made.
  mutating func push(_ step: UndoStep, in text: Rope) {
    guard let last = exchange(&newest, with: step) else { return }
    if step.joinsPrevious && last.drift.isEmpty && last.footprint < Self.largestJoinedStep {
      newest = last.joined(with: step, in: text)
      return
    }
    settled.append(Settled(last))
    settledBytes += last.footprint
    guard stepCount > Self.stepLimit || settledBytes > Self.byteLimit else { return }
    // Dropping a tenth more than needed keeps the next keystrokes from shifting the array again.
    var dropped = 0
    while stepCount - dropped > Self.stepLimit / 10 * 9 || settledBytes > Self.byteLimit / 10 * 9 {
      settledBytes -= settled[dropped].step.footprint
      dropped += 1
    }
    settled.removeFirst(dropped)
    group.start = max(0, group.start - dropped)
  }

  mutating func beginGroup() { group = (group.depth + 1, group.depth == 0 ? stepCount : group.start) }

  /// The end of the outermost group makes one run of the steps since its beginning. False if none is open.
  mutating func endGroup() -> Bool {
    guard group.depth > 0 else { return false }
    group.depth -= 1
    guard group.depth == 0, group.start < settled.count else { return true }
    newest?.joinsPrevious = true
    for index in settled.indices.dropFirst(group.start + 1) {
      var step = settled[index].step
      step.joinsPrevious = true
      settled[index] = Settled(step)
    }
    return true
  }

  mutating func markNewest(asReverting ids: [Int]) { newest?.reverted = ids }

  /// Takes `count` runs of steps back in `draft`. With `passingSpent`, a run that others left nothing of is not counted.
  func rewind(_ draft: inout Draft, count: Int, passingSpent: Bool) throws(EditingError) -> Rewind {
    var rewind = Rewind(remaining: stepCount)
    guard let newest else { return rewind }
    let stored = { (index: Int) in index < settled.count ? settled[index].step : newest }
    var done = 0
    while done < count && rewind.remaining > 0 {
      let start = draft.text
      var lists: [EditList] = []
      var reverted: [Int] = []
      var first: UndoStep.Reversal?
      var last: UndoStep.Reversal?
      repeat {
        rewind.remaining -= 1
        var step = stored(rewind.remaining)
        if let drift = rewind.drift { step.drift.append(drift) }
        let reversal = step.reversal()
        try draft.charge(steps: 4, bytes: 4 * step.drift.footprint)
        lists.append(reversal.edits)
        reverted += step.reverted
        first = first ?? reversal
        last = reversal
        rewind.drift = reversal.drift
      } while rewind.remaining > 0 && stored(rewind.remaining).joinsPrevious
      let edits = EditList.composing(lists[...])
      guard let first, let last, !edits.isEmpty else {
        if !passingSpent { done += 1 }
        continue
      }
      try draft.apply(edits)
      draft.select(last.restored.all, primary: last.restored.primary)
      rewind.opposites.append(
        UndoStep(
          inverse: edits.inverted(in: start), in: draft.text, before: first.left, after: last.restored,
          joinsPrevious: false))
      rewind.opposites[rewind.opposites.count - 1].reverted = reverted
      done += 1
    }
    return rewind
  }

  mutating func drop(_ rewind: Rewind) {
    while stepCount > rewind.remaining {
      newest = settled.popLast()?.step
      settledBytes -= newest?.footprint ?? 0
    }
    if let drift = rewind.drift { newest?.drift.append(drift) }
    group.start = min(group.start, stepCount)
  }
}
