import CaretLanguage
import CaretSystem
import CaretText
import Foundation
import Testing

func englishSpeller() throws -> Speller { Speller(try SpellingDictionary.find("en_US")) }

@Suite struct SpellerTests {
  @Test func judgesWordsAndSuggests() throws {
    let speller = try englishSpeller()
    #expect(speller.isCorrect("harbours") == false)
    #expect(speller.isCorrect("harbors") && speller.isCorrect("doesn’t"))
    #expect(speller.suggestions(for: "recieve").first == "receive")
    #expect(speller.suggestions(for: String(repeating: "q", count: 500)).isEmpty)
  }

  @Test(arguments: [
    ("The qick fox, (brwn) and \"lazzy\".", ["qick", "brwn", "lazzy"]),
    ("see https://exmple.org/a,bdd?qq=zzx or www.exmple.org or mee@exmple.org", []),
    ("[a lnk](https://exmple.org/pth) thenn", ["lnk", "thenn"]),
    ("parseCfg snake_cse sha256x HTTPZ cfg.toml /usr/lbx --dry-rn std::vec fnc(x) $HOMEDIR #hashtg", []),
    ("run `git chekout mastr` nw", ["nw"]),
    ("a well-knwn and well-known wrd--anothr", ["knwn", "wrd", "anothr"]),
    ("it doesn’t, it doesn't, it doesnt", ["doesnt"]),
    ("今天mispeled下雪 🚲 _wrng_ **bld**", ["mispeled", "wrng", "bld"]),
    ("привет καλημέρα שלום مرحبا नमस्ते and wrng-слово, p\u{430}per", ["wrng", "p\u{430}per"]),
    ("one·twoo non\u{2011}stopp O'Brien", ["twoo", "stopp"]),
    ("\u{FEFF}one\r\ntwoo\rthre\0e cafe\u{301}", ["twoo"]),
  ])
  func checksOnlyProse(text: String, wrong: [String]) throws {
    let rope = Rope(text)
    #expect(try englishSpeller().misspellings(in: 0..<rope.count, of: rope).map(rope.string(in:)) == wrong)
  }

  @Test(arguments: ["en_US", "en-us", "EN-US", "en"])
  func findsADictionaryByAnySpellingOfItsName(name: String) throws {
    #expect(try SpellingDictionary.find(name).language == "en_US")
  }

  @Test(arguments: ["", "_", "../hunspell/en_US", "/usr/share/hunspell/en_US", "en_US\0", "en US", "en_US.dic"])
  func aNameIsNeverAPath(name: String) {
    #expect(throws: LanguageError.malformedLanguage) { try SpellingDictionary.find(name) }
  }

  @Test(arguments: [("en", "hunspell-en-us"), ("de_AT", "hunspell-de-at"), ("fr-FR", "hunspell-fr")])
  func aMissingDictionaryNamesItsPackage(name: String, package: String) {
    #expect(throws: LanguageError.missingDictionary(language: name, package: package)) {
      try SpellingDictionary.find(name, in: [])
    }
  }

  @Test(arguments: [("Teh", "The"), ("Adn", "And"), ("Londno", "London"), ("doesn’tt", "doesn’t"), ("teh", "the")])
  func theFirstSuggestionHasTheWordsCapitalAndApostrophe(word: String, first: String) throws {
    #expect(try englishSpeller().suggestions(for: word).first == first)
  }

  @Test(arguments: [
    ("WORDCHARS ·-'", "col·lecció col·lecio l'illa l’illa l’ila", ["col·lecio", "l’ila"]),
    ("WORDCHARS :’", "vd:n vd:nn std::vec d'ara d’ara col·lecio", ["vd:nn", "lecio"]),
    ("", "vd:nn col’illa col'ila", ["ila"]),
  ])
  func wordsSplitByTheDictionarysSigns(signs: String, text: String, wrong: [String]) throws {
    let words = "6\ncol·lecció\nl'illa\nd’ara\nvd:n\ncol\nilla\n"
    try withDictionary(affixes: "SET UTF-8\r\n\(signs)\r\n", words: words, encoding: .utf8) { speller in
      let rope = Rope(text)
      #expect(speller.misspellings(in: 0..<rope.count, of: rope).map(rope.string(in:)) == wrong)
    }
  }

  @Test func aCyrillicDictionaryLeavesLatinAlone() throws {
    try withDictionary(affixes: "SET UTF-8\n", words: "2\nслово/AB\nдело/C\n", encoding: .utf8) { speller in
      #expect(speller.isCorrect("wrng") && speller.isCorrect("дело") && !speller.isCorrect("слво"))
    }
  }

  @Test func loadsALatin1DictionaryAtTheFirstQuestion() throws {
    try withDictionary(affixes: "SET ISO8859-1\nTRY åö\n", words: "2\nsmörgås\nbåt\n", encoding: .isoLatin1) {
      speller in
      #expect(!speller.isLoaded)
      #expect(speller.isCorrect("smörgås") && !speller.isCorrect("smorgås") && speller.isCorrect("слово"))
      #expect(speller.suggestions(for: "smorgås") == ["smörgås"])
      #expect(speller.isLoaded)
    }
  }

  private func withDictionary(affixes: String, words: String, encoding: String.Encoding, _ body: (Speller) -> Void)
    throws
  {
    let folder = FileManager.default.temporaryDirectory.appendingPathComponent(UUID().uuidString)
    try FileManager.default.createDirectory(at: folder, withIntermediateDirectories: true)
    defer { try? FileManager.default.removeItem(at: folder) }
    for (name, content) in ["sv_SE.aff": affixes, "sv_SE.dic": words] {
      try #require(content.data(using: encoding)).write(to: folder.appendingPathComponent(name))
    }
    body(Speller(try SpellingDictionary.find("sv", in: [FilePath(folder.path)])))
  }
}
