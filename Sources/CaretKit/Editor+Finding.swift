import CaretEditing
import CaretText

/// Find and replace, by the rules of protocol/find.md. A pattern that runs away is stopped, and the call throws.
extension Editor {
  /// What an editor looks for.
  public struct Search: Equatable, Sendable {
    /// Up to 4 KiB. An empty one finds nothing.
    public var query: String
    /// Whether `query` is one of ICU's regular expressions.
    public var isPattern: Bool
    /// Whether any case matches.
    public var ignoresCase: Bool
    /// Whether a match may neither start nor end inside a word.
    public var isWholeWord: Bool

    /// By default, a search for exactly the text of `query`.
    public init(_ query: String, isPattern: Bool = false, ignoresCase: Bool = false, isWholeWord: Bool = false) {
      self.query = query
      self.isPattern = isPattern
      self.ignoresCase = ignoresCase
      self.isWholeWord = isWholeWord
    }
  }

  /// Where a search matches.
  public struct Matches: Equatable, Sendable {
    /// The first 10,000, in the order of the text.
    public let ranges: [Range<Int>]
    /// How many there are in all.
    public let count: Int
    /// The number of the primary selection among them, from zero. Nil if it is not a match.
    public let current: Int?
  }

  /// The present search, which `findNext` and `findPrevious` use. Commands may set it too.
  public var search: Search? {
    core.search.map {
      Search(
        String(utf8: $0.query), isPattern: $0.isPattern, ignoresCase: $0.ignoresCase, isWholeWord: $0.isWholeWord)
    }
  }

  /// Sets the search, or with nil ends it. With `selecting`, it selects the first match from the start of the primary
  /// selection on, and goes round at the end. The update has a `reveal` only if it selected one.
  @discardableResult
  public mutating func find(_ search: Search?, selecting: Bool = true) throws(CaretError) -> Update {
    let given = search ?? Search("")
    return try act { (core) throws(EditingError) in
      let checked = try CaretEditing.Search(
        ArraySlice(given.query.utf8), isPattern: given.isPattern, ignoresCase: given.ignoresCase,
        isWholeWord: given.isWholeWord)
      return try core.find(checked, selecting: selecting).update
    }
  }

  /// The matches in the whole text, or those that reach into `range`, at a cost that grows only with that.
  public func matches(in range: Range<Int>? = nil) throws(CaretError) -> Matches {
    let place = try range.map(measured.bytes)
    do {
      let found = try core.matches(in: place)
      return Matches(ranges: found.ranges.map(measured.units), count: found.count, current: found.current)
    } catch {
      throw CaretError(error)
    }
  }

  /// Replaces the primary selection if it is a match, and selects the next; or with `all`, replaces every match. Either
  /// is one step of undo. For a pattern, `$1` in `text` stands for a group.
  ///
  /// - Returns: the update, and how many matches were replaced.
  @discardableResult
  public mutating func replaceMatches(with text: String, all: Bool = false) throws(CaretError) -> (
    update: Update, count: Int
  ) {
    let template = try text.documentBytes()
    var count = 0
    let update = try act { (core) throws(EditingError) in
      let result = try core.replaceMatches(with: template, all: all)
      count = result.count
      return result.update
    }
    return (update, count)
  }
}
