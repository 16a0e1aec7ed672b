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
    if pieces.contains(where: { !$0.isEmpty }) { killRing.add(pieces, joining: nil) }
    draft.selections = draft.selections.map { Selection(caret: $0.active) }
  }

  func yank(count: Int, in draft: inout Draft) throws(EditingError) -> Sequel {
    guard !killRing.isEmpty else { return Sequel() }
    let pieces = killRing.pieces(for: draft.selections.count, older: 0) { draft.lineEnding }
    return Sequel(yanked: try draft.insert(pieces, count: count, at: draft.editedRanges).map(TrackedText.init))
  }

  /// Straight after a yank, puts an older kill in place of what was yanked.
  mutating func yankPop(count: Int, in draft: inout Draft) throws(EditingError) -> Sequel {
    guard !sequel.yanked.isEmpty else { return Sequel() }
    let pieces = killRing.pieces(for: sequel.yanked.count, older: count) { draft.lineEnding }
    let placed = try draft.replace(tracked: sequel.yanked, with: pieces)
    killRing.rotate(by: count)
    return Sequel(yanked: placed.map(TrackedText.init))
  }

  mutating func setMark(in draft: inout Draft) -> Sequel {
    if profile == .emacs { draft.selections = draft.selections.map { Selection(caret: $0.active) } }
    mark = UndoStep.Cursors(SelectionSet(draft.selections, primary: draft.primary, in: draft.text))
    return Sequel(markIsActive: profile == .emacs)
  }

  mutating func deleteToMark(in draft: inout Draft) throws(EditingError) -> Sequel {
    let regions = regions(of: draft)
    guard regions.contains(where: { !$0.isEmpty }) else { return Sequel() }
    let direction: Direction = regions[draft.primary].isBackward ? .backward : .forward
    return record(kill: try draft.kill(regions.map(\.range)), direction)
  }

  /// Emacs selects the region with its ends swapped. The other profiles trade the selections for the mark.
  mutating func swapWithMark(in draft: inout Draft) -> Sequel {
    let current = UndoStep.Cursors(draft.context.selections)
    if profile == .emacs {
      guard mark != nil || draft.selections.contains(where: { !$0.isEmpty }) else { return Sequel() }
      draft.selections = regions(of: draft).map { Selection(anchor: $0.active, active: $0.anchor) }
      mark = current.map { Selection(caret: $0.active) }
    } else if let old = mark {
      draft.select(old.all, primary: old.primary)
      mark = current
    }
    return Sequel(markIsActive: profile == .emacs)
  }

  /// Each selection joined with its mark, active at the selection's side. If their numbers differ, all have the
  /// primary mark. In Emacs a selection is the region already.
  func regions(of draft: Draft) -> [Selection] {
    guard let mark else { return draft.selections }
    return draft.selections.enumerated().map { index, selection in
      if profile == .emacs && !selection.isEmpty { return selection }
      let marked = mark.all[mark.all.count == draft.selections.count ? index : mark.primary]
      let other = marked.onGraphemeBoundaries(of: draft.text, rounding: .right)
      let (start, end) = (min(other.start, selection.start), max(other.end, selection.end))
      return selection.start < other.start ? Selection(anchor: end, active: start) : Selection(start..<end)
    }
  }
}
