import CaretEditing
import TestSupport
import Testing

@Suite struct AutocapitalizationTests {
  private func typing(_ letter: String, in drawing: String, _ mode: Autocapitalization) -> String {
    let picture = Picture(drawing)
    return mode.applied(to: letter, at: picture.selections[0].start, in: picture.rope)
  }

  @Test(arguments: [
    "‸", "  ‸", "\u{FEFF}‸", "Done. ‸", "Really?  ‸", "Stop! “‸", "He said \"go.\" ‸", "a list\r\n‸", "So do I. ‸",
    "It isn't. ‸", "It costs 3.50. ‸", "See example.org. ‸",
  ])
  func aSentenceStarts(drawing: String) { #expect(typing("w", in: drawing, .sentences) == "W") }

  @Test(arguments: [
    "Done. The ‸rest.", "Done. Th‸e rest.", "fruit, e.g. ‸", "(E.g. ‸", "that is, i.e. ‸", "this vs. ‸", "at 5 p.m. ‸",
    "see p. ‸", "example.‸", "wait... ‸", "\"Why?\" ‸", "don'‸", "fruit, e.g.\n‸", "one, ‸",
  ])
  func aSentenceGoesOn(drawing: String) { #expect(typing("w", in: drawing, .sentences) == "w") }

  @Test func theOtherModes() {
    #expect(["‸", "new ‸", "new (‸", "ne‸", "don'‸"].map { typing("t", in: $0, .words) } == ["T", "T", "T", "t", "t"])
    #expect(typing("é", in: "caf‸", .all) == "É")
    #expect(typing("a", in: "‸", .none) == "a")
    #expect(typing("pasted text", in: "‸", .all) == "pasted text")
    #expect(typing("e\u{301}", in: "‸", .sentences) == "E\u{301}")
  }
}
