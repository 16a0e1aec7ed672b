import CaretText
import TestSupport
import Testing

@testable import CaretEditing

struct FindTests {
  /// `options` has `r` for a pattern, `i` for any case and `w` for whole words.
  private func editor(_ drawing: String, _ query: String, _ options: String = "", selecting: Bool = false) throws
    -> TestEditor
  {
    var test = TestEditor(drawing)
    let search = try Search(
      ArraySlice(query.utf8), isPattern: options.contains("r"), ignoresCase: options.contains("i"),
      isWholeWord: options.contains("w"))
    _ = try test.editor.find(search, selecting: selecting)
    return test
  }

  @Test(arguments: [
    ("a.", "", "ab ⟦a.⟧ A."), ("strasse", "i", "⟦Straße⟧ ⟦STRASSE⟧"), ("cat", "w", "⟦cat⟧ cats bobcat (⟦cat⟧)"),
    ("a a", "w", "ba ⟦a a⟧"), ("cat|category", "rw", "⟦category⟧ ⟦cat⟧ cats"), ("e", "", "e\u{301} ⟦e⟧"),
    ("a\nb", "", "⟦a\r\nb⟧"), ("^\\w", "r", "⟦a⟧b\r\n⟦c⟧d"), ("(?<=🚲)(.)\\1", "r", "xx🚲⟦雪雪⟧"),
    ("天气", "w", "今天⟦天气⟧很好"), ("$", "r", "a‸\r\nb‸"), ("\\E(", "", "x⟦\\E(⟧"),
    ("[^\\n]+", "r", "⟦a⟧\r\n⟦b⟧\r\n⟦c⟧"), ("a\\nb", "r", "⟦a\r\nb⟧"), ("a\\r\\nb", "r", "⟦a\r\nb⟧"),
    ("\\Q\\n[\\E\\n", "r", "⟦\\n[\r\n⟧"), ("café.", "", "⟦café.⟧ ⟦cafe\u{301}.⟧ cafés"), ("e\u{301}", "i", "⟦É⟧ e"),
  ])
  func whatMatches(query: String, options: String, drawing: String) throws {
    var test = try editor(Picture(drawing).text, query, options)
    try test.run("selectAllMatches")
    test.expect(drawing)
  }

  @Test(arguments: [
    #"[,\n]"#, #"b\sc"#, #"[\r\n]"#, #"\W+"#, #"[^]b]"#, #"[^\n]+"#, #"(?<=\n)."#, #"\n{2}"#, #"[[a-c]--[b]]\s*$"#,
  ])
  func aPatternFindsInCRLFWhatItFindsInLF(pattern: String) throws {
    let results = try ["\n", "\r\n"].map { lineEnd in
      var test = try editor("‸a,b\nc \n\n]c\n".replacing("\n", with: lineEnd), pattern, "r")
      #expect(try test.editor.replaceMatches(with: ArraySlice("<$0>".utf8), all: true).count > 0)
      return test.editor.text.bytes.filter { $0 != .cr }
    }
    #expect(results[0] == results[1])
  }

  @Test func replacingUsesTheLastIncrementalSearch() throws {
    var test = TestEditor("‸x a a", profile: .emacs)
    try test.run("ctrl+s a enter")
    #expect(try test.editor.replaceMatches(with: ArraySlice("b".utf8), all: true).count == 2)
  }

  @Test func findingGoesRound() throws {
    var test = try editor("ab a‸b ab", "ab", selecting: true)
    test.expect("ab ab ⟦ab⟧")
    #expect(try test.editor.matches() == Matches(ranges: [0..<2, 3..<5, 6..<8], count: 3, current: 2))
    try test.run("cmd+g")
    test.expect("⟦ab⟧ ab ab")
    try test.run("findPrevious*2")
    test.expect("ab ⟦ab⟧ ab")
    check("cmd+e cmd+g", "a‸b abc ab", becomes: "ab abc ⟦ab⟧")
  }

