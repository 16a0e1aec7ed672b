import CaretText

/// What an editor remembers between commands.
///
/// Its methods take the view as it is and return an `Outcome` for `Editor` to take on. One that throws has changed
/// nothing.
struct EditingState: Sendable {
  /// A kind of edit that joins the last undo step if that was of its kind.
  enum UndoRun: Equatable {
    case typing, composing
    /// Only Emacs tells the directions apart.
    case deleting(Direction?)
  }

  /// What the last action leaves for the very next one. Any other action clears it; others' changes do not.
  struct Sequel {
    var goals: [Goal] = []
    var side = Side.right
    var undoRun: UndoRun?
    /// How many characters the step of that run has typed or deleted.
    var runLength = 0
    var didKill = false
    /// The text that the last action yanked.
    var yanked: [TrackedText] = []
    var composition: [TrackedText] = []
    var drag: Drag?
    var floating: FloatingCursor?
    /// Whether plain moves extend the selection, as they do in Emacs after the mark is set.
    var markIsActive = false
    var pending: Pending?
    var again: Repeat?
  }

  var profile = Profile.cocoa
  var keymap = Keymap()
  /// How many spaces `indent` adds; nil for a tab.
  var indentWidth: Int?
  var replacements = Replacements()
  /// The width that `fillParagraph` fills to.
  var fillColumn = 70
  var latest = ViewSearch()

  var sequel = Sequel()
  var killRing = KillRing()
  /// The selections at the time of `setMark`.
  var mark: UndoStep.Cursors?
  var undoHistory = UndoHistory()
  var redoHistory = UndoHistory()

  /// The row that a caret belongs to if it stands at a wrap: the upper one after a move to the end of a line.
  var caretSide: Side { sequel.side }

  /// How many places it keeps besides the selections. Each must follow a change, or may become a selection again.
  var placeCount: Int {
    let saved = (mark?.all.count ?? 0) + (sequel.drag?.saved.all.count ?? 0) + (sequel.floating?.saved.all.count ?? 0)
    return saved + sequel.yanked.count + sequel.composition.count + (sequel.pending?.search?.placeCount ?? 0)
  }

  /// The client set the selections itself.
  mutating func selectionsWereSet(side: Side = .right) { sequel = Sequel(side: side) }

  /// The tab width or the wrap column changed, so goal columns mean nothing any more.
  mutating func layoutDidChange() { sequel.goals = [] }

  /// Follows a change that was no `Outcome` of this state.
  mutating func carry(through change: TextChange, from origin: ChangeOrigin) {
    if origin == .replacement { replacements.note(change) }
    if origin == .ownTyping { sequel = Sequel() }
    undoHistory.note(change)
    redoHistory.note(change)
    mark = mark?.map(change.carry)
    sequel.drag?.carry(through: change)
    sequel.floating?.carry(through: change)
    sequel.pending?.carry(through: change)
    for index in sequel.yanked.indices { sequel.yanked[index].carry(through: change) }
    for index in sequel.composition.indices { sequel.composition[index].carry(through: change) }
    // Goals only need to stay in the order of their selections.
    guard sequel.goals.count > 1 else { return }
    for index in sequel.goals.indices { sequel.goals[index].selection = change.carry(sequel.goals[index].selection) }
    if change.map.hasMoves { sequel.goals.sort { $0.selection.start < $1.selection.start } }
  }

  /// Makes any change of the context's text as one undo step. The selections follow it unless `selections` are given.
  mutating func perform(
    _ change: TextChange, selections: SelectionSet? = nil, in context: EditingContext
  ) throws(EditingError) -> Outcome {
    var draft = draft(context)
    try draft.checkSize(growth: change.edits.growth)
    let selections = selections ?? context.selections.carried(through: change)
    draft.apply(change)
    draft.select(selections.all, primary: selections.primaryIndex)
    return conclude(draft)
  }

  func draft(_ context: EditingContext) -> Draft {
    var draft = Draft(context, profile: profile, side: sequel.side)
    draft.mark = currentMark(in: context)
    return draft
  }

  /// Ends an action. Its change becomes an undo step, or part of one if it continues a run.
  mutating func conclude(_ draft: Draft, leaving next: Sequel = Sequel(), isUndoable: Bool = true) -> Outcome {
    let outcome = draft.finish()
    let continuesRun = next.undoRun != nil && next.undoRun == sequel.undoRun
    sequel = next
    mark = draft.mark
    if !next.goals.isEmpty { sequel.goals = Self.goals(next.goals, for: outcome.selections) }
    guard let change = outcome.change else {
      if !continuesRun { sequel.undoRun = nil }
      return outcome
    }
    mark = mark?.map {
      $0.isEmpty ? Selection(caret: change.map.map($0.active, sticking: draft.markSide)) : change.carry($0)
    }
    guard isUndoable else { return outcome }
    let step = UndoStep(
      inverse: change.edits.inverted(in: change.before), in: change.after, before: .init(draft.context.selections),
      after: .init(outcome.selections), joinsPrevious: continuesRun)
    undoHistory.push(step, in: change.after)
    redoHistory = UndoHistory()
    return outcome
  }

  /// One goal for each selection. Selections that merged keep the first of theirs.
  private static func goals(_ goals: [Goal], for selections: SelectionSet) -> [Goal] {
    guard goals.count > 1 else { return goals }
    let sorted = goals.sorted { $0.selection.start < $1.selection.start }
    return selections.all.map { selection in
      let index = sorted.partitionPoint { $0.selection.start >= selection.start }
      return Goal(selection: selection, aim: sorted[min(index, sorted.count - 1)].aim)
    }
  }
}
