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

  /// Whether a run of spaces in a literal query stands for any run of spaces and tabs.
  private var hasLaxSpaces = false

  static let queryTooLong = EditingError.badQuery("may have at most \(longestQuery) bytes")

  /// Nil for an empty query, which finds nothing.
  package init?(
    _ query: ArraySlice<UInt8>, isPattern: Bool = false, ignoresCase: Bool = false, isWholeWord: Bool = false
  ) throws(EditingError) {
    guard !query.isEmpty else { return nil }
    guard query.count <= Self.longestQuery else { throw Self.queryTooLong }
    self.query = Array(query)
    self.isPattern = isPattern
    self.ignoresCase = ignoresCase
    self.isWholeWord = isWholeWord
    guard isPattern else { return }
    // By itself first, since the brackets that `expression` adds could close what it leaves open.
    for pattern in [self.query, expression(lineEnding: nil).bytes] {
      _ = try Regex(pattern, isLiteral: false, ignoresCase: ignoresCase, over: Rope(), allowance: 0)
    }
  }

  /// As Emacs reads a query while it is typed: in any case unless it has a capital, and with lax spaces.
  init?(incremental query: [UInt8], isPattern: Bool) throws(EditingError) {
    // The capital of an escape such as `\S` is no letter to find.
    let letters = zip([0] + query, query).map { isPattern && $0 == UInt8(ascii: "\\") && $1 < 0x80 ? .space : $1 }
    try self.init(query[...], isPattern: isPattern, ignoresCase: !Self.hasCapital(letters[...]))
    hasLaxSpaces = !isPattern && query.contains(.space)
  }

  static func hasCapital(_ text: ArraySlice<UInt8>) -> Bool {
    String(utf8: text).unicodeScalars.contains { $0.letter == .upper }
  }

  /// The pattern that finds `text` itself.
  static func escaping(_ text: ArraySlice<UInt8>) -> [UInt8] {
    text.flatMap { #"\^$.|?*+()[]{}"#.utf8.contains($0) ? [UInt8(ascii: "\\"), $0] : [$0] }
  }

  /// Whether the text's line end matters to `expression`.
  var spansLines: Bool { query.contains(where: \.isLineBreak) || isPattern }

  /// What ICU is given for a text with that line end, and whether it is to take that as the text itself.
  func expression(lineEnding: LineEnding?) -> (bytes: [UInt8], isLiteral: Bool) {
    guard !isPattern else { return (pattern(lineEnding == .crlf ? Pattern.takingCRLF(query) : query), false) }
    let spellings = (lineEnding?.applied(to: query[...]) ?? query[...]).canonicalSpellings
    guard hasLaxSpaces || spellings.count > 1 else { return (spellings[0], true) }
    let choices = Array(spellings.map { Self.escaping($0[...]) }.joined(separator: [UInt8(ascii: "|")]))
    guard hasLaxSpaces else { return (choices, false) }
    return (
      zip([0] + choices, choices).flatMap { $1 != .space ? [$1] : $0 == .space ? [] : Array(#"[ \t]+"#.utf8) }, false
    )
  }

  private func pattern(_ query: [UInt8]) -> [UInt8] {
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
