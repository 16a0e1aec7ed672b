import CaretRebase
import TestSupport
import Testing

/// Two functions, for cases in which one moves past the other.
enum Sample {
  static let mean =
    "def mean(values, default):\n    total = sum(values) / len(values)\n    return max(total, default)\n"
  static let shout =
    "def shout(line):\n    loud = line.upper() + '!' * 3\n    print(loud, end='')\n    history.add((line, loud, clock()))\n"
}

func rebased(_ before: String, onto text: String) -> String {
  let picture = Picture(before)
  let change = TextChange(from: picture.rope, to: ArraySlice(text.utf8))
  #expect(change.after.equals(ArraySlice(text.utf8)))
  return Picture(change.after, SelectionSet(picture.selections, in: picture.rope).carried(through: change).all).drawing
}

@Suite struct RebaseTests {
  private func check(_ before: String, becomes after: String, at source: SourceLocation = #_sourceLocation) {
    let got = rebased(before, onto: Picture(after).text)
    #expect(got.utf8.elementsEqual(after.utf8), "got \(got.debugDescription)", sourceLocation: source)
  }

  @Test(arguments: [
    "Bring sil‸ver spoons to the hall.", "Bring sil‸ver spoons.", "sil‸ver spoons to the hall.",
    "Take nine sil‸ver spoons to the hall.", "Bring ‸spoons to the hall.",
  ])
  func aCaretStaysOnItsWord(after: String) {
    check("Bring sil‸ver spoons to the hall.", becomes: after)
  }

  @Test(arguments: [
    "Bring ⟦silver⟧ spoons.", "Bring the ⟦silver⟧ spoons to the hall.", "Bring ⟦sour⟧ spoons to the hall.",
    "Bring ⟦some old quicksilver⟧ spoons to the hall.", "Bring ⟦sil⟧ spoons to the hall.",
    "Bring ⟦sil⟧ soup spoons to the hall.", "Bring ⟦ver⟧ spoons to the hall.", "Brings a ri⟦ver⟧ spoons to the hall.",
    "Bring ‸spoons to the hall.", "Bri‸oons to the hall.", "Bringing‸ spoons to the hall.",
  ])
  func aSelectionKeepsWhatSurvives(after: String) {
    check("Bring ⟦silver⟧ spoons to the hall.", becomes: after)
  }

  @Test func theEndOfALineStaysWithItThoughTheNextEndsAlike() {
    check("start(server)‸\nend\n", becomes: "start(server, port)‸\nlog(server)\nend\n")
    check("start(server, port)‸\nlog(server)\nend\n", becomes: "start(server)‸\nend\n")
    check("total = a;‸\nend\n", becomes: "total = a + 1;‸\nrest = b;\nend\n")
    check("run(first(a))‸\nend\n", becomes: "run(first(a) + next(b)\n  + c)‸\nend\n")
  }

  @Test func aCaretAtTheEdgeOfAChangeChoosesItsNeighbour() {
    check("n‸=4\n", becomes: "n‸ = 4\n")
    check("g(x,‸y)", becomes: "g(x, ‸y)")
    check("g(‸)", becomes: "g(‸ )")
    check("It rained‸", becomes: "It rained‸\nall day")
    check("a\n‸  b\n", becomes: "a\n  new\n‸  b\n")
    check("m=1\n⟧k⟦=2\n", becomes: "# head\nm = 1\n⟧k⟦ = 2\n")
  }

  @Test func whitespaceIsFollowedLineByLine() {
    check("do {\nstep();‸\n}\n", becomes: "do {\n  step();‸\n}\n")
    check("a\n\n‸\nb‸\n", becomes: "a\r\n\r\n‸\r\nb‸\r\n")
    check("a  ‸\n    b", becomes: "a‸\n\tb")
    check("h(n,n,‸n)", becomes: "h(\n  n,\n  n,\n  ‸n,\n)")
  }

  @Test func graphemesAreNeverSplit() {
    check("x🐙‸y", becomes: "x🐚‸y")
    check("ole‸ no", becomes: "ole\u{301}‸ no")
    check("🇸🇪‸🇫🇮", becomes: "🇸🇮‸🇫🇮")
    check("他在图书‸馆看书", becomes: "昨天他在图书‸馆看书呢")
  }

