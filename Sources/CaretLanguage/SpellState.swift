import CaretRebase
import CaretText

/// The misspellings of one document, and what is left to check.
///
/// It never asks a dictionary itself: `beginCheck` hands out work for another thread, and `finish` takes the result
/// back across whatever changed meanwhile.
package struct SpellState: Sendable {
  /// With this many misspellings known, only small changes are still checked; with twice as many, nothing is.
  package static let misspellingLimit = 2_000
  /// The most words that may be ignored, and the most in the user's own list.
  package static let wordLimit = 100_000
  /// The bytes that one check covers, roughly. The rest waits for the next.
  static let batchSize = 32 << 10
  /// A longer paragraph is checked again only this many bytes to each side of a change.
  static let paragraphReach = 1 << 10
  /// More stale stretches than this are joined into one.
  static let mostStretches = 1_024
  /// After a change with more edits, the whole text is checked afresh.
  static let mostEdits = 10_000
  /// An edit that inserts or removes more bytes is not typing. Editors may send several keystrokes as one.
  static let longestKeystroke = 32

  /// Work on a snapshot.
  package struct Check: Sendable {
    package let text: Rope
    package let ranges: [Range<Int>]

    package func run(with speller: Speller) -> [Range<Int>] {
      ranges.flatMap { speller.misspellings(in: $0, of: text) }
    }
  }

  package private(set) var text: Rope
  private var found: [Range<Int>] = []
  /// Ascending and disjoint; an empty one marks a deletion.
  private var stale: [Range<Int>]
  /// What the running check covers in the present text, and the edits since it began.
  private var running: (ranges: [Range<Int>], since: EditList)?
  /// Where the last keystroke ended, for each caret that is still there.
  private var typing: [Int] = []
  private var ignored: Set<String> = []
  private var ownWords: Set<String> = []

  package init(_ text: Rope) {
    self.text = text
    stale = [0..<text.count]
  }

  /// Ascending, without the words being typed.
  package var misspellings: [Range<Int>] { typing.isEmpty ? found : found.filter { !isBeingTyped($0) } }

  package var needsCheck: Bool { running == nil && stale.contains(where: isWorthChecking) }

  /// Misspellings that the change touches go until they are checked again. `isTyped` says that a person made it.
  package mutating func follow(_ change: TextChange, isTyped: Bool) {
    guard change.edits.count <= Self.mostEdits else {
      text = change.after
      typing = []
      return restart()
    }
    let shift = Shifts(change.edits)
    let isKeystroke = change.edits.allSatisfy {
      $0.text.count <= Self.longestKeystroke && ($0.range.count <= Self.longestKeystroke || !$0.text.isEmpty)
    }
    typing =
      isTyped
      ? (isKeystroke ? shift.written.map(\.upperBound) : []) : typing.map { shift.stretched($0..<$0).upperBound }
    found = shift.untouched(found)
    stale = Self.joined(stale.map(shift.stretched) + shift.written)
    running = running.map { ($0.ranges.map(shift.stretched), $0.since.composed(with: change.edits)) }
    text = change.after
  }

  /// A word is no longer being typed once no caret is in it.
  package mutating func caretsMoved(to carets: [Int]) {
    let carets = carets.sorted()
    typing.removeAll { offset in
      let index = found.partitionPoint { $0.upperBound >= offset }
      let word = index < found.count && found[index].lowerBound <= offset ? found[index] : offset..<offset
      let nearest = carets.partitionPoint { $0 >= word.lowerBound }
      return nearest == carets.count || carets[nearest] > word.upperBound
    }
  }

  /// Accepts a word for as long as this state lives. False if too many are ignored already.
  package mutating func ignore(_ word: String) -> Bool {
    guard ignored.count < Self.wordLimit else { return false }
    ignored.insert(word.withStraightApostrophes)
    found = found.filter { !isAccepted($0) }
    return true
  }

  /// Replaces the user's own list. An entry in lower case also accepts its capitalized form.
  package mutating func setOwnWords(_ words: [String]) {
    let words = Set(words.map(\.withStraightApostrophes))
    if !words.isSuperset(of: ownWords) { stale = [0..<text.count] }
    ownWords = words
    found = found.filter { !isAccepted($0) }
  }

  /// Forgets all results, a running check's too, as for another dictionary.
  package mutating func restart() {
    found = []
    stale = [0..<text.count]
    running = nil
  }

  /// The next work, if there is any and none is running. The smallest stretches go first, so that typing is served
  /// while a long text is still being read.
  package mutating func beginCheck() -> Check? {
    guard needsCheck else { return nil }
    var taken: [Range<Int>] = []
    var left: [Range<Int>] = []
    var budget = Self.batchSize
    for stretch in stale.sorted(by: { $0.count < $1.count }) {
      guard budget > 0 && isWorthChecking(stretch) else {
        left.append(stretch)
        continue
      }
      let end = min(stretch.upperBound, text.scalarStart(at: stretch.lowerBound + max(budget, Self.paragraphReach)))
      if end < stretch.upperBound { left.append(end..<stretch.upperBound) }
      taken.append(paragraphs(around: stretch.lowerBound..<end))
      budget -= taken[taken.count - 1].count + 1
    }
    let ranges = Self.joined(taken, most: .max)
    stale = Self.joined(left)
    running = (ranges, EditList())
    return Check(text: text, ranges: ranges)
  }

  /// Takes the result of the check last begun.
  package mutating func finish(with result: [Range<Int>]) {
    guard let (ranges, since) = running else { return }
    running = nil
    let kept = found.filter { word in
      let index = ranges.partitionPoint { $0.upperBound > word.lowerBound }
      return index == ranges.count || ranges[index].lowerBound >= word.upperBound
    }
    let fresh = Shifts(since).untouched(result).filter { !isAccepted($0) }
    found = (kept + fresh).sorted { $0.lowerBound < $1.lowerBound }
  }

  /// Suggestions, if `word` is exactly one misspelling, whether or not a check has come to it yet.
  package func corrections(of word: Range<Int>, by speller: Speller) -> [String] {
    guard word.count <= Speller.longestWord, !isAccepted(word),
      speller.misspellings(in: paragraphs(around: word), of: text).contains(word)
    else { return [] }
    return speller.suggestions(for: text.string(in: word))
  }

  private func isWorthChecking(_ stretch: Range<Int>) -> Bool {
    found.count < Self.misspellingLimit * (stretch.count <= Self.paragraphReach ? 2 : 1)
  }

  private func isBeingTyped(_ word: Range<Int>) -> Bool {
    let index = typing.partitionPoint { $0 > word.lowerBound }
    guard index < typing.count else { return false }
    // "doesn'" is on its way to a word.
    let goesOn = text.scalar(at: word.upperBound).map { "'’".unicodeScalars.contains($0) ? UTF8.width($0) : 0 } ?? 0
    return typing[index] <= word.upperBound + goesOn
  }

  private func isAccepted(_ range: Range<Int>) -> Bool {
    if ignored.isEmpty && ownWords.isEmpty { return false }
    let word = text.string(in: range).withStraightApostrophes
    let stem = word.hasSuffix("'s") ? String(word.dropLast(2)) : word
    return [word, word.lowercased(), stem, stem.lowercased()].contains { ignored.contains($0) || ownWords.contains($0) }
  }

  /// `range` grown to whole paragraphs, or within a very long one to whole words.
  private func paragraphs(around range: Range<Int>) -> Range<Int> {
    var start = text.lineRange(at: range.lowerBound).lowerBound
    var end = text.lineRange(at: range.upperBound).upperBound
    if range.lowerBound - start > Self.paragraphReach {
      start = text.scalarStart(at: range.lowerBound - Self.paragraphReach)
      start += text.string(in: start..<range.lowerBound).unicodeScalars.prefix { !ProseWords.separates($0) }.utf8Count
    }
    if end - range.upperBound > Self.paragraphReach {
      end = text.scalarStart(at: range.upperBound + Self.paragraphReach)
      end -=
        text.string(in: range.upperBound..<end).unicodeScalars.reversed().prefix { !ProseWords.separates($0) }.utf8Count
    }
    return start..<max(start, end)
  }

  private static func joined(_ ranges: [Range<Int>], most: Int = mostStretches) -> [Range<Int>] {
    var joined: [Range<Int>] = []
    for range in ranges.sorted(by: { $0.lowerBound < $1.lowerBound }) {
      if let last = joined.last, range.lowerBound <= last.upperBound {
        joined[joined.count - 1] = last.lowerBound..<max(last.upperBound, range.upperBound)
      } else {
        joined.append(range)
      }
    }
    return joined.count > most ? [joined[0].lowerBound..<joined[joined.count - 1].upperBound] : joined
  }
}

extension Sequence<Unicode.Scalar> {
  fileprivate var utf8Count: Int { reduce(0) { $0 + UTF8.width($1) } }
}
