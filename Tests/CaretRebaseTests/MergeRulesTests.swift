import CaretRebase
import TestSupport
import Testing

/// One small case for each kind of mistake that real merges have shown.
@Suite struct MergeRulesTests {
  @Test func aTypedLineIsIndentedWithItsBlock() {
    let base = "def go(jobs):\n  for job in jobs:\n    run(job)\n  return jobs\n"
    let wide = "def go(jobs):\n    for job in jobs:\n        run(job)\n    return jobs\n"
    check(
      base, live: base.replacing("run(job)\n", with: "run(job)\n    log(job)‸\n"), incoming: wide,
      wide.replacing("run(job)\n", with: "run(job)\n        log(job)‸\n"))
    check(
      base, live: base.replacing("run(job)\n", with: "run(job)\n\n    if job.late:\n      warn()‸\n\n"), incoming: wide,
      wide.replacing("run(job)\n", with: "run(job)\n\n        if job.late:\n            warn()‸\n\n"))
    check(
      base, live: base.replacing("run(job)\n", with: "run(job)\n  ‸\n"), incoming: wide.replacing("    ", with: "\t"),
      "def go(jobs):\n\tfor job in jobs:\n\t\trun(job)\n\t‸\n\treturn jobs\n")
    check(
      base, live: base.replacing("  return", with: "    ‸return"), incoming: wide,
      wide.replacing("    return", with: "        ‸return"))
  }

  @Test func newLinesFollowABlockThatEitherSideWrapped() {
    let (plain, wrapped) = ("do:\n  open()\n  shut()\n", "do:\n  if ready:\n    open()\n    shut()\n")
    let (more, both) = ("do:\n  open()\n  read()\n  shut()\n", "do:\n  if ready:\n    open()\n    read()\n    shut()\n")
    check(plain, live: more, incoming: wrapped, both)
    check(plain, live: wrapped, incoming: more, both)
  }

  @Test func aTypedCommentNeitherSwallowsCodeNorLetsAnyOut() {
    check(
      "sum = a\n  + b;\n", live: "sum = a // gross‸\n  + b;\n", incoming: "sum = a + b;\n",
      "sum = a // gross‸\n  + b;\n")
    check("ping(); drop()\n", live: "# ‸ping(); drop()\n", incoming: "ping()\ndrop()\n", "# ‸ping(); drop()\n")
    checkConflict("start(engine)\n", live: "start(engine, cold)\n", incoming: "// start(engine)\n")
  }

  @Test func typingFollowsItsItemThroughASort() {
    check(
      "{\n  \"mute\": 0,\n  \"loop\": 0,\n  \"auto\": 0\n}\n",
      live: "{\n  \"mute\": 0,\n  \"loop\": 0,\n  \"auto\": 1‸\n}\n",
      incoming: "{\n  \"auto\": 0,\n  \"loop\": 0,\n  \"mute\": 0\n}\n",
      "{\n  \"auto\": 1‸,\n  \"loop\": 0,\n  \"mute\": 0\n}\n")
    check(
      "p { width: 0; height: 0 }\n", live: "p { width: 0; height: 2em‸ }\n", incoming: "p { height: 0; width: 0 }\n",
      "p { height: 2em‸; width: 0 }\n")
    check("use wren, lark, auk\n", live: "use wren, lark\n", incoming: "use auk, lark, wren\n", "use lark, wren\n")
    check("use wren\nuse lark\nuse auk\n", live: "use auk\n", incoming: "use auk\nuse lark\nuse wren\n", "use auk\n")
  }

  @Test func aListKeepsItsCommas() {
    check(
      "[\n  \"oak\"\n]\n", live: "[\n  \"oak\",\n  \"elm\"\n]\n", incoming: "[\n  \"oak\",\n  \"ash\"\n]\n",
      "[\n  \"oak\",\n  \"elm\",\n  \"ash\"\n]\n")
    check(
      "f(\n  a=1,\n  b=2\n)\nx\ny\n", live: "f(\n  a=1,\n)\nx\ny\n", incoming: "f(\n  a=1,\n  b=2\n)\nx\nz\n",
      "f(\n  a=1,\n)\nx\nz\n")
  }

