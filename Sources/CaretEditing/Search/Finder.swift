import CaretText

/// Finds the matches of one search in one text. A match starts and ends between graphemes.
struct Finder {
  /// The steps that a search may take besides those that it earns by advancing: about half a second's worth.
  static let allowance = 40_000_000
  /// The same for highlighting, which is done for every picture.
  static let allowanceInSight = 4_000_000
  /// How far before a stretch the scan for its matches begins, beyond the length of the query.
  private static let lead = 1 << 10

  let search: Search
  let regex: Regex
  private let tokenizer: Tokenizer

  var text: Rope { tokenizer.text }

  init(_ search: Search, in text: Rope, profile: Profile, allowance: Int = allowance) throws(EditingError) {
    self.search = search
    tokenizer = Tokenizer(text, profile: profile)
    let expression = search.expression(lineEnding: search.spansLines ? text.usualLineEnding : nil)
    regex = try Regex(
      expression.bytes, isLiteral: expression.isLiteral, ignoresCase: search.ignoresCase,
      over: text,
      allowance: allowance)
  }

  /// Visits the matches that start in `starts`, from left to right and without overlap, while `body` returns true.
  /// A match may not pass `limit`.
  func scan(_ starts: ClosedRange<Int>, limit: Int? = nil, _ body: (Range<Int>) throws(EditingError) -> Bool)
    throws(EditingError)
  {
    var restart: Int? = starts.lowerBound
    while let match = try regex.find(from: restart, through: starts.upperBound, limit: limit ?? text.count) {
      restart = nil
      if mayEnd(at: match.lowerBound) && mayEnd(at: match.upperBound) {
        guard try body(match) else { return }
      } else if !search.isPattern {
        // A better one may overlap it. A pattern never starts anew, since ICU would forget the steps that it has taken.
        restart = text.graphemeBoundary(after: match.lowerBound)
        if restart ?? 0 > starts.upperBound { return }
      }
    }
  }

  /// Visits the matches that reach into `range`, and the empty ones at its ends. The scan begins at the start of a line
  /// a little before it, so these are the matches of a scan of the whole text, unless one is very long.
  func scan(reaching range: Range<Int>, _ body: (Range<Int>) -> Void) throws(EditingError) {
    let near = text.scalarStart(at: range.lowerBound - Self.lead - search.query.count)
    let start = max(text.lineRange(at: near).lowerBound, text.scalarStart(at: near - Self.lead))
    try scan(start...range.upperBound) { match in
      if match.isEmpty ? match.lowerBound >= range.lowerBound : match.overlaps(range) { body(match) }
      return true
    }
  }

  /// The first match that starts at or after `offset` and passes `test`.
  func first(from offset: Int, where test: (Range<Int>) -> Bool = { _ in true }) throws(EditingError) -> Range<Int>? {
    var found: Range<Int>?
    try scan(offset...text.count) { match in
      if test(match) { found = match }
      return found == nil
    }
    return found
  }

  /// The last match that ends at or before `offset` and passes `test`. Of a literal's matches that overlap, it is
  /// the last.
  func last(upTo offset: Int, where test: (Range<Int>) -> Bool = { _ in true }) throws(EditingError) -> Range<Int>? {
    var (end, reach) = (offset, search.isPattern ? Self.lead : 16)
    var found: Range<Int>?
    repeat {
      let start = text.scalarStart(at: end - reach)
      if search.isPattern {
        try scan(reaching: start..<end) { if $0.upperBound <= offset && test($0) { found = $0 } }
      } else {
        try scan(start...end, limit: offset) { match in
          if test(match) { found = match }
          return true
        }
      }
      (end, reach) = (start, 2 * reach)
    } while found == nil && end > 0
    while !search.isPattern, let earlier = found,
      let later = try match(
        startingIn: text.graphemeBoundary(after: earlier.lowerBound)...earlier.upperBound, limit: offset),
      test(later)
    {
      found = later
    }
    return found
  }

  /// The first match that starts in `starts`.
  func match(startingIn starts: ClosedRange<Int>, limit: Int? = nil) throws(EditingError) -> Range<Int>? {
    var found: Range<Int>?
    try scan(starts, limit: limit) { match in
      found = match
      return false
    }
    return found
  }

  /// The match beside `range`, going round at the edge of the text. It is `range` itself only if there is no other.
  func next(_ direction: Direction, from range: Range<Int>) throws(EditingError) -> Range<Int>? {
    if direction == .forward {
      if let match = try first(from: range.upperBound, where: { $0 != range }) { return match }
      return try match(startingIn: 0...range.upperBound)
    }
    if let match = try last(upTo: range.lowerBound, where: { $0 != range }) { return match }
    return try last(upTo: text.count)
  }

  private func mayEnd(at offset: Int) -> Bool {
    guard text.isGraphemeBoundary(at: offset) else { return false }
    guard search.isWholeWord, text.characterClass(at: offset).isWord || text.characterClass(before: offset).isWord,
      let word = tokenizer.range(enclosing: offset, of: .word, .forward)
    else { return true }
    return word.lowerBound == offset
  }
}
