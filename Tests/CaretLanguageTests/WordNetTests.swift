import CaretLanguage
import Testing

@Suite struct WordNetTests {
  @Test func definesAWord() throws {
    let entry = try #require(try WordNet().entries(for: "Harbor").first { $0.partOfSpeech == .noun })
    #expect(entry.senses[0].definition.hasPrefix("a sheltered port"))
    #expect(entry.senses[0].synonyms.contains("seaport"))
    let able = try #require(try WordNet().entries(for: "able").first?.senses.first)
    #expect(able.examples.first == "able to swim" && !able.definition.contains("swim"))
  }

  @Test(arguments: [
    ("geese", "goose"), ("ran", "run"), ("running", "run"), ("boxes", "box"), ("cities", "city"), ("baked", "bake"),
    ("happiest", "happy"), ("taller", "tall"), ("dog’s", "dog"), ("ice  creams", "ice cream"), ("'hood", "'hood"),
    ("zyrian", "zyrian"),
  ])
  func findsTheDictionaryForm(word: String, lemma: String) throws {
    #expect(try WordNet().entries(for: word).map(\.lemma).contains(lemma))
  }

  @Test(arguments: ["", " ", "'s", "qzxv", "雪", "\0", "zzzzzz", "!"])
  func unknownWordsHaveNoEntries(word: String) throws { #expect(try WordNet().entries(for: word) == []) }

  @Test func missingFilesNameThePackage() {
    #expect(throws: LanguageError.missingWordNet) { try WordNet(folder: "/nonexistent").entries(for: "word") }
    #expect(LanguageError.missingWordNet.description.contains("wordnet-base"))
  }

  @Test func textStaysTextInMarkdown() throws {
    #expect("<b>*a*</b> [x](y)\n# `z`".escapedForMarkdown == ##"\<b\>\*a\*\<\/b\> \[x\]\(y\) \# \`z\`"##)
    let entries = try WordNet().entries(for: "able")
    #expect(entries.markdown.hasPrefix("**able** *(adjective)*\n\n1. \\(usually followed by \\`to'\\)"))
    #expect(entries.plainText.hasPrefix("able (adjective)\n1. (usually followed by `to')"))
  }
}
