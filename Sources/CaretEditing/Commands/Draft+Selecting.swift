import CaretText

extension Draft {
  /// Grows each selection to whole units. A line or paragraph takes its line break along.
  mutating func select(_ granularity: Granularity) throws(EditingError) {
    for (index, selection) in selections.enumerated() {
      try charge()
      var range = tokenizer.units(covering: selection.range, of: granularity)
      if granularity == .line || granularity == .paragraph {
        if selection.isEmpty { range = tokenizer.extent(of: granularity, at: selection.active, side: side) }
        if range.isEmpty || text.byte(at: range.upperBound - 1)?.isLineBreak != true {
          range = tokenizer.withLineBreak(range)
        }
      } else if range.isEmpty {
        range = tokenizer.range(underPointerAt: selection.active, of: granularity)
      }
      selections[index] = granularity == .document ? Selection(range) : selection.covering(range)
    }
  }

  mutating func expandSelections(count: Int) throws(EditingError) {
    try repeating(count) { (draft) throws(EditingError) in
      let before = draft.selections
      for (index, selection) in before.enumerated() {
        try draft.charge(steps: 6)
        draft.selections[index] = selection.covering(
          draft.tokenizer.range(enlarging: selection.range) ?? selection.range)
      }
      return draft.selections != before
    }
  }

  /// Keeps only the primary selection; or, if it is alone, only its caret.
  mutating func simplifySelections() {
    selections = [selections.count > 1 ? selections[primary] : Selection(caret: selections[primary].active)]
    primary = 0
  }

  /// Adds carets on the `count` rows beyond the outermost selection. Returns the goals of the next vertical move.
  mutating func addCarets(_ direction: Direction, count: Int, goals: [Goal]) throws(EditingError) -> [Goal] {
    let layout = context.rows
    var goals = goals
    if goals.count != selections.count {
      goals = try selections.map { (selection) throws(EditingError) in
        Goal(selection: selection, aim: try moveVertically(from: selection.active, rows: 0, goal: nil).aim)
      }
    }
    let outermost = direction == .forward ? selections.count - 1 : 0
    var row = tokenizer.extent(of: .line, at: selections[outermost].active, side: side)
    for _ in 0..<count {
      guard let next = direction == .forward ? layout.row(below: row, in: text) : layout.row(above: row, in: text)
      else {
        break
      }
      row = next
      guard selections.count < SelectionSet.limit else { throw .tooManySelections }
      let caret = Selection(caret: tokenizer.placer.offset(at: goals[outermost].aim, onRow: row))
      goals.append(Goal(selection: caret, aim: goals[outermost].aim))
      selections.append(caret)
      primary = selections.count - 1
    }
    side = .right
    return goals
  }

  /// Selects the words at the carets; after that, adds the next places where the primary selection's text stands,
  /// going on from the top at the end. It reads as much of the text as it must.
  mutating func selectNextOccurrences(count: Int) throws(EditingError) {
    var wanted = count
    if selections[primary].isEmpty {
      for (index, selection) in selections.enumerated() where selection.isEmpty {
        try charge()
        selections[index] = Selection(tokenizer.units(covering: selection.range, of: .word))
      }
      normalize()
      wanted -= 1
    }
    let (model, taken) = (selections[primary], selections)
    guard wanted > 0 && !model.isEmpty && model.range.count <= text.count / 2 else { return }
    let search = OccurrenceSearch(text.bytes(in: model.range))
    var added: [Selection] = []
    for stretch in [model.end..<text.count, 0..<model.start] where added.count < wanted {
      search.forEachMatch(in: stretch, of: text) { match in
        let next = taken.partitionPoint { $0.end > match.lowerBound }
        let isFree = next == taken.count || taken[next].start >= match.upperBound
        guard isFree && tokenizer.wholeGraphemes(match) == match else { return .skip }
        added.append(model.covering(match))
        return added.count < wanted ? .take : .stop
      }
    }
    guard selections.count + added.count <= SelectionSet.limit else { throw .tooManySelections }
    selections += added
    if !added.isEmpty { primary = selections.count - 1 }
  }
}