  @Test func replacingOneAtATime() throws {
    var test = try editor("‸x a a", "a")
    for (count, after) in [(0, "x ⟦a⟧ a"), (1, "x $1 ⟦a⟧"), (1, "x $1 $1‸"), (0, "x $1 $1‸")] {
      #expect(try test.editor.replaceMatches(with: ArraySlice("$1".utf8), all: false).count == count)
      test.expect(after)
    }
  }

  @Test(arguments: [
    ("(\\d)/(?<b>\\d)(x)?", "${b}$3\\$\\n$1", "‸ 1/2\r\n", "‸ 2$\r\n1\r\n"), ("^", "> ", "a\nb‸", "> a\n> b‸"),
  ])
  func replacingAllIsOneStep(pattern: String, template: String, before: String, after: String) throws {
    var test = try editor(before, pattern, "r")
    _ = try test.editor.replaceMatches(with: ArraySlice(template.utf8), all: true)
    test.expect(after)
    try test.run("undo")
    test.expect(before)
  }

  @Test func badInputChangesNothing() throws {
    for pattern in ["(", "a)(b", "\\y", "a{2,1}", String(repeating: "a", count: 5000)] {
      #expect(throws: EditingError.self) { try editor("‸", pattern, "rw") }
    }
    var test = try editor("⟦a⟧", "(a)", "r")
    for template in ["$2", "$", "${x}", "${-1}", "\\q", "\\"] {
      #expect(throws: EditingError.self) { try test.editor.replaceMatches(with: ArraySlice(template.utf8), all: true) }
    }
    test.expect("⟦a⟧")
  }

  @Test(arguments: [("(a+)+b", 60), ("a*+b", 50_000), ("(?:(?:(?=a)){9999999}){9999}", 1)])
  func aPatternThatRunsAwayIsStopped(pattern: String, length: Int) throws {
    let test = try editor(String(repeating: "a", count: length), pattern, "r")
    #expect(test.editor.matches(inSight: [0..<length]) == nil)
  }

  @Test(arguments: 0..<12) func aLiteralIsFoundWhereAPlainScanFindsIt(seed: Int) throws {
    var random = SeededRandom(seed: seed)
    let pieces = SeededRandom.awkwardPieces.filter { !$0.utf8.contains(.cr) }
    let query = random.text(pieces: 1 + seed % 2, from: pieces)
    let test = try editor(random.text(pieces: 3000, from: pieces), query)
    let (text, bytes) = (test.editor.text, test.editor.text.bytes)
    var expected: [Range<Int>] = []
    for start in bytes.indices where start >= expected.last?.upperBound ?? 0 && text.isGraphemeBoundary(at: start) {
      // Swift's strings are equal whether their accents are composed or apart.
      let end = (start...min(bytes.count, start + 3 * query.utf8.count)).first {
        String(decoding: bytes[start..<$0], as: UTF8.self) == query && text.isGraphemeBoundary(at: $0)
      }
      if let end { expected.append(start..<end) }
    }
    #expect(try test.editor.matches().ranges == expected)
  }

  @Test(arguments: ["\\w+", "\\b(?:the|a)\\b", "(?<=\\s)\\S", "^.", "🚲|雪"])
  func everyWayOfLookingFindsTheSameMatches(pattern: String) throws {
    var random = SeededRandom(seed: pattern.count)
    let test = try editor(random.text(pieces: 3000), pattern, "r")
    let (text, all) = (test.editor.text, try test.editor.matches().ranges)
    let finder = try Finder(#require(test.editor.search), in: text, profile: .cocoa)
    for _ in 0..<10 {
      let range = Selection(anchor: random.offset(in: text), active: random.offset(in: text)).range
      #expect(test.editor.matches(inSight: [range]) == all.filter(range.overlaps))
      let index = random.below(all.count)
      #expect(try finder.next(.forward, from: all[index]) == all[(index + 1) % all.count])
      #expect(try finder.next(.backward, from: all[(index + 1) % all.count]) == all[index])
    }
  }
}
