import CaretText

/// What a view looks for. Finding, replacing, highlighting and incremental search all use it.
package struct Search: Equatable, Sendable {
  /// The most bytes in a query.
  package static let longestQuery = 4 << 10
  /// The most matches that are listed at once.
  package static let listLimit = 10_000
  /// What any use of a pattern may cost, in the units of `Editor.stepCost`.
  package static let patternCost = Finder.allowance

  /// Never empty.
  package let query: [UInt8]
  /// Whether the query is one of ICU's regular expressions, and not the text itself.
  package let isPattern: Bool
  package let ignoresCase: Bool
  /// Whether a match may neither start nor end inside a word.
  package let isWholeWord: Bool

  /// Nil for an empty query, which finds nothing.
  package init?(
    _ query: ArraySlice<UInt8>, isPattern: Bool = false, ignoresCase: Bool = false, isWholeWord: Bool = false
  ) throws(EditingError) {
    guard !query.isEmpty else { return nil }
    guard query.count <= Self.longestQuery else { throw .badQuery("may have at most \(Self.longestQuery) bytes") }
    self.query = Array(query)
    self.isPattern = isPattern
    self.ignoresCase = ignoresCase
    self.isWholeWord = isWholeWord
    guard isPattern else { return }
    // By itself first, since the brackets that `expression` adds could close what it leaves open.
    for pattern in [self.query, expression(lineEnding: nil)] {
      _ = try Regex(pattern, isLiteral: false, ignoresCase: ignoresCase, over: Rope(), allowance: 0)
    }
  }

  /// What ICU is given for a text with that line end.
  func expression(lineEnding: LineEnding?) -> [UInt8] {
    guard isPattern else { return lineEnding.map { Array($0.applied(to: query[...])) } ?? query }
    guard isWholeWord else { return query }
    // Makes `cat|category` try its second choice where the first ends inside a word.
    let letter = #"[[\p{L}\p{Nd}]--[\p{lb=SA}\p{lb=ID}\p{lb=CJ}]]"#
    return "(?:".utf8 + query + ")(?!(?<=\(letter))\(letter))".utf8
  }
}

/// The matches of a search in one stretch of text.
package struct Matches: Equatable, Sendable {
  /// In the order of the text; at most `Search.listLimit`.
  package var ranges: [Range<Int>] = []
  /// Those beyond the limit too.
  package var count = 0
  /// Which of them, from zero, is the primary selection.
  package var current: Int?
}
