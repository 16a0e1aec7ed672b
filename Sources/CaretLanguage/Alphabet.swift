import CICU
import CaretSystem
import CaretText

/// What a dictionary's words are made of.
struct Alphabet: Sendable {
  private static let sampleSize = 128
  /// A script with fewer words in the sample is that of a few loanwords.
  private static let fewestWords = 4

  /// Those of `WORDCHARS`, with both apostrophes if it has either.
  private(set) var signs: Set<Unicode.Scalar> = []
  private var scripts: Set<Int32> = []

  init(of dictionary: SpellingDictionary, in charset: Charset) {
    let decode = { (bytes: ArraySlice<UInt8>) in (try? String(utf8: charset.decode(bytes))) ?? "" }
    let keyword = "WORDCHARS".utf8
    if let line = DataFile(dictionary.affixPath)?.lines.first(where: { $0.starts(with: keyword) }) {
      signs = Set(
        decode(line.dropFirst(keyword.count).split(whereSeparator: \.isWhitespace).first ?? []).unicodeScalars)
    }
    if !signs.isDisjoint(with: Self.apostrophes) { signs.formUnion(Self.apostrophes) }

    // A line is a word, then a slash and its flags.
    let words = (DataFile(dictionary.wordsPath)?.sample(count: Self.sampleSize) ?? [])
      .map { decode($0.prefix { $0 != UInt8(ascii: "/") && !$0.isWhitespace }) }
    let counts = Dictionary(words.flatMap(Self.scripts).map { ($0, 1) }, uniquingKeysWith: +)
    scripts = Set(counts.filter { $0.value >= Self.fewestWords }.keys)
  }

  static var apostrophes: [Unicode.Scalar] { ["'", "’"] }

  /// Whether none of the word's letters is of a script that the dictionary is written in.
  func isForeign(_ word: String) -> Bool { !scripts.isEmpty && scripts.isDisjoint(with: Self.scripts(of: word)) }

  private static func scripts(of word: String) -> Set<Int32> {
    Set(word.unicodeScalars.map { caret_scalar_script($0.value) }).subtracting([0])
  }
}
