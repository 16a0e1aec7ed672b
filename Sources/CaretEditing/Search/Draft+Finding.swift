import CaretText

extension Draft {
  func finder(_ search: Search) throws(EditingError) -> Finder { try Finder(search, in: text, profile: profile) }

  /// Selects the match that lies `count` matches from the primary selection. Without any, nothing changes.
  mutating func selectMatch(of search: Search, _ direction: Direction, count: Int) throws(EditingError) {
    let finder = try finder(search)
    var range = selections[primary].range
    for _ in 0..<count {
      guard let match = try finder.next(direction, from: range) else { return }
      try charge(bytes: count == 1 ? 0 : match == range ? text.count : abs(match.lowerBound - range.lowerBound) + 4096)
      range = match
    }
    select(only: Selection(range))
  }

  /// The first match that does not lie before the primary selection becomes the primary one.
  mutating func selectAllMatches(of search: Search) throws(EditingError) {
    var all: [Selection] = []
    try finder(search).scan(0...text.count) { (match) throws(EditingError) in
      guard all.count < SelectionSet.limit else { throw .tooManySelections }
      all.append(Selection(match))
      return true
    }
    let start = selections[primary].start
    if !all.isEmpty { select(all, primary: all.partitionPoint { $0.start >= start } % all.count) }
  }

  /// A search for the primary selection's text, or for the word at its caret.
  func searchForSelection() throws(EditingError) -> Search? {
    let selection = selections[primary]
    let range = selection.isEmpty ? tokenizer.units(covering: selection.range, of: .word) : selection.range
    return try Search(text.bytes(in: range.prefix(Search.longestQuery + 1))[...], isWholeWord: selection.isEmpty)
  }

  /// Replaces the primary selection if it is a match, and selects the next. Returns how many it replaced.
  mutating func replaceMatch(of search: Search, with written: ArraySlice<UInt8>) throws(EditingError) -> Int {
    let (finder, range) = (try finder(search), selections[primary].range)
    let template = try Template(written, for: finder, lineEnding: lineEnding)
    let isMatch = try finder.match(startingIn: range.lowerBound...range.lowerBound) == range
    if isMatch {
      let replacement = try template.filled(room: documentSizeLimit)
      select(only: Selection(range))
      try insert([replacement[...]], count: 1, at: [range])
    }
    try selectMatch(of: search, .forward, count: 1)
    return isMatch ? 1 : 0
  }

  /// The selections follow their text. Returns how many it replaced.
  mutating func replaceAllMatches(of search: Search, with written: ArraySlice<UInt8>) throws(EditingError) -> Int {
    let finder = try finder(search)
    let template = try Template(written, for: finder, lineEnding: lineEnding)
    var edits = EditList()
    var count = 0
    try finder.scan(0...text.count) { (match) throws(EditingError) in
      try charge(steps: 0, bytes: 16 * template.partCount)
      edits.append(match, text: try template.filled(room: documentSizeLimit - match.lowerBound - edits.growth)[...])
      count += 1
      return true
    }
    guard !edits.isEmpty else { return count }
    try checkSize(growth: edits.growth)
    let change = TextChange(edits, in: text)
    apply(change)
    selections = selections.map(change.carry)
    return count
  }
}
