import CaretText

/// The kill ring and the mark. Each method returns what it leaves for the next action.
extension EditingState {
  mutating func record(kill pieces: [[UInt8]]?, _ direction: Direction?) -> Sequel {
    guard let pieces else { return Sequel() }
    killRing.add(pieces, joining: sequel.didKill ? direction : nil)
    return Sequel(didKill: true)
  }

  /// Takes the selections, or the text up to the mark if all are empty.
  mutating func copyToKillRing(in draft: inout Draft) {
    let copied = draft.selections.allSatisfy(\.isEmpty) ? regions(of: draft) : draft.selections
    var done = 0
    let pieces = copied.map { region in
      defer { done = max(done, region.end) }
      return draft.text.bytes(in: max(done, region.start)..<max(done, region.end))
    }
    let direction: Direction = copied[draft.primary].isBackward ? .backward : .forward
    if pieces.contains(where: { !$0.isEmpty }) || (profile == .emacs && draft.mark != nil) {
      killRing.add(pieces, joining: profile == .emacs && sequel.didKill ? direction : nil)
    }
    draft.selections = draft.selections.map { Selection(caret: $0.active) }
  }

  /// Inserts the kill that is `older` than the current one, and makes it current. Emacs leaves the mark before it.
  mutating func yank(count: Int, older: Int = 0, in draft: inout Draft) throws(EditingError) -> Sequel {
    guard !killRing.isEmpty else { return Sequel() }
    let pieces = killRing.pieces(for: draft.selections.count, older: older) { draft.lineEnding }
    if profile == .emacs { draft.markCarets() }
    let placed = try draft.insert(pieces, count: count, at: draft.editedRanges)
    killRing.rotate(by: older)
    return Sequel(yanked: placed.map(TrackedText.init))
  }

  /// Straight after a yank, puts an older kill in place of what was yanked.
  mutating func yankPop(count: Int, in draft: inout Draft) throws(EditingError) -> Sequel {
    guard !sequel.yanked.isEmpty else { return Sequel() }
    let pieces = killRing.pieces(for: sequel.yanked.count, older: count) { draft.lineEnding }
    let placed = try draft.replace(tracked: sequel.yanked, with: pieces)
    killRing.rotate(by: count)
    return Sequel(yanked: placed.map(TrackedText.init))
  }

  /// In Emacs, setting it twice leaves it inactive.
  func setMark(in draft: inout Draft) -> Sequel {
    if profile == .emacs { draft.selections = draft.selections.map { Selection(caret: $0.active) } }
    draft.mark = UndoStep.Cursors(SelectionSet(draft.selections, primary: draft.primary, in: draft.text))
    if case .setMark = sequel.again, sequel.markIsActive { return Sequel() }
    return Sequel(markIsActive: profile == .emacs, again: .setMark)
  }

  /// In Emacs the anchor of a selection is the mark, and so is the place that a search has left.
  func currentMark(in context: EditingContext) -> UndoStep.Cursors? {
    guard profile == .emacs else { return mark }
    if context.selections.all.contains(where: { !$0.isEmpty }) {
      return UndoStep.Cursors(context.selections).map { Selection(caret: $0.anchor) }
    }
    guard let search = sequel.pending?.search, search.caret != search.originalCaret, !sequel.markIsActive else {
      return mark
    }
    return search.origin.map { Selection(caret: $0.active) }
  }

  /// For a command that makes a region. One that was selected with shift still ends at the next plain move.
  func activatingMark(in draft: Draft) -> Sequel {
    Sequel(
      markIsActive: profile == .emacs && (sequel.markIsActive || draft.context.selections.all.allSatisfy(\.isEmpty)))
  }

  mutating func deleteToMark(in draft: inout Draft) throws(EditingError) -> Sequel {
    let regions = regions(of: draft)
    guard regions.contains(where: { !$0.isEmpty }) || (profile == .emacs && draft.mark != nil) else { return Sequel() }
    let direction: Direction = regions[draft.primary].isBackward ? .backward : .forward
    return record(kill: try draft.kill(regions.map(\.range)), direction)
  }

  /// Emacs selects the region with its ends swapped. The other profiles trade the selections for the mark.
  func swapWithMark(in draft: inout Draft) -> Sequel {
    let current = UndoStep.Cursors(draft.context.selections)
    if profile == .emacs {
      guard draft.mark != nil else { return Sequel() }
      draft.selections = regions(of: draft).map { Selection(anchor: $0.active, active: $0.anchor) }
      draft.markCarets()
    } else if let old = mark {
      draft.select(old.all, primary: old.primary)
      draft.mark = current
    }
    return activatingMark(in: draft)
  }

  /// Each selection joined with its mark, active at the selection's side. If their numbers differ, all have the
  /// primary mark. In Emacs a selection is the region already.
  func regions(of draft: Draft) -> [Selection] {
    guard let mark = draft.mark else { return draft.selections }
    return draft.selections.enumerated().map { index, selection in
      if profile == .emacs && !selection.isEmpty { return selection }
      let marked = mark.all[mark.all.count == draft.selections.count ? index : mark.primary]
      let other = marked.onGraphemeBoundaries(of: draft.text, rounding: .right)
      let (start, end) = (min(other.start, selection.start), max(other.end, selection.end))
      return selection.start < other.start ? Selection(anchor: end, active: start) : Selection(start..<end)
    }
  }
}
