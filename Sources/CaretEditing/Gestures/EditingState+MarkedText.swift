import CaretText

/// Marked text is what an input method shows while the user composes. It is part of the document, at every selection.
/// A whole composition is one undo step. Any other action of the view accepts it as it stands.
extension EditingState {
  var markedRanges: [Range<Int>] {
    sequel.composition.flatMap(\.ranges).filter { !$0.isEmpty }.sorted { $0.lowerBound < $1.lowerBound }
  }

  mutating func setMarkedText(
    _ text: ArraySlice<UInt8>, selection: Selection? = nil, replacing range: Range<Int>? = nil,
    in context: EditingContext
  ) throws(EditingError) -> Outcome {
    if range == nil && sequel.pending?.readsText == true {
      guard text.count <= Search.longestQuery else { throw Search.queryTooLong }
      sequel.pending?.marked = text
      return Outcome(selections: context.selections)
    }
    var draft = draft(context)
    let marked = sequel.composition.isEmpty ? draft.editedRanges.map(TrackedText.init) : sequel.composition
    let target = range.map { [TrackedText($0)] } ?? marked
    let placed = try draft.replace(tracked: target, with: [draft.adoptingLineEnding(text)])
    acceptMarkedText(outside: range)
    if let selection {
      let old = self.draft(context)
      let anchor = old.adoptingLineEnding(text.prefix(selection.anchor)).count
      let active = old.adoptingLineEnding(text.prefix(selection.active)).count
      draft.selections = placed.map { Selection(anchor: $0.lowerBound + anchor, active: $0.lowerBound + active) }
    }
    return conclude(draft, leaving: Sequel(undoRun: .composing, composition: placed.map(TrackedText.init)))
  }

  mutating func commitMarkedText(
    _ text: ArraySlice<UInt8>?, count: Int = 1, replacing range: Range<Int>? = nil, in context: EditingContext
  ) throws(EditingError) -> Outcome {
    if range == nil, let pending = sequel.pending, pending.readsText {
      return try perform(.insertText, text: text ?? pending.marked, in: context)
    }
    var draft = draft(context)
    if let text {
      let target = range.map { [TrackedText($0)] } ?? sequel.composition
      guard !target.isEmpty else { return try perform(.insertText, text: text, count: count, in: context) }
      try draft.checkSize(growth: text.count * count)
      let piece = Draft.repeated(draft.adoptingLineEnding(text), count: count)
      _ = try draft.replace(tracked: target, with: [piece[...]])
      acceptMarkedText(outside: range)
    } else {
      moveBehindMarkedText(in: &draft)
    }
    let outcome = conclude(draft, leaving: Sequel(undoRun: .composing))
    sequel.undoRun = nil
    return outcome
  }

  mutating func cancelMarkedText(in context: EditingContext) throws(EditingError) -> Outcome {
    if sequel.pending?.readsText == true {
      sequel.pending?.marked = []
      return Outcome(selections: context.selections)
    }
    var draft = draft(context)
    if sequel.undoRun == .composing { undoHistory.drop(try undoHistory.rewind(&draft, count: 1, passingSpent: false)) }
    return conclude(draft, isUndoable: false)
  }

  /// A selection inside marked text is the input method's, such as the clause being converted. Whatever else is
  /// inserted must not take its place.
  func moveBehindMarkedText(in draft: inout Draft) {
    guard !sequel.composition.isEmpty else { return }
    draft.selections = sequel.composition.compactMap { $0.ranges.last }.map { Selection(caret: $0.upperBound) }
    draft.primary = min(draft.primary, draft.selections.count - 1)
    draft.normalize()
  }

  /// An input method that turns to other text is done with what it had marked, so a cancel must leave that.
  private mutating func acceptMarkedText(outside range: Range<Int>?) {
    if let range, !markedRanges.allSatisfy(range.encloses) { sequel.undoRun = nil }
  }
}
