import CaretText

/// Picks out the words of prose, passing over URLs, addresses, paths, identifiers, acronyms and `code`.
struct ProseWords {
  /// Signs that end a term. What lies between them is judged as a whole.
  private static let dividers = Set("()[]{}\"“”„«»‹›,;!?¡¿…—–*|~，。、；：！？（）".unicodeScalars)
  /// Signs that prose does not put in or against a word.
  private static let codeSigns = Set("_@/\\#$%=<>&^+`".unicodeScalars)

  /// The dictionary's own signs within words.
  private let wordSigns: Set<Unicode.Scalar>
  private let scalars: [Unicode.Scalar]
  /// The byte offset of each scalar, and of the end.
  private var offsets: [Int]
  /// Each word, with the signs inside it.
  private(set) var ranges: [Range<Int>] = []

  init(in range: Range<Int>, of text: Rope, wordSigns: Set<Unicode.Scalar>) {
    self.wordSigns = wordSigns
    scalars = Array(text.string(in: range).unicodeScalars)
    offsets = [range.lowerBound]
    for scalar in scalars { offsets.append(offsets[offsets.count - 1] + UTF8.width(scalar)) }
    var index = 0
    while index < scalars.count {
      if let end = endOfCode(at: index) {
        index = end
      } else {
        let end = scalars[index...].dropFirst().firstIndex { Self.separates($0) || $0 == "`" } ?? scalars.count
        readRun(index + (Self.separates(scalars[index]) ? 1 : 0)..<end)
        index = end
      }
    }
  }

  /// Whether no word, URL or identifier reaches across this scalar.
  static func separates(_ scalar: Unicode.Scalar) -> Bool {
    let kind = CharacterClass(scalar)
    return kind.isWhitespace || kind == .unspacedLetter
  }

  /// The end of a span in backticks that starts here and closes on the same line.
  private func endOfCode(at index: Int) -> Int? {
    guard scalars[index] == "`" else { return nil }
    let close = scalars[(index + 1)...].firstIndex { $0 == "`" || $0 == "\n" || $0 == "\r" }
    return close.flatMap { scalars[$0] == "`" ? $0 + 1 : nil }
  }

  /// Reads a stretch without blanks. A URL may hold any sign, so it takes the rest of the stretch.
  private mutating func readRun(_ run: Range<Int>) {
    var start = run.lowerBound
    for index in run.lowerBound...run.upperBound where index == run.upperBound || Self.dividers.contains(scalars[index])
    {
      let term = scalars[start..<index]
      if term.starts(with: "www.".unicodeScalars)
        || term.contains("/") && term.contains(where: { $0 == ":" || $0 == "." })
      {
        return
      }
      let next = scalars[index..<run.upperBound]
      let isCall = next.first == "(" && !next.starts(with: "(s)".unicodeScalars)
      if !isCall { readTerm(start..<index) }
      start = index + 1
    }
  }

  private mutating func readTerm(_ term: Range<Int>) {
    let isLetter = { (scalar: Unicode.Scalar) in scalar != "_" && CharacterClass(scalar).isWord }
    guard let first = scalars[term].firstIndex(where: isLetter), let last = scalars[term].lastIndex(where: isLetter)
    else { return }
    // _Emphasis_ is prose; --flags and .extensions are not.
    let (lead, tail) = (scalars[term.lowerBound..<first], scalars[last + 1..<term.upperBound])
    let isEmphasis = lead.elementsEqual(["_"]) && tail.first == "_"
    if !isEmphasis && (lead + tail).contains(where: Self.codeSigns.contains) { return }
    if lead.last == "-" || lead.elementsEqual(["."]) { return }
    // A double hyphen or three dots between words is punctuation.
    if let gap = (first..<last).first(where: {
      "-.".unicodeScalars.contains(scalars[$0]) && scalars[$0 + 1] == scalars[$0]
    }
    ), last - first <= Speller.longestWord, let next = scalars[gap...last].firstIndex(where: isLetter) {
      readTerm(first..<gap)
      return readTerm(next..<last + 1)
    }
    if last > first && (first...last).allSatisfy({ fitsWord($0, from: first) }) {
      ranges.append(offsets[first]..<offsets[last + 1])
    }
  }

  private func fitsWord(_ index: Int, from first: Int) -> Bool {
    let scalar = scalars[index]
    let followsLetter = index > first && CharacterClass(scalars[index - 1]).isWord
    switch scalar {
    case "a"..."z", "'", "-": return true
    // Digits, dots and the signs of code make an identifier, whatever the dictionary says.
    case "0"..."9", ".": return false
    // Dictionaries hold composed letters, and would reject every word with a separate accent.
    case "\u{300}"..."\u{36F}": return false
    case _ where Self.codeSigns.contains(scalar): return false
    case _ where CharacterClass(scalar).isWord:
      return scalar.properties.numericType == nil && !(scalar.properties.isUppercase && followsLetter)
    default:
      return followsLetter && (wordSigns.contains(scalar) || (!scalar.isASCII && Character(scalar).isPunctuation))
    }
  }
}

extension Speller {
  /// The misspelled words in `range`, which must not cut a word. What is wrong as a whole is split at hyphens and at
  /// the signs that are not the dictionary's, and only the wrong parts are given.
  package func misspellings(in range: Range<Int>, of text: Rope) -> [Range<Int>] {
    let signs = alphabet.signs
    let splits = { (scalar: Unicode.Scalar) in
      scalar == "-" || !(CharacterClass(scalar).isWord || signs.contains(scalar))
    }
    return ProseWords(in: range, of: text, wordSigns: signs).ranges.flatMap { range -> [Range<Int>] in
      let word = text.string(in: range)
      if isCorrect(word) || (text.scalar(at: range.upperBound) == "." && isCorrect(word + ".")) { return [] }
      let offset = { range.lowerBound + word.utf8.distance(from: word.startIndex, to: $0) }
      return word.unicodeScalars.split(whereSeparator: splits).filter { $0.count > 1 && !isCorrect(String($0)) }
        .map { offset($0.startIndex)..<offset($0.endIndex) }
    }
  }
}
