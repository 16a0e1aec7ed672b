import CaretEditing
import CaretText

extension WordNet {
  package func entries(for range: Range<Int>, in text: Rope) throws(LanguageError) -> [Entry] {
    range.count > Self.longestPhrase ? [] : try entries(for: text.string(in: range))
  }
}

extension EditMenu.Situation {
  package func definitions() throws(LanguageError) -> [WordNet.Entry] {
    guard let subject else { return [] }
    return try WordNet().entries(for: subject, in: text)
  }
}
