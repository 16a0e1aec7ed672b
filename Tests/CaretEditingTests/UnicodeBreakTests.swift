import CaretText
import TestSupport
import Testing

@testable import CaretEditing

/// Holds the tokenizer to the Unicode Consortium's break tests, which Debian's `unicode-data` installs.
struct UnicodeBreakTests {
  private func cases(_ name: String) throws -> [UnicodeBreakCase] {
    let cases = try UnicodeBreakCase.all(name)
    try #require(cases.count > 400)
    return cases
  }

  private func segmentEnds(_ text: Rope, _ granularity: Granularity) -> [Int] {
    let tokenizer = Tokenizer(text)
    let ends = sequence(first: 0) {
      $0 < text.count ? tokenizer.segment(at: $0, of: granularity).range.upperBound : nil
    }
    return Array(ends.dropFirst())
  }

  @Test func graphemes() throws {
    for test in try cases("Grapheme") { #expect(segmentEnds(test.text, .character) == test.breaks, "\(test.scalars)") }
  }

  @Test func words() throws {
    for test in try cases("Word") where segmentEnds(test.text, .word) != test.breaks {
      // ICU's one tailoring that these cases meet: a colon between letters does not join them.
      let visible = test.scalars.filter { $0.isLetterOrDigit || $0.isASCII }
      let hasColonBetweenLetters = visible.indices.dropFirst().dropLast().contains {
        visible[$0] == ":" && visible[$0 - 1].properties.isAlphabetic && visible[$0 + 1].properties.isAlphabetic
      }
      #expect(hasColonBetweenLetters, "\(test.scalars)")
    }
  }

  /// The tokenizer also cuts off the blanks at each end of a sentence, and makes no other cut.
  @Test func sentences() throws {
    for test in try cases("Sentence") {
      let text = test.text
      let expected = zip([0] + test.breaks, test.breaks).flatMap { start, end -> [Int] in
        let scalars = Array(text.string(in: start..<end).unicodeScalars)
        let leading = scalars.prefix(while: \.isWhitespace).map(UTF8.width).reduce(0, +)
        let trailing = scalars.reversed().prefix(while: \.isWhitespace).map(UTF8.width).reduce(0, +)
        return Set([start + leading, end - trailing, end]).subtracting([start]).sorted()
      }
      #expect(segmentEnds(text, .sentence) == expected, "\(test.scalars)")
    }
  }
}
