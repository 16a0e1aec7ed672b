import CaretText

extension Rope {
  /// The word of prose that `offset` is in or touches, whatever a view's profile makes of words.
  package func word(at offset: Int) -> Range<Int>? {
    let offset = graphemeBoundary(at: offset, rounding: .left)
    let word = Tokenizer(self).units(covering: offset..<offset, of: .word)
    return word.isEmpty ? nil : word
  }
}
