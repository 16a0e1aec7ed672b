import CaretText

extension EditingState {
  /// A step of undo takes no more typing or deleting once it has this many characters.
  private static let longestRun = 20

  /// Runs an action that nothing pending has taken. A `typed` count takes the place of `count`.
  mutating func run(
    _ asked: Action, text: ArraySlice<UInt8>, count: Int, typed: Count?, in context: EditingContext
  ) throws(EditingError) -> Outcome {
    var draft = draft(context)
    var next = Sequel()
    let signed = typed?.value ?? count
    switch asked {
    case .insert, .insertLineBreak, .openLine, .yank: moveBehindMarkedText(in: &draft)
    default: break
    }
    if case .emacs(let action) = profile == .emacs && asked == .transposeWords ? .emacs(.transpose(.word)) : asked {
      next = try run(action, count: signed, typed: typed, in: &draft)
      return conclude(draft, leaving: next)
    }
    if let typed, let next = try run(asked, typed: typed, in: &draft) { return conclude(draft, leaving: next) }
    guard
      let (action, count) = typed.flatMap({ asked.reachingLines($0.value) }).map({ ($0, 1) }) ?? asked.repeated(signed)
    else {
      next = keepingRegion(next, in: &draft)
      return conclude(draft, leaving: next)
    }
    switch action {
    case .emacs, .awaitKey, .count, .zapToCharacter, .search, .type: break  // Dealt with before.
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

    case .find(let direction):
      if let search = latest.search { try draft.selectMatch(of: search, direction, count: count) }
      latest.isShown = true
    case .selectAllMatches:
      if let search = latest.search { try draft.selectAllMatches(of: search) }
      latest.isShown = true
    case .useSelectionForFind: latest = ViewSearch(search: try draft.searchForSelection() ?? latest.search)

    case .insertText:
      if !sequel.composition.isEmpty { return try commitMarkedText(text, count: count, in: context) }
      return try type(draft.adoptingLineEnding(text), count: count, in: &draft)
    case .insert(let string): return try type(ArraySlice(string.utf8), count: count, in: &draft)
    case .insertLineBreak: try draft.insert(draft.lineBreaks(), count: count, at: draft.editedRanges)
    case .openLine:
      let placed = try draft.insert([draft.lineEnding.bytes[...]], count: count, at: draft.editedRanges)
      draft.selections = placed.map { Selection(caret: $0.lowerBound) }
    case .deleteCharacter(let direction):
      try draft.deleteCharacters(direction, count: count)
      next = continueRun(.deleting(profile == .emacs ? direction : nil), by: count, in: draft)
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
    switch action {
    case .deleteCharacter, .kill, .transpose, .changeCase, .yankPop: next = keepingRegion(next, in: &draft)
    default: break
    }
    return conclude(draft, leaving: next)
  }

  private mutating func move(
    _ motion: Motion, extends: Bool, count: Int, in draft: inout Draft
  ) throws(EditingError) -> Outcome {
    var next = Sequel(markIsActive: sequel.markIsActive && profile == .emacs && !extends)
    if profile == .emacs && !next.markIsActive {
      // Shift begins a region of its own, and a jump to an end of the text leaves the mark behind.
      if sequel.markIsActive { draft.selections = draft.selections.map { Selection(caret: $0.active) } }
      if extends { draft.markAnchors() } else if case .edge(.document, _) = motion { draft.markCarets() }
    }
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
    guard !bytes.contains(where: \.isLineBreak) else { return conclude(draft) }
    let next = continueRun(.typing, by: count * bytes.count { !$0.isContinuation }, in: draft)
    return conclude(draft, leaving: next)
  }

  /// Starts a new step of undo if the run's present one is full. Outside Emacs, a step first finishes its word.
  private mutating func continueRun(_ run: UndoRun, by length: Int, in draft: Draft) -> Sequel {
    if sequel.undoRun == run && sequel.runLength >= Self.longestRun {
      let isInWord = !draft.context.text.characterClass(before: draft.context.selections.primary.start).isWhitespace
      if profile == .emacs || !isInWord || sequel.runLength >= 2 * Self.longestRun { sequel.undoRun = nil }
    }
    return Sequel(undoRun: run, runLength: length + (sequel.undoRun == run ? sequel.runLength : 0))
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