  @Test func aLineThatGoesOnWithTheOneAboveIsNotCutOffFromIt() {
    check("get(url)\n", live: "get(url)\n  .then(show)‸\n", incoming: "get(url);\n", "get(url)\n  .then(show)‸;\n")
    check("f(\n  a\n)\n", live: "f(\n  a\n  or b‸\n)\n", incoming: "f(\n  a,\n)\n", "f(\n  a\n  or b‸,\n)\n")
    check("a()\n", live: "a()\nb()‸\n", incoming: "a();\n", "a();\nb()‸\n")
    checkConflict(
      "var a = 1\n  , c = 3;\n", live: "var a = 1;\nvar c = 3;\n", incoming: "var a = 1\n  , b = 2\n  , c = 3;\n",
      isWhole: false)
  }

  @Test func typingAdaptsToCaseAndQuotes() {
    check("a tall oak\n", live: "a taller‸ oak\n", incoming: "A Tall Oak\n", "A Taller‸ Oak\n")
    check("say('')\n", live: "say('hi‸')\n", incoming: "say(\"\");\n", "say(\"hi‸\");\n")
    check("say('a b')\n", live: "say('a ' + n + ' b')\n", incoming: "say(\"a b\")\n", "say('a ' + n + ' b')\n")
    checkConflict("the api is slow and old\n", live: "nothing is as it was\n", incoming: "the API is slow and old\n")
  }

  @Test func atomsAreWhole() {
    check("while n < top:\n", live: "while n <= top:\n", incoming: "while n > top:\n", "while n <= top:\n", "<=|<|>")
    check("at 1.4.2 now\n", live: "at 1.5.2 now\n", incoming: "at 1.4.3 now\n", "at 1.5.2 now\n", "1.5.2|1.4.2|1.4.3")
    checkConflict("load('img/a.png')\n", live: "load('art/a.png')\n", incoming: "load('img/b.png')\n")
    checkConflict("from shop import cart\n", live: "from shop.core import cart\n", incoming: "from .shop import cart\n")
    checkConflict("put(key, old, fast)\n", live: "put(key, fast)\n", incoming: "put(key, old)\n")
    check("send(mail)\n", live: "send(mail, now‸)\n", incoming: "post(mail)\n", "post(mail, now‸)\n")
  }

  @Test func aChangeThatBothMadeCountsOnce() {
    check("moon\nrain\n", live: "moon light‸\nrain\n", incoming: "moon \nsnow\n", "moon light‸ \nsnow\n")
    check("moon\n", live: "moon, sun‸\n", incoming: "moon,\n", "moon, sun‸\n")
    check(
      "go(job)\n", live: "go(job, twice‸)\n", incoming: "go(\n  job, twice, log\n)\n", "go(\n  job, twice‸, log\n)\n")
    check("x\n", live: "x\nuse cat\nuse dog\n", incoming: "x\nuse cat\nuse eel\n", "x\nuse cat\nuse dog\nuse eel\n")
  }

  @Test func oneWordAtTwoPlacesIsTwoChanges() {
    check(
      "give(Coin a, b)\n", live: "give(Coin a, Note‸ b)\n", incoming: "give(Note a, b)\n", "give(Note a, Note‸ b)\n")
    check("me.call(me.id)\n", live: "me.call(you‸.id)\n", incoming: "you.call(me.id)\n", "you.call(you‸.id)\n")
  }

  @Test func theStartOfATypedLineIsAnEchoOnlyIfItsWriterSawIt() {
    let (base, live, incoming) = ("tmp\n", "tmp\nlog.old\n", "tmp\nlog\n")
    check(base, live: live, incoming: incoming, live, "log.old\n||log\n")
    let typing = TextChange(from: Rope(base), to: ArraySlice(live.utf8))
    let merge = Merge(
      TextChange(from: Rope(base), to: ArraySlice(incoming.utf8)), into: typing.after, editedBy: typing.edits)
    #expect(merge.withoutEchoes(of: [Rope(base)]).conflicts.count == 1)
    #expect(merge.withoutEchoes(of: [Rope(base), Rope("tmp\nlog\n")]).conflicts.isEmpty)
  }

