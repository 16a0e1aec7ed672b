import CaretRebase

/// Maps from earlier texts to a document's next text, by which a position whose text vanished finds it again.
package struct Recall: Sendable {
  /// Each costs a diff. Positions that remember yet another text wait for a later replacement.
  static let mostTexts = 3

  private var changes: [TextChange] = []

  package init() {}

  init(_ texts: [Rope], after change: TextChange) {
    guard !texts.isEmpty, change.edits.contains(where: { !$0.text.isEmpty }) else { return }
    let text = change.after.bytes[...]
    changes = texts.map { TextChange(from: $0, to: text) }
  }

  func change(from text: Rope) -> TextChange? { changes.first { $0.before.isIdentical(to: text) } }
}

/// Selections that follow their text, and return to it if it vanishes and comes back.
struct Anchored {
  /// After this many whole texts without it, vanished text is given up.
  private static let patience = 32

  /// Where the selections were before some of their text vanished, or else before the last whole text came.
  private struct Memory {
    var text: Rope
    var selections: SelectionSet
    /// How many of them are away from their text.
    var lost: Int
    var age = 0
  }

  private(set) var set: SelectionSet
  private var memory: Memory?

  init(_ set: SelectionSet) { self.set = set }

  /// The text that a `Recall` should map from, while something is lost.
  var remembered: Rope? { memory.flatMap { $0.lost > 0 ? $0.text : nil } }

  /// `recall` is nil for a change whose edits were known. With `pushing`, a caret ends after text inserted at it.
  mutating func carry(through change: TextChange, recall: Recall?, pushing: Bool = false) {
    if recalls(change, recall) { return }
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

  /// Moves the selections from where they are remembered, if that brings some back to their text.
  private mutating func recalls(_ change: TextChange, _ recall: Recall?) -> Bool {
    guard var kept = memory else { return false }
    // Typing pays for no comparison: only a whole text, a paste or an undo can restore one.
    if (recall != nil || change.edits.growth > 1) && kept.text == change.after {
      (set, memory) = (kept.selections, recall == nil ? nil : Memory(text: change.before, selections: set, lost: 0))
      return true
    }
    guard let recall else { return false }
    let landings = recall.change(from: kept.text).map { kept.selections.all.map($0.land) }
    let lost = landings?.count { !$0.isIntact } ?? kept.lost
    let hasReturned = lost < kept.lost
    (kept.lost, kept.age) = (lost, kept.age + 1)
    memory = kept.age > Self.patience || (hasReturned && lost == 0) ? nil : kept
    guard hasReturned, let landings else { return false }
    set = SelectionSet(landings.map(\.selection), primary: kept.selections.primaryIndex, in: change.after)
    return true
  }
}
