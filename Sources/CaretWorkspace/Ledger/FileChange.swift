import CaretRebase

/// A file's new text on its way into a document. It holds only values, so the merging may be done on any thread.
package struct FileChange: Sendable {
  /// How it is known which text the writer read, and so what becomes of saved text that the new one lacks.
  package enum Parent: Sendable {
    /// It goes, since that was meant.
    case git
    /// It is merged in, and is owed to the file.
    case declared(Snapshot)
    /// It goes, and is an `undone` hunk. But a run of typing that is still going on stays.
    case guessed
  }

  package struct Prepared: Sendable {
    /// Its `incoming` is the file's text.
    var replacement: Replacement.Prepared
    var author: Author?
    var holds: Set<Int>
    /// The keys of all its conflicts, those that are known already too.
    var conflicts: Set<Int> = []
    /// The keys of earlier conflicts that it does not make again. A stale write ends none: one may be all that is left of
    /// the saved text that it lacks.
    var obsolete: Set<Int> = []
    /// The first of the layers that it carries back to a version from before them.
    var backFrom: Int?
    /// Whether the document differs from the file by as much as before. If not, the file may have taken in an unsaved edit,
    /// which only its own layer still shows.
    var keepsDistance = true
    /// The file's text with the saved text that it left out.
    var complete: Rope?
  }

  let text: ArraySlice<UInt8>
  let parent: Parent
  let author: Author?
  let past: Past
  let remembered: [Rope]
  let review: Review

  /// Roughly the bytes that preparing must read.
  package var cost: Int {
    (2 * past.live.text.count + text.count) * (past.ledger.layers.isEmpty ? 1 : Self.usualMerges)
  }
  private static let usualMerges = 4

  package func prepared() -> Prepared {
    let held = past.ledger.newest?.holds ?? []
    switch parent {
    case .git: return prepared(carryUnsaved(onto: text), holds: held, hunks: .none)
    case .guessed: return guessing(held: held)
    case .declared(let base):
      let step = Past.Step(before: base, after: past.ledger.newest?.file ?? base)
      guard base.text != step.after.text, let saved = past.carry([step], onto: text) else {
        return prepared(carryUnsaved(onto: text), holds: held, hunks: .changes)
      }
      var carried = carryUnsaved(onto: saved.change.after.bytes[...])
      carried.merge = carried.merge.keepingConflicts(of: saved)
      var result = prepared(carried, holds: held, hunks: .changes)
      result.complete = saved.change.after.equals(text) ? nil : saved.change.after
      return result
    }
  }

  private var isDeclared: Bool { if case .declared = parent { true } else { false } }

  private typealias Carried = (merge: Merge, redoesConflicts: Bool, backFrom: Int?)

  private func carryUnsaved(onto text: ArraySlice<UInt8>) -> Carried {
    let (steps, redoesConflicts, backFrom) = past.unsavedSteps(onto: text)
    return (past.merge(steps, onto: text), redoesConflicts, backFrom)
  }

  private func guessing(held: Set<Int>) -> Prepared {
    let (ledger, plain) = (past.ledger, carryUnsaved(onto: text))
    let runStart = ledger.isRunGoingOn(at: past.now) ? ledger.run?.lowerBound ?? .max : .max
    // These stay unless the writer read them: those that are unsaved, and what was typed or saved in the run that is going on.
    let staying = ledger.layers.filter { !held.contains($0.id) || ($0.isTyped && $0.time >= runStart) }
    guard staying.contains(where: \.wasSaved), let parent = past.guessParent(of: text),
      case let carried = staying.filter({ !parent.holds.contains($0.id) }),
      carried.map(\.id) != ledger.unsaved.map(\.id)
    else { return prepared(plain, holds: held, hunks: .undoings(past)) }

    var merge = past.merge(past.steps(carried), onto: text)
    if carried.last?.wasSaved == true && carried.contains(where: { held.contains($0.id) }) {
      // Nothing was typed since the save, so the writer may as well have read it, and taken it out on purpose.
      merge = merge.offering(plain.merge.change.after)
    }
    let holds = Set(ledger.layers.map(\.id)).subtracting(carried.map(\.id))
    return prepared((merge, false, nil), holds: holds, hunks: .undoings(past))
  }

  private func prepared(_ carried: Carried, holds: Set<Int>, hunks: Reviewing.Hunks) -> Prepared {
    let merge = carried.merge
    let earlier = carried.redoesConflicts ? past.ledger.newest?.conflicts ?? [] : []
    let keys = Set(merge.conflicts.map(\.key))
    let new = Merge(
      change: merge.change, conflicts: merge.conflicts.filter { !earlier.contains($0.key) },
      adjustments: merge.adjustments)
    var obsolete = earlier.subtracting(keys)
    if case .undoings = hunks, !obsolete.isEmpty, past.takesSavedTextFromFile(text) { obsolete = [] }
    // With nothing to carry, the result is the file's text, which saves reading it once more.
    let isFile =
      past.ledger.layers.isEmpty && past.ledger.newest?.document != nil && past.live.text.isIdentical(to: past.file)
      && !isDeclared
    return Prepared(
      replacement: Replacement.Prepared(
        incoming: isFile || merge.change.after.equals(text) ? merge.change.after : Rope(text), live: past.live,
        merge: new,
        remembered: remembered, reviewing: Reviewing(review: review, hunks: hunks)),
      author: author, holds: holds, conflicts: keys, obsolete: obsolete, backFrom: carried.backFrom,
      keepsDistance: carried.backFrom != nil || merge.adjustments.growth == past.live.text.count - past.file.count)
  }
}

extension Merge {
  /// With a conflict wherever `other` differs from the result.
  func offering(_ other: Rope, onlyWhereItHasMore: Bool = false) -> Merge {
    let difference = TextChange(from: change.after, to: other.bytes[...])
    let taken = conflicts.map(\.range)
    let isWanted = { (passage: Passage) in
      !onlyWhereItHasMore || !difference.edits[passage.edits].allSatisfy(\.text.isEmpty)
    }
    let offers = Passage.all(of: difference).filter { !$0.isLayout && !taken.touch($0.lines) && isWanted($0) }.map {
      Conflict(
        range: $0.lines, base: change.after.bytes(in: $0.lines)[...], incoming: other.bytes(in: $0.newLines)[...])
    }
    let all = (conflicts + offers).sorted { $0.range.lowerBound < $1.range.lowerBound }
    return Merge(change: change, conflicts: all, adjustments: adjustments)
  }
}
