import CaretSystem
import CaretText

/// Definitions of English words, read from WordNet's database files at each question. Nothing is loaded or kept.
package struct WordNet: Sendable {
  /// A longer phrase has no definition.
  package static let longestPhrase = 100
  /// Rarer senses of one entry are left out.
  package static let mostSenses = 5

  package enum PartOfSpeech: String, CaseIterable, Sendable {
    case noun, verb, adjective, adverb
  }

  package struct Sense: Equatable, Sendable {
    package var definition: String
    package var examples: [String]
    package var synonyms: [String]
  }

  /// One dictionary form as one part of speech, the commonest sense first.
  package struct Entry: Equatable, Sendable {
    package var lemma: String
    package var partOfSpeech: PartOfSpeech
    package var senses: [Sense]
  }

  private let folder: FilePath

  /// By default `WNSEARCHDIR`, as for WordNet's own tools, else Debian's folder.
  package init(folder: FilePath? = nil) {
    self.folder = folder ?? Process.path(inVariable: "WNSEARCHDIR") ?? "/usr/share/wordnet"
  }

  /// The entries of a word or phrase and of what it is an inflection of, the most used first.
  package func entries(for phrase: String) throws(LanguageError) -> [Entry] {
    guard phrase.utf8.count <= Self.longestPhrase else { return [] }
    var key = phrase.lowercased().withStraightApostrophes.split(whereSeparator: \.isWhitespace).joined(separator: "_")
    var found = try entries(key: key)
    if found.isEmpty && key.hasSuffix("'s") {
      key.removeLast(2)
      found = try entries(key: key)
    }
    return found
  }

  private func entries(key: String) throws(LanguageError) -> [Entry] {
    var found: [(entry: Entry, uses: Int)] = []
    for part in PartOfSpeech.allCases {
      guard let index = dataFile("index.\(part.fileName)"),
        let data = dataFile("data.\(part.fileName)")
      else { throw .missingWordNet }
      // The licence at the top of each file is a run of lines with an empty first field.
      for lemma in lemmas(of: key, as: part) where !lemma.isEmpty {
        // part, senses, pointers..., senses again, senses seen in a corpus, and then an offset for each sense
        guard let fields = index.records(for: lemma).first, fields.count > 2, let count = Int(fields[1]),
          (1..<fields.count).contains(count)
        else { continue }
        let name = Self.spaced(lemma)
        let senses = fields.suffix(count).prefix(Self.mostSenses).compactMap { UInt32($0) }
          .compactMap { Self.sense(String(utf8: data.line(at: Int($0))), of: name) }
        let uses = Int(fields[fields.count - count - 1]) ?? 0
        if !senses.isEmpty { found.append((Entry(lemma: name, partOfSpeech: part, senses: senses), uses)) }
      }
    }
    return found.sorted { $0.uses > $1.uses }.map(\.entry)
  }

  private func dataFile(_ name: String) -> DataFile? { DataFile(folder.appending(FilePath(name))) }

  /// Candidates: the word itself, then its listed irregular bases or else what regular endings leave.
  private func lemmas(of key: String, as part: PartOfSpeech) -> [String] {
    var bases = dataFile("\(part.fileName).exc")?.records(for: key).flatMap { $0.map(String.init) } ?? []
    if bases.isEmpty && !key.hasSuffix("ss") {
      bases = part.endings.filter { key.hasSuffix($0.key) }.map { key.dropLast($0.key.count) + $0.value }
        .filter { $0.count > (part == .noun ? 2 : 1) }
    }
    var seen: Set<String> = []
    return ([key] + bases).filter { seen.insert($0).inserted }
  }

  /// Reads `offset file type count word id word id ... | definition; "example"; "example"`.
  private static func sense(_ line: String, of lemma: String) -> Sense? {
    let halves = line.split(separator: "|", maxSplits: 1)
    guard halves.count == 2, case let fields = halves[0].split(separator: " "), fields.count > 4,
      let count = UInt8(fields[3], radix: 16)
    else { return nil }
    let words = stride(from: 4, to: min(fields.count, 4 + 2 * Int(count)), by: 2)
      .map { spaced(fields[$0].prefix { $0 != "(" }) }
    let gloss = halves[1]
    let firstExample = gloss.indices.first { gloss[$0...].hasPrefix("; \"") || gloss[$0...].hasPrefix(": \"") }
    let quoted = gloss[(firstExample ?? gloss.endIndex)...].split(separator: "\"", omittingEmptySubsequences: false)
    return Sense(
      definition: gloss[..<(firstExample ?? gloss.endIndex)].split(separator: " ").joined(separator: " "),
      examples: stride(from: 1, to: quoted.count, by: 2).map { String(quoted[$0]) },
      synonyms: words.filter { $0.lowercased() != lemma })
  }

  private static func spaced(_ lemma: some StringProtocol) -> String { String(lemma.map { $0 == "_" ? " " : $0 }) }
}

extension WordNet.PartOfSpeech {
  fileprivate var fileName: String {
    switch self {
    case .noun, .verb: rawValue
    case .adjective: "adj"
    case .adverb: "adv"
    }
  }

  /// Regular endings, and what the dictionary form has in their place.
  fileprivate var endings: KeyValuePairs<String, String> {
    switch self {
    case .noun: ["s": "", "ses": "s", "xes": "x", "zes": "z", "ches": "ch", "shes": "sh", "men": "man", "ies": "y"]
    case .verb: ["s": "", "ies": "y", "es": "", "ed": "e", "ed": "", "ing": "e", "ing": ""]
    case .adjective: ["er": "e", "est": "e", "er": "", "est": ""]
    case .adverb: [:]
    }
  }
}
