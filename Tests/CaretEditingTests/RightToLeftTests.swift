import CaretLayout
import CaretText
import Testing

@testable import CaretEditing

/// Capitals stand for right-to-left letters, so that a picture reads in the order of the text.
struct RightToLeftTests {
  private func hebrew(_ drawing: String) -> String {
    let scalars = drawing.unicodeScalars.map { ("A"..."Z").contains($0) ? Unicode.Scalar($0.value + 0x58F) ?? $0 : $0 }
    return String(String.UnicodeScalarView(scalars))
  }

  @Test(
    arguments: [
      ("left", "‸ABC", "A‸BC"), ("right", "A‸BC", "‸ABC"), ("right", "‸ABC", "‸ABC"),
      ("left", "ABC‸\nDE", "ABC\n‸DE"), ("moveForward", "ab ‸CDE fg", "ab C‸DE fg"),
      ("right", "ab ‸CDE fg", "ab CD‸E fg"), ("right*3", "ab ‸CDE fg", "ab CDE‸ fg"),
      ("left", "AB ‸123 C", "AB 12‸3 C"), ("shift+right", "ab CD‸E fg", "ab C⟧D⟦E fg"),
      ("right", "ab C⟦D⟧E fg", "ab C‸DE fg"), ("left", "A⟦B⟧C", "AB‸C"),
      ("alt+left", "‸AB CD", "AB‸ CD"), ("alt+right", "AB CD‸", "AB ‸CD"),
      ("alt+right", "ab‸ CD EF gh", "ab CD ‸EF gh"), ("alt+right*2", "ab‸ CD EF gh", "ab CD EF‸ gh"),
      ("alt+left", "ab CD EF‸ gh", "ab CD‸ EF gh"), ("alt+right", "ab‸\nCD EF", "ab\nCD‸ EF"),
      ("shift+alt+right*2", "ab CD ‸EF gh", "ab CD ⟦EF gh⟧"),
      ("cmd+left", "A‸BC", "ABC‸"), ("cmd+right", "A‸BC", "‸ABC"), ("moveToEndOfLine", "A‸BC", "ABC‸"),
      ("down", "AB‸C\nDEFGH", "ABC\nDE‸FGH"), ("down", "ab‸cd\na BCD", "abcd\na ‸BCD"),
      ("down", "abc‸d\na BCD", "abcd\na BC‸D"),
    ], [Profile.cocoa, .code])
  func leftAndRightGoByTheScreen(test: (script: String, before: String, after: String), profile: Profile) {
    check(test.script, hebrew(test.before), becomes: hebrew(test.after), profile)
  }

  @Test(arguments: [
    ("left", "ABC ‸DEF", "ABC D‸EF"), ("right", "ABC ‸DEF", "ABC‸ DEF"), ("cmd+left right", "‸ABC DEF", "ABC‸ DEF"),
    ("down", "a‸bc\nABCD", "abc\nABCD‸"), ("down", "abcd‸e\nABCD", "abcde\nA‸BCD"),
  ])
  func wrappedRowsAreSetAgainstTheRightMargin(script: String, before: String, after: String) {
    check(script, hebrew(before), becomes: hebrew(after), wrap: 5)
  }

  @Test(arguments: ["AB\n\nCD", "\n\nAB\n\n", "AB\r\n \t\r\n\r\nCD"], [Profile.cocoa, .code, .emacs])
  func arrowsCrossBlankLines(text: String, profile: Profile) {
    check("left*\(text.count)", hebrew("‸" + text), becomes: hebrew(text + "‸"), profile)
    check("right*\(text.count)", hebrew(text + "‸"), becomes: hebrew("‸" + text), profile)
  }

  /// As `left-char`, `right-char`, `left-word` and `right-word` do in GNU Emacs 30.
  @Test(arguments: [
    ("right", "ab ‸CDE", "ab C‸DE"), ("left", "AB ‸cd", "AB c‸d"), ("ctrl+left", "‸AB cd", "AB‸ cd"),
    ("left", "AB\n‸cd", "AB\nc‸d"), ("left", "AB\n\nc‸d", "AB\n\n‸cd"), ("left", "AB\r\n\r\n‸12", "AB\r\n\r\n1‸2"),
    ("left", "‸12\nAB", "1‸2\nAB"), ("left", "AB\n‸\ncd", "AB\n\n‸cd"), ("ctrl+f", "‸AB", "A‸B"),
  ])
  func emacsGoesByTheParagraphsDirection(script: String, before: String, after: String) {
    check(script, hebrew(before), becomes: hebrew(after), .emacs)
  }
}
