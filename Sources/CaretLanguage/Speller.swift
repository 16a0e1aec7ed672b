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
    word.utf8.count > Self.longestWord ? [] : Array(withEngine { $0.suggestions(word) }.prefix(Self.mostSuggestions))
  }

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

  private let handle: OpaquePointer?
  private let charset: Charset
  private var verdicts: [[UInt8]: Bool] = [:]

  init(_ dictionary: SpellingDictionary) {
    handle = Hunspell_create(dictionary.affixPath.cString, dictionary.wordsPath.cString)
    let name = Hunspell_get_dic_encoding(handle).map { String(cString: $0) } ?? "UTF-8"
    let named = Charset(["microsoft-cp1251": "CP1251", "TIS620-2533": "TIS-620"][name] ?? name)
    // A dictionary in an unknown charset is given each word as it is.
    charset = named.isKnown ? named : .utf8
  }

  deinit { Hunspell_destroy(handle) }

  /// A word that the dictionary's encoding cannot hold is of another language, and passes.
  func isCorrect(_ word: String) -> Bool {
    let key = Array(word.utf8)
    if let known = verdicts[key] { return known }
    if verdicts.count >= Self.mostVerdicts { verdicts.removeAll() }
    let verdict = encoded(word).map { Hunspell_spell(handle, $0) != 0 } ?? true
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

  /// A C string. Eight-bit encodings have only the straight apostrophe.
  private func encoded(_ word: String) -> [CChar]? {
    let encode = { (word: String) in try? self.charset.encode(ArraySlice(word.utf8)) }
    let bytes = encode(word) ?? encode(word.withStraightApostrophes)
    return bytes.map { $0.map { CChar(truncatingIfNeeded: $0) } + [0] }
  }
}

extension String {
  var withStraightApostrophes: String { String(map { $0 == "’" ? "'" : $0 }) }
}
