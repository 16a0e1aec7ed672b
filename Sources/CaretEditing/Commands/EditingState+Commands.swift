import CaretText

extension EditingState {
  /// Runs `command` on every selection. `text` is for a command that `takesText`; `count` is from 1 to
  /// `Command.countLimit`.
  mutating func perform(
    _ command: Command, text: ArraySlice<UInt8> = [], count: Int = 1, in context: EditingContext
  ) throws(EditingError) -> Outcome {
    var draft = draft(context)
    var next = Sequel()
    switch command.action {
    case .insert, .insertLineBreak, .openLine, .yank: moveBehindMarkedText(in: &draft)
    default: break
    }
    switch command.action {
    case .move(let motion, let extends):
      return try move(motion, extends: extends, count: count, in: &draft)
    case .scroll(let request):
      return scroll(request, count: count, in: draft)

    case .select(let granularity): try draft.select(granularity)
    case .expandSelection: try draft.expandSelections(count: count)
    case .selectNextOccurrence: try draft.selectNextOccurrences(count: count)
    case .addCaret(let direction): next.goals = try draft.addCarets(direction, count: count, goals: sequel.goals)
    case .cancel:
      if !sequel.composition.isEmpty { return try cancelMarkedText(in: context) }
      draft.simplifySelections()

    case .find(let direction): if let search { try draft.selectMatch(of: search, direction, count: count) }
    case .selectAllMatches: if let search { try draft.selectAllMatches(of: search) }
    case .useSelectionForFind: search = try draft.searchForSelection() ?? search

    case .insertText:
      if !sequel.composition.isEmpty { return try commitMarkedText(text, count: count, in: context) }
      return try type(draft.adoptingLineEnding(text), count: count, in: &draft)
    case .insert(let string): return try type(ArraySlice(string.utf8), count: count, in: &draft)
    case .insertLineBreak: return try type(draft.lineEnding.bytes[...], count: count, in: &draft)
    case .openLine:
      let placed = try draft.insert([draft.lineEnding.bytes[...]], count: count, at: draft.editedRanges)
      draft.selections = placed.map { Selection(caret: $0.lowerBound) }
    case .deleteCharacter(let direction):
      try draft.deleteCharacters(direction, count: count)
      next.undoRun = .deleting
    case .decompose: try draft.decompose(count: count)

    case .kill(let motion): next = record(kill: try draft.kill(motion, count: count), motion.direction)
    case .copyToKillRing: copyToKillRing(in: &draft)
    case .yank: next = try yank(count: count, in: &draft)
    case .yankPop: next = try yankPop(count: count, in: &draft)

    case .transpose: try draft.transpose(count: count)
    case .transposeWords: try draft.transposeWords(count: count)
    case .changeCase(let letterCase): try draft.changeCase(to: letterCase, count: count)
    case .swapLetterCase: try draft.swapLetterCase(count: count)

    case .moveLines(let direction): try draft.moveLines(direction, count: count)
    case .copyLines(let direction): try draft.copyLines(direction, count: count)
    case .deleteLines: try draft.deleteLines(count: count)
    case .indent: try draft.indent(by: indentWidth.map { Array(repeating: .space, count: $0) } ?? [.tab], count: count)
    case .outdent: try draft.outdent(width: indentWidth ?? context.rows.tabWidth, count: count)

    case .setMark: next = setMark(in: &draft)
    case .selectToMark: draft.selections = regions(of: draft)
    case .deleteToMark: next = try deleteToMark(in: &draft)
    case .swapWithMark: next = swapWithMark(in: &draft)

    case .undo:
      replacements.toggle(try Self.travel(from: &undoHistory, to: &redoHistory, count: count, in: &draft))
      return conclude(draft, isUndoable: false)
    case .redo:
      replacements.toggle(try Self.travel(from: &redoHistory, to: &undoHistory, count: count, in: &draft))
      return conclude(draft, isUndoable: false)
    case .revertReplacement: return try revertReplacements(count: count, in: context)
    }
    return conclude(draft, leaving: next)
  }

  private mutating func move(
    _ motion: Motion, extends: Bool, count: Int, in draft: inout Draft
  ) throws(EditingError) -> Outcome {
    var next = Sequel(markIsActive: sequel.markIsActive && profile == .emacs)
    next.goals = try draft.move(motion, extends: extends || next.markIsActive, count: count, goals: sequel.goals)
    next.side = draft.side
    var outcome = conclude(draft, leaving: next)
    if case .page(let direction) = motion { outcome.scroll = .pages(direction == .forward ? count : -count) }
    return outcome
  }

  private mutating func scroll(_ request: ScrollRequest, count: Int, in draft: Draft) -> Outcome {
    var outcome = conclude(draft, leaving: Sequel(side: sequel.side, markIsActive: sequel.markIsActive))
    outcome.reveals = request == .centerSelection
    switch request {
    case .rows(let rows): outcome.scroll = .rows(rows * count)
    case .pages(let pages): outcome.scroll = .pages(pages * count)
    case .toStart, .toEnd, .centerSelection: outcome.scroll = request
    }
    return outcome
  }

  private mutating func type(
    _ bytes: ArraySlice<UInt8>, count: Int, in draft: inout Draft
  ) throws(EditingError) -> Outcome {
    try draft.insert([bytes], count: count, at: draft.editedRanges)
    return conclude(draft, leaving: Sequel(undoRun: .typing))
  }

  /// Returns the replacements whose reverts it passed.
  private static func travel(
    from source: inout UndoHistory, to opposite: inout UndoHistory, count: Int, in draft: inout Draft
  ) throws(EditingError) -> [Int] {
    let rewind = try source.rewind(&draft, count: count, passingSpent: true)
    source.drop(rewind)
    for step in rewind.opposites { opposite.push(step, in: draft.text) }
    return rewind.opposites.flatMap(\.reverted)
  }
}
