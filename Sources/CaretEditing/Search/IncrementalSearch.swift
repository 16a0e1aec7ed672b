import CaretText

/// A search that moves the caret as its query is typed. Each key adds a step, and backspace takes one back.
package struct IncrementalSearch: Sendable {
  /// Beyond this many steps, backspace passes over the oldest.
  private static let stepLimit = 1_000

  private struct Step {
    var query: [UInt8] = []
    var direction: Direction
    /// The last match, with the caret at its active end. Before any, only the caret.
    var place: Selection
    /// Where looking for this step's match began.
    var start: Int
    /// Where the caret was at the last repeat. A match that grows in a backward search stays before it.
    var barrier: Int
    var hasMatch = false
    var isFailing = false
    var isWrapped = false
  }

  package let isPattern: Bool
  /// The selections before it began.
  private(set) var origin: UndoStep.Cursors
  /// The view's search before it began.
  let earlier: ViewSearch
  private var steps: [Step]

  init(_ direction: Direction, isPattern: Bool, from selections: SelectionSet, earlier: ViewSearch) {
    let caret = selections.primary.active
    self.isPattern = isPattern
    self.earlier = earlier
    origin = UndoStep.Cursors(selections)
    steps = [Step(direction: direction, place: Selection(caret: caret), start: caret, barrier: caret)]
  }

  private var last: Step { steps[steps.count - 1] }

  package var query: [UInt8] { last.query }
  package var direction: Direction { last.direction }
  /// Whether there is no further match, or the pattern is unfinished.
  package var isFailing: Bool { last.isFailing }
  /// Whether it has gone round at the edge of the text.
  package var isWrapped: Bool { last.isWrapped }
  /// Where the caret is: what was found last.
  package var match: Range<Int>? { last.hasMatch ? last.place.range : nil }

  var caret: Int { last.place.active }
  var originalCaret: Int { origin.all[origin.primary].active }
  var placeCount: Int { origin.all.count + 3 * steps.count }
  /// Nil while the query is empty or an unfinished pattern.
  var search: Search? { try? Search(incremental: query, isPattern: isPattern) }

  var prompt: String {
    let words = [
      isFailing ? "failing" : nil, isWrapped ? "wrapped" : nil, isPattern ? "pattern" : nil, "search",
      direction == .backward ? "backward" : nil,
    ].compactMap { $0 }.joined(separator: " ")
    return words.prefix(1).uppercased() + words.dropFirst() + ": " + String(utf8: query)
  }

  /// Adds to the query. The match grows in place if it can. Text that was `copied` from after it may pass the barrier.
  mutating func extend(by more: ArraySlice<UInt8>, copied: Bool = false, in draft: Draft) throws(EditingError) {
    guard query.count + more.count <= Search.longestQuery else { throw Search.queryTooLong }
    var step = last
    step.query += more
    let finder = try finder(for: step, in: draft)
    // A pattern that failed may match once it is longer.
    let mayGrow = !step.isFailing || isPattern
    if step.hasMatch && mayGrow && direction == .forward { step.start = step.place.start }
    if mayGrow && direction == .backward {
      let limit = min(originalCaret, step.barrier)
      if let grown = try finder?.match(startingIn: caret...caret), copied || grown.upperBound <= limit {
        return push(step, finding: grown)
      }
      if step.hasMatch { step.start = min(limit, draft.text.graphemeBoundary(after: step.place.end)) }
    }
    try look(step, with: finder)
  }

  /// Goes to the next match, round the edge after a failure, or to the match's other end on a change of direction.
  /// An empty query becomes that of the search before, if it was of the same kind.
  mutating func advance(_ direction: Direction, in draft: Draft) throws(EditingError) {
    var step = last
    let turns = direction != step.direction
    step.direction = direction
    step.start = caret
    if !turns, query.isEmpty, let before = earlier.search, before.isPattern == isPattern { step.query = before.query }
    if !turns && isFailing {
      step.isWrapped = true
      step.start = direction == .forward ? 0 : draft.text.count
    }
    step.barrier = step.start
    guard !step.query.isEmpty else { return push(step) }
    try look(step, with: finder(for: step, in: draft), passing: turns || isFailing ? nil : match)
  }

  mutating func takeBackStep() { if steps.count > 1 { steps.removeLast() } }

  mutating func takeBackFailures() { while isFailing { steps.removeLast() } }

  mutating func carry(through change: TextChange) {
    let caret = { change.carry(Selection(caret: $0)).active }
    origin = origin.map(change.carry)
    for (index, step) in steps.enumerated() {
      steps[index].place = change.carry(step.place)
      steps[index].start = caret(step.start)
      steps[index].barrier = caret(step.barrier)
    }
  }

  private func finder(for step: Step, in draft: Draft) throws(EditingError) -> Finder? {
    guard let search = try? Search(incremental: step.query, isPattern: isPattern) else { return nil }
    return try draft.finder(search)
  }

  private mutating func look(_ step: Step, with finder: Finder?, passing passed: Range<Int>? = nil) throws(EditingError)
  {
    let found =
      step.direction == .forward
      ? try finder?.first(from: step.start) { $0 != passed } : try finder?.last(upTo: step.start) { $0 != passed }
    push(step, finding: found)
  }

  private mutating func push(_ step: Step, finding found: Range<Int>?) {
    var step = step
    step.isFailing = found == nil
    if let found {
      step.place =
        step.direction == .forward ? Selection(found) : Selection(anchor: found.upperBound, active: found.lowerBound)
      step.hasMatch = true
    }
    push(step)
  }

  private mutating func push(_ step: Step) {
    if steps.count == Self.stepLimit { steps.remove(at: 1) }
    steps.append(step)
  }
}
