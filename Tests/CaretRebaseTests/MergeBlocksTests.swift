import CaretRebase
import TestSupport
import Testing

/// Typing stays in the block, the brackets and the statement that it was typed in.
@Suite struct MergeBlocksTests {
  @Test func parenthesesThatTypingNeedsStay() {
    checkConflict("n = (a + b)\n", live: "n = (a + b) * 2\n", incoming: "n = a + b\n", isWhole: false)
    checkConflict("if (a or b):\n", live: "if not (a or b):\n", incoming: "if a or b:\n", isWhole: false)
    check(
      "return a or b\n", live: "return not a or b\n", incoming: "return (\n  a or b\n)\n", "return (\n  not a or b\n)\n"
    )
  }

  @Test(arguments: ["", "    \"x\": 0,\n    \"y\": 0,\n"]) func aSortedKeyTakesItsObjectAlong(more: String) {
    let object = { (key: String, value: Int) in "  \"\(key)\": {\n\(more)    \"n\": \(value),\n    \"m\": 1\n  }" }
    let both = { (first: String, second: String) in "{\n\(first),\n\(second)\n}\n" }
    check(
      both(object("web", 1), object("db", 1)), live: both(object("web", 5), object("db", 1)),
      incoming: both(object("db", 1), object("web", 1)), both(object("db", 1), object("web", 5)))
    check(
      "web:\n  n: 1\ndb:\n  n: 1\n", live: "web:\n  n: 1\ndb:\n  n: 5\n", incoming: "db:\n  n: 1\nweb:\n  n: 1\n",
      "db:\n  n: 5\nweb:\n  n: 1\n")
  }

  @Test func aDeletedKeyStaysDeletedInASort() {
    let live = "{\n  \"a\": 2,\n  \"z\": 3\n}\n"
    check(
      "{\n  \"m\": 1,\n  \"a\": 2,\n  \"z\": 3\n}\n", live: live,
      incoming: "{\n  \"a\": 2,\n  \"m\": 1,\n  \"z\": 3\n}\n", live)
  }

  @Test func bracesTakeInAndLetOutNoTypedLine() {
    check(
      "if (a)\n  b();\nd();\n", live: "if (a)\n  b();\nc();\nd();\n", incoming: "if (a) {\n  b();\n}\nd();\n",
      "if (a) {\n  b();\n}\nc();\nd();\n")
    checkConflict(
      "if (a) {\n  b();\n}\nd();\n", live: "if (a) {\n  b();\n  c();\n}\nd();\n", incoming: "if (a)\n  b();\nd();\n",
      isWhole: false)
  }

  @Test func aTypedLineEntersNoBlockByOneNeighbour() {
    check(
      "def f():\n  ring()\n  rest()\n", live: "def f():\n  ring()\n  count()‸\n  rest()\n",
      incoming: "def f():\n  if on:\n    ring()\n  else:\n    hum()\n  rest()\n",
      "def f():\n  if on:\n    ring()\n  else:\n    hum()\n  count()‸\n  rest()\n")
    check(
      "for x in xs:\n  a(x)\nsend()\nend()\n", live: "for x in xs:\n  a(x)\nsend()\nlog()‸\nend()\n",
      incoming: "for x in xs:\n  a(x)\n  send()\nend()\n", "for x in xs:\n  a(x)\n  send()\nlog()‸\nend()\n")
    check(
      "on:\n- a\nby: 1\n", live: "on:\n- a\n- b‸\nby: 1\n", incoming: "on:\n  - a\nby: 1\n",
      "on:\n  - a\n  - b‸\nby: 1\n")
    check(
      "do:\n  - a\n  - b\n", live: "do:\n  - a\n  - b\n  - c‸\n", incoming: "do:\n  - a\n#  - b\n",
      "do:\n  - a\n#  - b\n  - c‸\n")
  }

  @Test func aTypedLineWhoseBlockOrFollowerIsGoneConflicts() {
    let loop = "def f(rs):\n  out = []\n  for r in rs:\n    out.append(r.id)\n"
    checkConflict(
      loop + "  return out\n", live: loop + "    show(r\n  return out\n",
      incoming: "def f(rs):\n  return [r.id for r in rs]\n",
      isWhole: false)
    let (first, second) = ("def drop(t):\n  t.clear()\n\n", "def ping():\n  return 200\n")
    checkConflict(first + second, live: "@guarded\n" + first + second, incoming: second, isWhole: false)
  }

