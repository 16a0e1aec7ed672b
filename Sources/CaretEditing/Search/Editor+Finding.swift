import CaretText

/// Find and replace. The commands `findNext`, `findPrevious` and `selectAllMatches` use the same search.
extension Editor {
  /// What this view looks for.
  package var search: Search? { state.shownSearch }

  /// Makes `search` the view's own, or with nil ends searching. With `selecting`, it selects the first match from the
  /// start of the primary selection on, going round at the end, so a query may be sent again as it is typed.
  package mutating func find(_ search: Search?, selecting: Bool = true) throws(EditingError) -> (
    update: Update, found: Bool
  ) {
    var draft = state.draft(context)
    var match: Range<Int>?
    if selecting, let search {
      let (finder, start) = (try draft.finder(search), selections.primary.start)
      match = try finder.first(from: start)
      if match == nil { match = try finder.match(startingIn: 0...start) }
    }
    state.latest = ViewSearch(search: search)
    guard let match else {
      if pending != nil { _ = state.hold(nil, in: context) }
      return (Update(), false)
    }
    draft.select(only: Selection(match))
    return (finish(state.conclude(draft), .command), true)
  }

  /// The matches in the whole text, or those that reach into `range`. The cost grows only with the range.
  package func matches(in range: Range<Int>? = nil) throws(EditingError) -> Matches {
    try matches(in: [range ?? 0..<text.count], allowance: Finder.allowance)
  }

  /// The matches to highlight on rows that show these ascending stretches. Nil if the pattern ran away, for which it is
  /// given fewer steps than elsewhere.
  package func matches(inSight stretches: [Range<Int>]) -> [Range<Int>]? {
    var joined: [Range<Int>] = []
    for stretch in stretches {
      if let last = joined.last, stretch.lowerBound - last.upperBound < Search.longestQuery {
        joined[joined.count - 1] = last.hull(stretch)
      } else {
        joined.append(stretch)
      }
    }
    return try? matches(in: joined, allowance: Finder.allowanceInSight).ranges
  }

  /// Replaces the primary selection if it is a match, and selects the next one; or with `all`, replaces every match.
  /// Either is one step of undo.
  package mutating func replaceMatches(with template: ArraySlice<UInt8>, all: Bool) throws(EditingError) -> (
    update: Update, count: Int
  ) {
    guard let search = state.latest.search else { return (Update(), 0) }
    var draft = state.draft(context)
    let count =
      all ? try draft.replaceAllMatches(of: search, with: template) : try draft.replaceMatch(of: search, with: template)
    return (finish(state.conclude(draft), .command), count)
  }

  /// Of looking through `bytes` bytes. A pattern may run away in any text.
  package func cost(ofSearching bytes: Int) -> Int {
    state.latest.search.map { 8 * bytes + ($0.isPattern ? Search.patternCost : 0) } ?? 0
  }

  private func matches(in ranges: [Range<Int>], allowance: Int) throws(EditingError) -> Matches {
    var matches = Matches()
    guard let search else { return matches }
    let finder = try Finder(search, in: text, profile: profile, allowance: allowance)
    let selected = selections.primary.range
    for range in ranges {
      try finder.scan(reaching: range) { match in
        guard match != matches.ranges.last else { return }
        if match == selected { matches.current = matches.count }
        if matches.count < Search.listLimit { matches.ranges.append(match) }
        matches.count += 1
      }
    }
    return matches
  }
}
