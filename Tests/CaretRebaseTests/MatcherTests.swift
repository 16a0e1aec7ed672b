import CaretRebase
import TestSupport
import Testing

/// Which of several like lines, items or words a selection goes to.
@Suite struct MatcherTests {
  private func check(_ before: String, becomes after: String, at source: SourceLocation = #_sourceLocation) {
    let got = rebased(before, onto: Picture(after).text)
    #expect(got.utf8.elementsEqual(after.utf8), "got \(got.debugDescription)", sourceLocation: source)
  }

  private func method(_ name: String, _ lines: [String]) -> String {
    "void \(name)() {\n" + lines.map { "  \($0)\n" }.joined() + "}\n\n"
  }

  private let steps = ["Oven oven = kitchen.oven(2);", "oven.heat(180, FAN);", "Tray tray = oven.take(TOP, mitts);"]
  private var marked: [String] { steps.map { $0.replacing("take", with: "ta‸ke") } }

  @Test func anEditedLineStaysUnderItsHeadThoughACopyFitsBetter() {
    let edited = marked.map { $0.replacing("Tray tray", with: "final Tray tray") }
    check(method("bakes", marked), becomes: method("bakes", edited) + method("roasts", steps))
  }

  @Test func aLastLineStaysInItsFunctionWhenALikeOneIsAdded() {
    check(
      "int f(int a) {\n  int n = a;\n  ret‸urn n;\n}\n",
      becomes: "int f(int a) {\n  int n = a;\n  n++;\n  ret‸urn n;\n}\n\nint g() {\n  int n = 9;\n\n  return n;\n}\n")
  }

  @Test func anEditedLinePrefersTheLikeLineInItsOwnBranch() {
    check(
      "if quick {\n  return Van(load: lo‸ad, route: route)\n}\nelse {\n  return load\n    .split()\n}\n",
      becomes: "if quick {\n  return FastVan(load: lo‸ad, route: route)\n}\n"
        + "else {\n  return Cart(load: load, route: route)\n}\n")
  }

  @Test func aLineThatLeftItsBlockIsNotTakenForWhatReplacedIt() {
    let line = "Thermometer thermometer = kitchen.dra‸wer(LEFT).first();"
    check(
      method("bakes", ["wash();", line, "serve();"]),
      becomes: method("bakes", ["wash();", "Thermometer thermometer = find();", "serve();"]) + method("find", [line]))
  }

  @Test func aBodyFollowsAHeadThatMovedAndWasRenamed() {
    check(
      method("bakesBread", marked) + method("roastsRoots", steps),
      becomes: method("grills", steps) + method("roastsRoots", steps) + method("bakesBreadToo", marked))
  }

  @Test func aLongEqualEndDoesNotJoinTwins() {
    let body = (0..<30).map { "stir(bowl, \($0), SLOWLY);" }
    let kept = method("kept", body.map { $0.replacing("bowl, 25", with: "bo‸wl, 25") })
    let rest = (0..<100).map { "int shelf\($0) = \($0);\n" }.joined()
    check(method("first", ["rest();"]) + kept + method("last", body) + rest, becomes: kept + rest)
  }

  @Test(arguments: [
    ("<rect y=\"4\" fill=\"red\" x=\"‸4\"/>", "<rect x=\"‸4\" fill=\"red\" y=\"4\"/>"),
    ("<rect y=\"4‸\" fill=\"red\" x=\"4\"/>", "<rect x=\"4\" fill=\"red\" y=\"4‸\"/>"),
    ("f(x=4, id=4‸, strokeOpacity=4)", "f(x=4, strokeOpacity=4, id=4‸)"),
    ("{\"y\": red‸, \"fill\": 4, \"width\": red}", "{\"fill\": 4, \"width\": red, \"y\": red‸}"),
  ])
  func aNameKeepsItsValue(before: String, after: String) { check(before, becomes: after) }

  @Test(arguments: [
    ("this.draw(th‸is.shape)", "view.draw(th‸is.shape)"), ("⟦this⟧.draw(this.shape)", "⟦view⟧.draw(this.shape)"),
    ("self.⟦a⟧ = dict(self.b.a)", "self.⟦a⟧ = dict(self.b.c)"),
    ("self.a = dict(self.b.⟦a⟧)", "self.a = dict(self.b.⟦c⟧)"),
  ])
  func aWordThatStaysHasNotMoved(before: String, after: String) {
    check(before, becomes: after)
    #expect(Rebase(from: Picture(before).text, to: Picture(after).text).edits.count == 1)
  }

  @Test func aShortLineIsFollowedAsItMovesAndChanges() {
    check("wake()\nwash()\nmin‸utes = 3\n", becomes: "min‸utes = 5\nwake()\nwash()\n")
  }

  @Test(arguments: [
    ("Look: ⟦Herons⟧ fish here.", "Look: ⟦Three grey herons⟧ fish here."), ("⟦Herons⟧ fish.", "⟦Grey herons⟧ fish."),
    ("See ⟦herons⟧.", "See ⟦Herons and Cranes⟧."), ("See ⟦herons⟧ fish.", "See grey ⟦herons⟧ fish."),
    ("select ⟦name⟧ from t", "SELECT ⟦NAME⟧ FROM T"), ("See ⟦Herons⟧ fish.", "See, at last, ⟦herons⟧ fish."),
    ("un ⟦été⟧ chaud", "un bel ⟦e\u{301}te\u{301}⟧ chaud"),
  ])
  func aWordThatChangedCaseGrowsOverNewWordsAgainstIt(before: String, after: String) { check(before, becomes: after) }
}
