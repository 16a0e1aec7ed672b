import CaretText

/// A view's latest search.
struct ViewSearch: Sendable {
  var search: Search?
  /// False for an incremental search, whose matches are shown only while it lasts.
  var isShown = true
}

extension EditingState {
  /// The search whose matches the view shows.
  var shownSearch: Search? { sequel.pending?.search.map(\.search) ?? (latest.isShown ? latest.search : nil) }

  mutating func beginSearch(_ direction: Direction, isPattern: Bool, in context: EditingContext) -> Outcome {
    let search = IncrementalSearch(direction, isPattern: isPattern, from: context.selections, earlier: latest)
    let next = Sequel(side: sequel.side, markIsActive: sequel.markIsActive, pending: Pending(wait: .search(search)))
    return conclude(draft(context), leaving: next)
  }

  /// Nil if the search has no use for `action`, which then ends it where it stands.
  mutating func continueSearch(
    _ search: IncrementalSearch, with action: Action, text: ArraySlice<UInt8>, in context: EditingContext
  ) throws(EditingError) -> Outcome? {
    var (search, draft) = (search, draft(context))
    var next = Sequel(markIsActive: sequel.markIsActive)
    switch action {
    case .insertLineBreak: return conclude(draft, leaving: next)
    case .cancel where !search.isFailing:
      draft.select(search.origin.all, primary: search.origin.primary)
      draft.mark = mark
      latest = search.earlier
      return conclude(draft, leaving: next)
    case .cancel: search.takeBackFailures()
    case .deleteCharacter(.backward): search.takeBackStep()
    case .search(let direction, _): try search.advance(direction, in: draft)
    case .deleteToMark:
      let word = try draft.wordOrCharacter(at: search.match?.upperBound ?? search.caret)
      try search.extend(by: copy(context.text.bytes(in: word)[...], for: search), copied: true, in: draft)
    case .yank:
      let killed = killRing.isEmpty ? [] : killRing.pieces(for: 1, older: 0) { .lf }[0]
      if !killed.isEmpty { try search.extend(by: copy(killed, for: search), copied: true, in: draft) }
    default:
      guard let typed = action.insertion(of: text) else { return nil }
      if !typed.isEmpty { try search.extend(by: typed, in: draft) }
    }
    let selection = context.selections.primary
    let keepsAnchor = sequel.markIsActive || (profile == .emacs && !search.origin.all[search.origin.primary].isEmpty)
    draft.select(only: Selection(anchor: keepsAnchor ? selection.anchor : search.caret, active: search.caret))
    draft.mark = mark
    latest = search.search.map { ViewSearch(search: $0, isShown: false) } ?? search.earlier
    next.pending = Pending(wait: .search(search))
    return conclude(draft, leaving: next)
  }

  /// Text as a part of the query. It gets small letters, so that a search in any case stays one.
  private func copy(_ text: ArraySlice<UInt8>, for search: IncrementalSearch) throws(EditingError) -> ArraySlice<UInt8>
  {
    guard text.count <= Search.longestQuery else { throw Search.queryTooLong }
    let copied = search.search?.ignoresCase == false ? text : ArraySlice(String(utf8: text).lowercased().utf8)
    return search.isPattern ? Search.escaping(copied)[...] : copied
  }
}

extension Draft {
  /// Up to the end of the word that begins at `offset` or one character later; else that character.
  fileprivate func wordOrCharacter(at offset: Int) throws(EditingError) -> Range<Int> {
    let second = text.graphemeBoundary(after: offset)
    let isWord = [offset, second].contains { tokenizer.isInside(.word, at: $0, .forward) }
    return offset..<(isWord ? next(.word, from: offset, .forward) : second)
  }
}
