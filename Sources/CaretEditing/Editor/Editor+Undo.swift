/// What an owner asks of undo, beside the commands.
extension Editor {
  /// Whether `undo` would change the text. A step that others have left nothing of does not count.
  package var canUndo: Bool { hasStep(in: state.undoHistory) }
  package var canRedo: Bool { hasStep(in: state.redoHistory) }

  /// All steps until the matching `endUndoGroup` become one.
  package mutating func beginUndoGroup() {
    endUndoRun()
    state.undoHistory.beginGroup()
  }

  /// False, and nothing changes, if no group is open.
  package mutating func endUndoGroup() -> Bool {
    guard state.undoHistory.endGroup() else { return false }
    endUndoRun()
    return true
  }

  /// Marked text is accepted, since cancelling it takes back a whole step.
  private mutating func endUndoRun() {
    state.sequel.undoRun = nil
    state.sequel.composition = []
  }

  private func hasStep(in history: UndoHistory) -> Bool {
    var draft = state.draft(context)
    return (try? history.rewind(&draft, count: 1, passingSpent: true))?.opposites.isEmpty == false
  }
}
