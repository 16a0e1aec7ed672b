import TestSupport
import Testing

/// A line lies under the heads that the two sides give it, or there is a conflict.
@Suite struct AncestryTests {
  /// Python with no two lines alike.
  private struct Program {
    var lines: [(depth: Int, text: String)]

    /// From lines that `|` parts, with a `>` for each step of indentation.
    init(_ picture: String) {
      lines = picture.split(separator: "|").map { ($0.count { $0 == ">" }, String($0.drop { $0 == ">" })) }
    }

    init(text: String) {
      lines = text.split(separator: "\n").map { ($0.prefix { $0 == " " }.count / 4, String($0.drop { $0 == " " })) }
    }

    var text: String { lines.map { String(repeating: "    ", count: $0.depth) + $0.text + "\n" }.joined() }

    /// Whether each head, and nothing else, is followed by a line one step deeper.
    var isWellFormed: Bool {
      zip(lines, lines.dropFirst() + [(0, "")]).allSatisfy {
        $0.text.hasSuffix(":") ? $1.depth == $0.depth + 1 : $1.depth <= $0.depth
      }
    }

    /// Nil unless it has both.
    func has(_ text: String, under head: String) -> Bool? {
      guard let line = lines.firstIndex(where: { $0.text == text }),
        let above = lines.firstIndex(where: { $0.text == head })
      else { return nil }
      return above < line && line < end(of: above)
    }

    /// Wraps a statement in a new head, takes a head away, or moves a line into or out of the block above.
    func reshaped(head: String, _ random: inout SeededRandom) -> Program {
      while true {
        var next = self
        let line = 1 + random.below(lines.count - 1)
        let step = random.pick([-1, 1])
        for index in line..<end(of: line) { next.lines[index].depth += step }
        if random.below(3) > 0 {
          if step > 0 { next.lines.insert((lines[line].depth, head), at: line) }
          if step < 0 && lines[line].text.hasSuffix(":") { next.lines.remove(at: line) }
        }
        if next.isWellFormed && next.lines.dropFirst().allSatisfy({ $0.depth > 0 }) { return next }
      }
    }

    private func end(of line: Int) -> Int {
      lines[(line + 1)...].firstIndex { $0.depth <= lines[line].depth } ?? lines.count
    }
  }

  @Test(arguments: [
    (
      "def f():|>for i in a:|>>use(i)|>>log(i)|>done()", "def f():|>for i in a:|>>use(i)|>log(i)|>done()",
      "def f():|>if a:|>>for i in a:|>>>use(i)|>>log(i)|>done()"
    ),
    (
      "def f():|>s()|>if x:|>>y = 2|>>send(y)|>done()",
      "def f():|>while go:|>>s()|>>if x:|>>>y = 2|>>>send(y)|>done()",
      "def f():|>while go:|>>s()|>>y = 2|>>send(y)|>done()"
    ),
    (
      "def f():|>for i in a:|>>use(i)|>flush()", "class C:|>def f():|>>for i in a:|>>>use(i)|>>flush()",
      "class C:|>def f():|>>use(i)|>>flush()"
    ),
  ]) func aSideThatDoesTheSameAndMoreWinsOrConflicts(base: String, less: String, more: String) {
    let (base, less, more) = (Program(base).text, Program(less).text, Program(more).text)
    for result in [merged(base, live: less, incoming: more), merged(base, live: more, incoming: less)] {
      #expect(result == [more] || result.count > 1, "\(result)")
    }
  }

  @Test func aLineStaysInStepWithItsSiblings() {
    checkConflict(
      "for row in rows:\n    with lock:\n        if fresh:\n            load(row)\n    count(row)\n",
      live: "for row in rows:\n    if fresh:\n        load(row)\n    count(row)\n",
      incoming: "for row in rows:\n  with lock:\n    load(row)\n  count(row)\n", isWhole: false)
  }

