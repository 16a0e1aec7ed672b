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

  @Test func loadsALatin1DictionaryAtTheFirstQuestion() throws {
    let folder = FileManager.default.temporaryDirectory.appendingPathComponent(UUID().uuidString)
    try FileManager.default.createDirectory(at: folder, withIntermediateDirectories: true)
    defer { try? FileManager.default.removeItem(at: folder) }
    for (name, content) in ["sv_SE.aff": "SET ISO8859-1\nTRY åö\n", "sv_SE.dic": "2\nsmörgås\nbåt\n"] {
      try #require(content.data(using: .isoLatin1)).write(to: folder.appendingPathComponent(name))
    }
    let speller = Speller(try SpellingDictionary.find("sv", in: [FilePath(folder.path)]))
    #expect(!speller.isLoaded)
    #expect(speller.isCorrect("smörgås") && !speller.isCorrect("smorgås") && speller.isCorrect("слово"))
    #expect(speller.suggestions(for: "smorgås") == ["smörgås"])
    #expect(speller.isLoaded)
  }
}
