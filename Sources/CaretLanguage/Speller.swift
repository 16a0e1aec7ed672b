import CHunspell
import CaretSystem
import CaretText

/// Asks hunspell about words. Any thread may call it, but none that must stay responsive: the first question loads
/// the dictionary, and that and each list of suggestions take tens of milliseconds.
package struct Speller: Sendable {
  /// Suggestions past this many are left out.
  package static let mostSuggestions = 8
  /// A word of more bytes counts as correct, and has no suggestions.
  package static let longestWord = 100

  /// Dictionaries stay loaded. One lock serves all, since hunspell's instances share tables.
  private static let engines = Locked<[SpellingDictionary: Engine]>([:])

  package let dictionary: SpellingDictionary

  package init(_ dictionary: SpellingDictionary) { self.dictionary = dictionary }

  package var isLoaded: Bool { Self.engines.withLock { $0[dictionary] != nil } }

  package func isCorrect(_ word: String) -> Bool {
    word.utf8.count > Self.longestWord || withEngine { $0.isCorrect(word) }
  }

  /// The likeliest first.
  package func suggestions(for word: String) -> [String] {
    guard word.utf8.count <= Self.longestWord else { return [] }
    let plain = word.withStraightApostrophes
    var found = withEngine { $0.suggestions(plain) }
    // For a capitalized word hunspell favours names, and may never come to the common word that opens a sentence.
    if plain.first?.isUppercase == true {
      let common = withEngine { $0.suggestions(plain.lowercased()) }.map { $0.prefix(1).uppercased() + $0.dropFirst() }
      let mixed = zip(found, common).flatMap { [$0, $1] } + found + common
      found = (common + found).filter { $0.hasTheLetters(of: plain) } + mixed
    }
    if plain != word { found = found.map(\.withCurlyApostrophes) }
    var seen: Set = [word]
    return Array(found.filter { seen.insert($0).inserted }.prefix(Self.mostSuggestions))
  }

  var alphabet: Alphabet { withEngine { $0.alphabet } }

  private func withEngine<Result: Sendable>(_ body: (Engine) -> Result) -> Result {
    Self.engines.withLock { engines in
      let engine = engines[dictionary] ?? Engine(dictionary)
      engines[dictionary] = engine
      return body(engine)
    }
  }
}

/// One loaded dictionary, used only under `Speller`'s lock.
private final class Engine: @unchecked Sendable {
  /// When this many verdicts are remembered, all are forgotten.
  private static let mostVerdicts = 50_000

  let alphabet: Alphabet
  private let handle: OpaquePointer?
  private let charset: Charset
  private var verdicts: [[UInt8]: Bool] = [:]

  init(_ dictionary: SpellingDictionary) {
    handle = Hunspell_create(dictionary.affixPath.cString, dictionary.wordsPath.cString)
    let name = Hunspell_get_dic_encoding(handle).map { String(cString: $0) } ?? "UTF-8"
    let named = Charset(["microsoft-cp1251": "CP1251", "TIS620-2533": "TIS-620"][name] ?? name)
    // A dictionary in an unknown charset is given each word as it is.
    charset = named.isKnown ? named : .utf8
    alphabet = Alphabet(of: dictionary, in: charset)
  }

  deinit { Hunspell_destroy(handle) }

  /// A word of another script, or one that the dictionary's encoding cannot hold, is of another language and passes.
  func isCorrect(_ word: String) -> Bool {
    let key = Array(word.utf8)
    if let known = verdicts[key] { return known }
    if verdicts.count >= Self.mostVerdicts { verdicts.removeAll() }
    let forms = Set([word.withStraightApostrophes, word.withCurlyApostrophes]).compactMap(encoded)
    let verdict = forms.isEmpty || forms.contains { Hunspell_spell(handle, $0) != 0 } || alphabet.isForeign(word)
    verdicts[key] = verdict
    return verdict
  }

  func suggestions(_ word: String) -> [String] {
    guard let encoded = encoded(word) else { return [] }
    var list: UnsafeMutablePointer<UnsafeMutablePointer<CChar>?>?
    let count = Hunspell_suggest(handle, &list, encoded)
    defer { Hunspell_free_list(handle, &list, count) }
    return UnsafeBufferPointer(start: list, count: Int(count)).compactMap { entry in
      guard let entry else { return nil }
      let length = (0...).first { entry[$0] == 0 } ?? 0
      return try? String(utf8: charset.decode(ArraySlice(UnsafeRawBufferPointer(start: entry, count: length))))
    }
  }

  /// A C string.
  private func encoded(_ word: String) -> [CChar]? {
    (try? charset.encode(ArraySlice(word.utf8))).map { $0.map { CChar(truncatingIfNeeded: $0) } + [0] }
  }
}

extension String {
  var withStraightApostrophes: String { String(map { $0 == "’" ? "'" : $0 }) }
  fileprivate var withCurlyApostrophes: String { String(map { $0 == "'" ? "’" : $0 }) }

  /// Whether the two differ only in the order and case of their letters, as after a slip of the fingers.
  fileprivate func hasTheLetters(of other: String) -> Bool { lowercased().sorted() == other.lowercased().sorted() }
}