  /// Each has the base, the live text, the replacement, and the only result that needs no conflict.
  @Test(arguments: [
    [
      "def f():|>a()|>b()", "def f():|>a()|>if mine:|>>b()|>else:|>>other()", "def f():|>if ok:|>>a()|>>b()",
      "def f():|>if ok:|>>a()|>>if mine:|>>>b()|>>else:|>>>other()",
    ],
    [
      "def f():|>if x:|>>a()|>b()", "def f():|>with lock:|>>if x:|>>>a()|>>b()",
      "def f():|\tif x:|\t\ta()|\t\tlog()|\tb()",
      "def f():|\twith lock:|\t\tif x:|\t\t\ta()|\t\t\tlog()|\t\tb()",
    ],
    [
      "def f(self):|>a()|>self.b()|>c()", "def f(self):|>with lock:|>>a()|>>self.b()|>c()",
      "def f(this):|>a()|>if ok:|>>this.b()|>c()",
      "def f(this):|>with lock:|>>a()|>>if ok:|>>>this.b()|>c()",
    ],
    [
      "def f(self):|>try:|>>return self.g()|>except A:|>>a()",
      "def f(self):|>try:|>>try:|>>>return self.g()|>>except B:|>>>b()|>except A:|>>a()",
      "def f(this):|>try:|>>try:|>>>return this.g()|>>except B:|>>>b()|>except A:|>>a()",
      "def f(this):|>try:|>>try:|>>>return this.g()|>>except B:|>>>b()|>except A:|>>a()",
    ],
    [
      "def f():|>try:|>>a = b|>finally:|>>end()", "def f():|>with lock:|>>try:|>>>a = b|>>finally:|>>>end()",
      "def f():|\ttry:|\t\ta = b|\t\tlog()|\tfinally:|\t\tend()",
      "def f():|\twith lock:|\t\ttry:|\t\t\ta = b|\t\t\tlog()|\t\tfinally:|\t\t\tend()",
    ],
    ["steps:|  - a|  - b|x: 1", "steps:|  - new|  - a|  - b|x: 1", "steps:|- a|- b|x: 1", "steps:|- new|- a|- b|x: 1"],
    ["- a|  - b|- c", "- a|  - b|  - c", "* a|    * b|* c", "* a|    * b|    * c"],
  ]) func aNewLineKeepsItsHeadAndAHeadItsBody(pictures: [String]) {
    let texts = pictures.map { Program($0).text }
    let result = merged(texts[0], live: texts[1], incoming: texts[2])
    #expect(result == [texts[3]] || result.count > 1, "\(result)")
  }

  @Test(arguments: [("- name: c\n  run: z\n", "  - name: c\n    run: z\n"), ("other: 2\n", "other: 2\n")])
  func onlyAnItemGoesWithAListThatIsIndented(typed: String, placed: String) {
    for list in ["- name: a\n  run: x\n- name: b\n  run: y\n", "- one\n- two\n"] {
      let indented = list.split(separator: "\n").map { "  \($0)\n" }.joined()
      check(
        "steps:\n\(list)last: 1\n", live: "steps:\n\(list)\(typed)last: 1\n", incoming: "steps:\n\(indented)last: 1\n",
        "steps:\n\(indented)\(placed)last: 1\n")
    }
  }

  @Test func depthInBracesIsNoReasonForAConflict() {
    let result = merged(
      "void f(int x)\n{\n    if (a) {\n        e = 1;\n    }\n}\n",
      live: "void f(int x)\n{\n    if (a) {\n        if (z) {\n            e = 1;\n        }\n    }\n}\n",
      incoming: "void\nf (int x)\n{\n  if (a)\n    {\n      e = 1;\n    }\n}\n")
    #expect(result.map { $0.filter { !$0.isWhitespace } } == ["voidf(intx){if(a){if(z){e=1;}}}"])
  }

  @Test func aWrapInsideAnotherIsNoConflict() {
    check(
      Program("def f():|>a()|>b()|>c()").text, live: Program("def f():|>a()|>if ok:|>>b()|>c()").text,
      incoming: Program("def f():|>with m:|>>a()|>>b()|>>c()").text,
      Program("def f():|>with m:|>>a()|>>if ok:|>>>b()|>>c()").text)
  }

  @Test func randomReshapingsKeepEachLineUnderItsHeads() {
    let base = Program(
      "def main():|>setup(env)|>for job in queue:|>>fetch(job)|>>if job.late:|>>>warn(owner)|>>>count += 1|>>store(result)"
        + "|>flush(cache)|>with lock:|>>write(state)|>>sync(disk)|>report(total)")
    var random = SeededRandom(seed: 1)
    var clean = 0
    for _ in 0..<300 {
      let shared = random.below(2) == 0 ? base : base.reshaped(head: "while running:", &random)
      let live = random.below(4) == 0 ? shared : shared.reshaped(head: "if typed_flag:", &random)
      let incoming = random.below(4) == 0 ? shared : shared.reshaped(head: "with tool.scope():", &random)
      let result = merged(base.text, live: live.text, incoming: incoming.text)
      guard result.count == 1 else { continue }
      clean += 1
      let got = Program(text: result[0])
      let isRight = got.lines.allSatisfy { line in
        !base.lines.contains { $0.text == line.text }
          || got.lines.allSatisfy { head in
            let facts = [base, live, incoming, got].map { $0.has(line.text, under: head.text) }
            let wanted = facts[1] == facts[0] ? facts[2] ?? facts[1] : facts[1] ?? facts[2]
            return facts[3] == wanted || (facts[0] == nil && facts[3] == facts[2])
          }
      }
      #expect(isRight && got.isWellFormed, "live:\n\(live.text)incoming:\n\(incoming.text)result:\n\(result[0])")
    }
    #expect(clean > 150)
  }
}