  @Test func differentItemsOfAListAreDifferentChanges() {
    check(
      "fn go(a, b) {\n", live: "fn go(a, b, c‸) {\n", incoming: "fn go(a: u8, b: u8) {\n", "fn go(a: u8, b: u8, c‸) {\n"
    )
    check("fn go(a) {\n", live: "fn go(a: u8‸) {\n", incoming: "fn go(a, b) {\n", "fn go(a: u8‸, b) {\n")
    check("use { oak }\n", live: "use { oak, elm‸ }\n", incoming: "use { oak, ash }\n", "use { oak, ash, elm‸ }\n")
    check(
      "{\n  \"v\": \"1 or 2\"\n}\n", live: "{\n  \"v\": \"1 or 2\",\n  \"w\": 0‸\n}\n",
      incoming: "{\n  \"v\": \"1 or 2 or 3\"\n}\n", "{\n  \"v\": \"1 or 2 or 3\",\n  \"w\": 0‸\n}\n")
    checkConflict("go(a)\n", live: "go(a, b)\n", incoming: "go(a, c)\n")
    checkConflict("use { a, b }\n", live: "use { a, b, z }\n", incoming: "use { z, a, b }\n")
  }

  @Test func someWhitespaceIsContent() {
    checkConflict("say(\"goodday\")\n", live: "say(\"good day\")\n", incoming: "say(\"gooddays\")\n")
    checkConflict(
      "if a:\n  b()\n  c()\n", live: "if a:\n  b()\n    c()\n", incoming: "if a:\n  b()\nc()\n", isWhole: false)
    check("row(\"a b\", 1)\n", live: "row(\"a  ‸b\", 1)\n", incoming: "row(\"a b\", 2)\n", "row(\"a  ‸b\", 2)\n")
  }

  @Test func twoInsertionsBothStayUnlessTheyDefineOneThing() {
    check("- oil", live: "- oil\n- rye‸", incoming: "- oil\n- soy", "- oil\n- rye‸\n- soy")
    check(
      "def a():\n  one()\n", live: "def a():\n  one()\nb = 2\n", incoming: "def a():\n  one()\n  two()\n",
      "def a():\n  one()\n  two()\nb = 2\n")
    let (mine, theirs) = ("def half(n):\n  return n / 2\n", "def half(n):\n  return n >> 1\n")
    check("k = 1\n", live: "k = 1\n" + mine, incoming: "k = 1\n" + theirs, "k = 1\n" + mine, mine + "||" + theirs)
  }

  @Test func eitherSideOfAConflictStandsAlone() {
    let old = "def price(cart):\n  n = add(cart)\n  return n\n"
    checkConflict(old, live: old.replacing("add(cart)", with: "add(cart) + fee"), incoming: "from till import price\n")
    checkConflict(
      "a = 1;\nshow(a);\nb = 2;\n", live: "a = 100;\nshow(a);\nb = 2;\n",
      incoming: "if (on) { init();\nshow(a);\nb = 2; }\n")
  }

  @Test func aTypedLineKeepsTheHeadOfItsBlock() {
    let (first, second) = ("def a():\n  one()\n", "def b():\n  two()\n")
    check(
      first + second, live: first + second + "  six()\n", incoming: first, first + second + "  six()\n",
      "\(second)  six()\n|\(second)|")
  }

  @Test func aConflictDoublesNoLineThatMovedOutOfIt() {
    let old = "def pay(bill):\n  verify_signature(bill, strict=True)\n  charge(bill)\n"
    let live = old.replacing("charge(bill)", with: "charge(bill, fee)")
    let rest = "\ndef other():\n  nothing_to_see_here(at_all, ever)\n  and_more_of(the_same)\n"
    let result = merged(
      old + rest, live: live + rest, incoming: rest + "\ndef check(bill):\n  verify_signature(bill, strict=True)\n")
    #expect(result[0] == live + rest)
    #expect(result.dropFirst().joined().contains("def check(bill)"))
  }

  @Test func cuttingLinesThatAFormatterChangesIsNoConflict() {
    let lines = (0..<1500).map { "item\($0)=load('n\($0)',\($0))\n" }
    let format = { (text: String) in
      text.replacing("=", with: " = ").replacing("'", with: "\"").replacing(",", with: ", ")
    }
    let live = lines[0] + lines[1499]
    check(lines.joined(), live: live, incoming: format(lines.joined()), format(live))
  }
}