  @Test func movedTextIsFollowed() {
    check("pour(a,‸b)\nend", becomes: "end\npour(\n  a,\n  ‸b\n)")
    check("import wr‸en\nimport auk\nimport jay\n", becomes: "import auk\nimport jay\nimport wr‸en\n")
    check("‸" + Sample.mean + "\n" + Sample.shout, becomes: Sample.shout + "\n‸" + Sample.mean)
    check("⟦" + Sample.mean + "⟧\n" + Sample.shout, becomes: Sample.shout + "\n⟦" + Sample.mean + "⟧")
    check("⟦" + Sample.mean + "\n" + Sample.shout + "⟧", becomes: "⟦" + Sample.shout + "\n" + Sample.mean + "⟧")
  }

  @Test func aSelectionThatAMovePartsKeepsTheLargerPart() {
    let (head, tail) = (String(Sample.shout.prefix(3)), String(Sample.shout.dropFirst(3)))
    let mean = Sample.mean.replacing("total =", with: "⟦total =")
    check(mean + "\n" + head + "⟧" + tail, becomes: Sample.shout + "\n" + mean + "⟧")
  }

  @Test func aRenamedFunctionIsFollowedAsItMoves() {
    let mean = Sample.mean.replacing("mean", with: "me‸an")
    check(mean + "\n" + Sample.shout, becomes: Sample.shout + "\n" + mean.replacing("values", with: "samples"))
  }

  @Test(arguments: [
    ("<p class=\"wide dark flat‸\">", "<p class=\"flat‸ dark wide\">"),
    ("draw(si‸ze, colour, shape)", "draw(colour, shape, si‸ze)"),
    ("{\n  \"c\": 1,\n  \"b\": 1,\n  \"a\": ‸1\n}", "{\n  \"a\": ‸1,\n  \"b\": 1,\n  \"c\": 1\n}"),
    ("lim‸it = 1;\nload();\nsave();\n", "load();\nsave();\nlim‸it = 9;\n"),
    ("left = pad(1);\nload();\nsave();\nri‸ght = pad(2);\nend();\n", "left = pad(1);\nload();\nsave();\n‸end();\n"),
  ])
  func smallThingsMoveToo(before: String, after: String) { check(before, becomes: after) }

  @Test(arguments: [
    ("select a fr‸om b", "SELECT a FR‸OM b"), ("тихий ве‸чер дома", "ТИХИЙ ВЕ‸ЧЕР ДОМА"),
    ("un été chau‸d, déj‸à", "un e\u{301}te\u{301} chau‸d, de\u{301}j‸a\u{300}"), ("log('‸')", "log(\"‸\");"),
  ])
  func caseQuotesAndNormalizationChangeNothing(before: String, after: String) { check(before, becomes: after) }

  @Test(arguments: [
    ("go(⟦far⟧, 2)", "go(⟦near⟧, 2)"), ("x.⟦loadAll⟧()", "x.⟦readAll⟧()"), ("⟦f(a)⟧ + b", "⟦f(g(a))⟧ + b"),
    ("a = e.⟦getDetails⟧();", "a = Errors.⟦fullDetails⟧(e);"),
    ("a();\n⟦int n = 0;⟧\nb();", "a();\n⟦long n = 0;⟧\nb();"),
    ("⟦if (on) {\n  go();\n}⟧\nend", "try {\n  ⟦if (on) {\n    go();\n  }⟧\n}\nend"),
    ("⟦if (on) {\n  go();\n}⟧\nend", "⟦if (on) {\n  go();\n} else {\n  stop();\n}⟧\nend"),
    ("hold(k1);\n⟦drop(k1);⟧\nend();\n", "hold(k);\n‸end();\n"),
  ])
  func selectionsKeepTheirShape(before: String, after: String) { check(before, becomes: after) }

  @Test func caretsMeetWhereTextIsGone() {
    check("stay t‸his th‸at too", becomes: "stay ‸too")
    check("all of i‸t", becomes: "‸")
  }

  @Test func largeTextsGetSmallEdits() {
    var lines = (0..<3000).map { "item_\($0) = load(\($0), cache)\n" }
    let old = lines.joined()
    for index in stride(from: 100, to: 3000, by: 400) { lines[index] = lines[index].replacing("load", with: "fetch") }
    #expect(Rebase(from: old, to: lines.joined()).edits.map(\.text) == Array(repeating: "fetch", count: 8))
  }