  @Test func typingStaysOutOfAFunctionThatOnlyLooksLikeItsOwn() {
    let (base, incoming) = ("def spare():\n  pass\n", "def load():\n  rows = read()\n  return rows\n")
    checkConflict(base, live: "def spare():\n  pass # soon\n", incoming: incoming, isWhole: false)
    checkConflict(base, live: "def spare():\n  log()\n  pass\n", incoming: incoming, isWhole: false)
  }

  @Test func aDecoratorOrACommentStaysAboveItsLine() {
    check(
      "def f():\n  a()\n", live: "@admin\ndef f():\n  a()\n", incoming: "def n():\n  b()\n\ndef f():\n  a()\n",
      "def n():\n  b()\n\n@admin\ndef f():\n  a()\n")
    check(
      "int a;\nint c;\n", live: "int a;\n// Counts.\nint c;\n", incoming: "int a;\nint b;\nint c;\n",
      "int a;\nint b;\n// Counts.\nint c;\n")
  }

  @Test func linesWrappedInATypedBlockAreReindentedWithIt() {
    check(
      "def f():\n  g()\n  return 1\n", live: "def f():\n  if x:\n    g()\n  return 1\n",
      incoming: "def f():\n    g()\n    return 1\n", "def f():\n    if x:\n        g()\n    return 1\n")
    check(
      "def f():\n  a()\n  if x:\n    g()\n  h()\n", live: "def f():\n  a()\n  if z:\n    if x:\n      g()\n  h()\n",
      incoming: "def f():\n    a()\n    if x:\n        g()\n    h()\n",
      "def f():\n    a()\n    if z:\n        if x:\n            g()\n    h()\n")
    check(
      "def f():\n  g(a,\n    b)\n", live: "def f():\n  g(a,\n    b)\n  z = 1\n", incoming: "def f():\n    g(a, b)\n",
      "def f():\n    g(a, b)\n    z = 1\n")
  }

  @Test func aWrappedBlockGoesDeeperWithItsWholeFunction() {
    let plain = "def f(a):\n  x = 1\n  if a:\n    x = 2\n    y = 3\n  return x\n"
    let wrapped = "def f(a):\n  x = 1\n  with lock:\n    if a:\n      x = 2\n      y = 3\n  return x\n"
    let inClass = { (text: String) in "class C:\n" + text.split(separator: "\n").map { "  \($0)\n" }.joined() }
    check(plain, live: wrapped, incoming: inClass(plain), inClass(wrapped))
    check(plain, live: inClass(plain), incoming: wrapped, inClass(wrapped))
    check(inClass(wrapped), live: inClass(plain), incoming: wrapped, plain)
  }

  @Test func aWrapNeverLosesItsBodyToAnother() {
    checkConflict(
      "def f():\n  a()\n  b()\n", live: "def f():\n  if p:\n    a()\n  b()\n",
      incoming: "def f():\n  a()\n  if q:\n    b()\n", isWhole: false)
    checkConflict(
      "def f():\n  s()\n  if x:\n    y = 2\n  done()\n", live: "def f():\n  s()\n  y = 2\n  done()\n",
      incoming: "def f():\n  while go:\n    s()\n    y = 2\n  done()\n", isWhole: false)
  }

  @Test func aTypedStringKeepsItsIndentation() {
    let text = "s = '''\n  a\n'''\n"
    check(
      "def f():\n  x=1\n  return s\n", live: "def f():\n  x=1\n  \(text)  return s\n",
      incoming: "def f():\n    x = 1\n    return s\n", "def f():\n    x = 1\n    \(text)    return s\n")
  }

  @Test func aSortTakesNothingOutOfWhatWasTypedAroundIt() {
    checkConflict(
      "#include <z.h>\n#include <a.h>\n", live: "#include <z.h>\n#ifdef X\n#include <a.h>\n#endif\n",
      incoming: "#include <a.h>\n#include <z.h>\n", isWhole: false)
  }

  @Test func linesAreJoinedWhollyOrNotAtAll() {
    for (base, live, incoming) in [
      ("x=[1,\n 2]\n", "x=[1,#x\n 2]\n", "x = [1, 2]\n"), ("get a,\n b\n", "get a, --x\n b\n", "get a, b\n"),
      ("run -a \\\n  -b\n", "run -a \\\n  -c \\\n  -b\n", "run -a -b\n"),
      ("if a\nthen\n", "if a\n# c\nthen\n", "if a; then\n"),
    ] {
      check(base, live: live, incoming: incoming, live)
    }
  }
}
