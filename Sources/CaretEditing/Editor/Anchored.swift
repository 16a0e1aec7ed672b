import CaretText

/// Selections that follow their text, and return to it if it vanishes and comes back.
///
///     red f‸ox ran       the selections and this text are remembered when the next change takes "fox"
///     red ‸ran           the caret is lost, and waits where its word was
///     a red f‸ox ran     it is carried here from the remembered text, not from where it waited
struct Anchored {
  /// After this many whole texts without it, vanished text is given up.
  private static let patience = 32

  /// Where the selections were before some of their text vanished, or else before the last whole text came.
  private struct Memory {
    var text: Rope
    var selections: SelectionSet
    /// How many of them are away from their text.
    var lost: Int
    /// How many whole texts have come since.
    var age = 0
  }

  /// Which remembered texts equal the text after one change. Thousands of marks may remember the same one.
  struct Comparisons {
    private var verdicts: [ObjectIdentifier: (text: Rope, isEqual: Bool)] = [:]

    fileprivate mutating func isEqual(_ remembered: Rope, to text: Rope) -> Bool {
      guard remembered.count == text.count else { return false }
      let isEqual = verdicts[remembered.identity]?.isEqual ?? (remembered == text)
      verdicts[remembered.identity] = (remembered, isEqual)
      return isEqual
    }
  }

  private(set) var set: SelectionSet
  private var memory: Memory?

  init(_ set: SelectionSet) { self.set = set }

  /// The text that a `Recall` should start from, while something is lost.
  var remembered: Rope? { lostPlace?.text }
  var lostPlace: (text: Rope, selections: SelectionSet)? {
    memory.flatMap { $0.lost > 0 ? ($0.text, $0.selections) : nil }
  }

  /// `recall` is nil for a change whose edits were known. With `pushing`, a caret ends after text inserted at it.
  mutating func carry(
    through change: TextChange, recall: Recall?, pushing: Bool = false, comparisons: inout Comparisons
  ) {
    if restoreExactly(after: change, cameWhole: recall != nil, &comparisons) { return }
    if let recall, findAgain(by: recall, in: change.after) { return }
    var lost = 0
    let landed = set.all.map { selection in
      if pushing && selection.isEmpty { return Selection(caret: change.map.map(selection.active, sticking: .right)) }
      let landing = change.land(selection)
      if !landing.isIntact { lost += 1 }
      return landing.selection
    }
    if remembered == nil {
      memory = lost > 0 || recall != nil ? Memory(text: change.before, selections: set, lost: lost) : nil
    }
    set = SelectionSet(landed, primary: set.primaryIndex, in: change.after)
  }

  /// If the remembered text itself is back, so are its selections. Going to and fro between two texts moves nothing:
  ///
  ///     f(a,‸b)  →  f(a, ‸b)  →  f(a,‸b)  →  f(a, ‸b)
  private mutating func restoreExactly(after change: TextChange, cameWhole: Bool, _ comparisons: inout Comparisons)
    -> Bool
  {
    // Typing pays for no comparison: only a whole text, a paste or an undo can restore one.
    guard let kept = memory, cameWhole || change.edits.growth > 1, comparisons.isEqual(kept.text, to: change.after)
    else { return false }
    memory = cameWhole ? Memory(text: change.before, selections: set, lost: 0) : nil
    set = kept.selections
    return true
  }

  /// Carries the selections from the remembered text, if fewer of them are lost that way than are now.
  private mutating func findAgain(by recall: Recall, in text: Rope) -> Bool {
    guard var kept = memory else { return false }
    let landings = recall.change(from: kept.text).map { kept.selections.all.map($0.land) }
    let lost = landings?.count { !$0.isIntact } ?? kept.lost
    let hasReturned = lost < kept.lost
    kept.lost = lost
    kept.age += 1
    memory = kept.age > Self.patience || (hasReturned && lost == 0) ? nil : kept
    guard hasReturned, let landings else { return false }
    set = SelectionSet(landings.map(\.selection), primary: kept.selections.primaryIndex, in: text)
    return true
  }
}
