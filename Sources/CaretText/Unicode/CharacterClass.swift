import CICU

/// What a scalar is to a diff, and to a caret that must choose a neighbour.
package enum CharacterClass: Sendable {
  case lineBreak
  case blank
  /// A letter or digit of a script that puts spaces between words, or `_`.
  case letter
  /// A letter of Chinese, Japanese, Thai and the like.
  case unspacedLetter
  /// A mark, joiner or modifier, which belongs to what it follows.
  case extending
  case punctuation

  package init(_ scalar: Unicode.Scalar) {
    switch scalar {
    case "a"..."z", "A"..."Z", "0"..."9", "_": self = .letter
    case "\n", "\r": self = .lineBreak
    case " ", "\t", "\u{B}", "\u{C}": self = .blank
    case ..."\u{7F}": self = .punctuation
    default:
      switch caret_scalar_kind(scalar.value) {
      case .blank: self = .blank
      case .letter: self = .letter
      case .unspaced: self = .unspacedLetter
      case .extending: self = .extending
      case .other: self = .punctuation
      }
    }
  }

  package var isWord: Bool { self == .letter || self == .unspacedLetter || self == .extending }
  package var isWhitespace: Bool { self == .blank || self == .lineBreak }
}

extension Rope {
  /// The class of the scalar that starts at `offset`. The end of the text counts as a line break.
  package func characterClass(at offset: Int) -> CharacterClass { CharacterClass(scalar(at: offset) ?? "\n") }

  /// The class of the scalar that ends at `offset`. The start of the text counts as a line break.
  package func characterClass(before offset: Int) -> CharacterClass { characterClass(at: offset - 1) }
}
