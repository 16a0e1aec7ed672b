import Testing

/// Whole typed lines lie among their neighbours as they were typed.
@Suite struct TypedLinesTests {
  /// `‸` marks where `line` is typed in the base.
  private func checkRefused(
    _ line: String, in base: String, incoming: String, at source: SourceLocation = #_sourceLocation
  ) {
    checkConflict(
      base.replacing("‸", with: ""), live: base.replacing("‸", with: line), incoming: incoming, isWhole: false,
      at: source)
  }

  @Test func aBodyKeepsItsBraces() {
    checkRefused("  show(w);\n", in: "all.map(|w| {\n‸  w.size()\n});\n", incoming: "all.map(|w| w.size());\n")
    checkRefused(
      "    warn();\n", in: "match k {\n  Up => {\n‸    rise()\n  }\n}\n", incoming: "match k {\n  Up => rise(),\n}\n")
  }

  @Test func joinedStatementsAreNotCut() {
    checkRefused("var b;\n", in: "var a;\n‸a = first();\nshow(a);\n", incoming: "var a = first();\nshow(a);\n")
    checkRefused(
      "note(e)\n", in: "e := put(k)\n‸if e != nil {\n\tstop()\n}\n",
      incoming: "if e := put(k); e != nil {\n\tstop()\n}\n")
    for joint in [" && ", " && \\\n  "] {
      checkRefused(
        "RUN make check\n", in: "RUN make build\n‸RUN make install\n", incoming: "RUN make build\(joint)make install\n")
    }
  }

  @Test func linesThatWereOnlyRewrappedMayBeCut() {
    check(
      "select a\nfrom t\n", live: "select a\n-- all rows\nfrom t\n", incoming: "SELECT a FROM t\n",
      "SELECT a\n-- all rows\nFROM t\n")
  }

  @Test func noNeighbourIsPassed() {
    checkRefused(
      "  out.write(TITLE)\n", in: "def dump(text):\n  out = open(NAME)\n‸  out.write(text)\n  out.close()\n",
      incoming: "def dump(text):\n  with open(NAME) as out:\n    out.write(text)\n")
    checkRefused(
      "  tidy();\n",
      in: "f(job) {\n  if (job) {\n    start(job);\n    watch(job);\n  } else {\n    complain();\n  }\n‸}\n",
      incoming: "f(job) {\n  if (!job) {\n    complain();\n    return;\n  }\n  start(job);\n  watch(job);\n}\n")
  }

  @Test func aLineGoesOnlyWithANeighbourThatIsUnchanged() {
    let old = { (inside: String, after: String) in
      "func f() {\n\tgate.Lock()\n\ti++\n\(inside)\tgate.Unlock()\n\(after)}\n"
    }
    let new = { (inside: String) in "func f() {\n\tgate.Lock()\n\tdefer gate.Unlock()\n\ti++\n\(inside)}\n" }
    checkRefused("\twake()\n", in: old("", "‸"), incoming: new(""))
    check(old("", ""), live: old("\tj++\n", ""), incoming: new(""), new("\tj++\n"))
  }

  @Test func aBranchNeedsItsCondition() {
    checkRefused(
      "  else:\n    wait(t)\n", in: "if t.due:\n  if t.free:\n    start(t)\n‸rest()\n",
      incoming: "if t.due and t.free:\n  start(t)\nrest()\n")
  }

  @Test func aLineStaysOutOfBracketsThatGatherThoseAbove() {
    let (old, new) = ("import \"io\"\nimport \"net\"\n", "import (\n\t\"io\"\n\t\"net\"\n)\n")
    let (typed, rest) = ("import \"sort\"\n", "\nfunc f() {}\n")
    check(old + rest, live: old + typed + rest, incoming: new + rest, new + typed + rest)
  }
}