  @Test func repetitiveTextGetsSmallEdits() {
    var lines = Array(repeating: "0, 0, 1, 0\n", count: 2000)
    let old = lines.joined()
    for index in [300, 900, 1500] { lines[index] = "0, 7, 1, 0\n" }
    #expect(Rebase(from: old, to: lines.joined()).edits.map(\.text) == ["7", "7", "7"])
  }

  /// Some have a word changed, and the lines around them change their quotes.
  @Test(arguments: 1...4) func likeFunctionsAreNotTakenForEachOther(seed: Int) {
    var random = SeededRandom(seed: seed)
    for _ in 0..<25 {
      let body = (0..<30 + random.below(50)).map { "    value_\($0) = compute(item_\($0), \($0))\n" }.joined()
      var old = (0...random.below(300)).map { "a\($0) = 'x'\n" }.joined()
      var new = old
      for number in 0..<2 + random.below(4) {
        let function = "def f\(number)():\n\(body)    return g\(number)\n"
        old += function
        new += random.below(3) == 0 ? function.replacing("item_\(random.below(30)),", with: "other,") : function
      }
      new = (new + "end = 'y'\n").replacing("'", with: "\"")
      let change = TextChange(from: Rope(old + "end = 'y'\n"), to: ArraySlice(new.utf8))
      #expect(!change.map.hasMoves && change.edits.allSatisfy { $0.range.count < 10 && $0.text.count < 10 })
    }
  }

  @Test func thePublicInterfaceClampsAndSpeaksStringIndices() throws {
    let (old, new) = ("é let x=1", "é\nlet x = 1")
    let rebase = Rebase(from: old, to: new)
    #expect(rebase.map(Selection(anchor: -5, active: 99)) == Selection(anchor: 0, active: new.utf8.count))
    #expect(new[rebase.map(try #require(old.firstRange(of: "x=1")))] == "x = 1")
  }

  @Test(arguments: 1...6) func lawsHold(seed: Int) {
    var random = SeededRandom(seed: seed)
    for round in 0..<60 {
      let old = Rope(random.text(pieces: round % 20 == 0 ? 3000 : random.below(150)))
      let new = random.rewritten(old)
      let change = TextChange(from: old, to: new.bytes[...])
      #expect(change.after == new)
      expectSound(change)
      #expect(
        change.edits.allSatisfy { !old.splitsCRLF(at: $0.range.lowerBound) && !old.splitsCRLF(at: $0.range.upperBound) }
      )
      let selections = (0..<4).map { _ in Selection(anchor: random.offset(in: old), active: random.offset(in: old)) }
      #expect(SelectionSet(selections, in: old).carried(through: change).isValid(in: new))
      #expect(TextChange(from: old, to: old.bytes[...]).edits.isEmpty)
    }
  }
}

/// Every segment holds the same bytes in both texts, and no two share any.
func expectSound(_ change: TextChange, at source: SourceLocation = #_sourceLocation) {
  let segments = change.map.segments
  let same = segments.allSatisfy {
    change.before.bytes(in: $0.old..<$0.oldEnd) == change.after.bytes(in: $0.new..<$0.newEnd)
  }
  let byNew = segments.sorted { ($0.new, $0.length) < ($1.new, $1.length) }
  #expect(same, sourceLocation: source)
  #expect(change.before.applying(change.edits) == change.after, sourceLocation: source)
  #expect(zip(segments, segments.dropFirst()).allSatisfy { $0.oldEnd <= $1.old }, sourceLocation: source)
  #expect(zip(byNew, byNew.dropFirst()).allSatisfy { $0.newEnd <= $1.new }, sourceLocation: source)
}

extension SeededRandom {
  /// `text` with a few edits, and half of the time with two parts swapped.
  mutating func rewritten(_ text: Rope) -> Rope {
    let edited = text.applying(edits(in: text, most: 8))
    let cut = below(2) == 0 ? 0 : offset(in: edited)
    return Rope((edited.bytes(in: cut..<edited.count) + edited.bytes(in: 0..<cut))[...])
  }
}
