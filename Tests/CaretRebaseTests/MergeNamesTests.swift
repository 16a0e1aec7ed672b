import Testing

@Suite struct MergeNamesTests {
  @Test func aTypedUseOfARenamedNameIsOfferedTheNewOne() {
    check(
      "left = 9\nshow(left)\n", live: "left = 9\nleft -= step‸\nshow(left)\n", incoming: "rest = 9\nshow(rest)\n",
      "rest = 9\nleft -= step‸\nshow(rest)\n", "left|left|rest")
  }

  @Test func aNameIsRenamedInItsOwnFunction() {
    let other = "\ndef g():\n  n = 2\n  return n\n"
    check(
      "def f():\n  n = 1\n  return n\n" + other, live: "def f():\n  n = 1\n  log(n)\n  return n\n" + other,
      incoming: "def f():\n  size = 1\n  return size\n" + other,
      "def f():\n  size = 1\n  log(n)\n  return size\n" + other,
      "n|n|size")
  }

  @Test func aNameThatTypingDefinesOrThatIsStillThereIsLeftAlone() {
    let (base, new) = ("a = 1\nshow(a)\n\n", "b = 1\nshow(b)\n\n")
    check(base, live: base + "def f(a):\n  return a\n", incoming: new, new + "def f(a):\n  return a\n")
    check(
      "a = 1\nshow(a)\nend()\n", live: "a = 1\nshow(a)\nend(a)\n", incoming: "a = 1\nshow(2)\nend()\n",
      "a = 1\nshow(2)\nend(a)\n")
  }

  @Test func theOnlyDefinitionOfATypedNameStays() {
    check(
      "import re\nimport io\n\nx=1\nrun(io)\n", live: "import re\nimport io\n\nx=1\nrun(io, re‸)\n",
      incoming: "import io\n\nx = 1\nrun(io)\n", "import re\nimport io\n\nx = 1\nrun(io, re‸)\n",
      "import re\n|import re\n|")
  }

  @Test(arguments: [
    ("  \"wait\": 1,\n", "  \"wait\": 9,\n"), ("  | wait | 1 |\n", "  | wait | 9 |\n"), ("  wait\n", "  wait\n"),
  ])
  func oneNameAddedTwiceToABlockConflicts(mine: String, theirs: String) {
    let text = { (first: String, second: String) in "{\n\(first)  \"a\": 1,\n  \"b\": 2,\n\(second)  \"c\": 3\n}\n" }
    checkConflict(text("", ""), live: text(mine, ""), incoming: text("", theirs), isWhole: false)
  }

  @Test func oneKeyAddedTwiceToALineConflicts() {
    checkConflict("get(url, n=1)\n", live: "get(url, wait=2, n=1)\n", incoming: "get(url, n=1, wait=9)\n")
    checkConflict("<p id=\"a\">\n", live: "<p dir=\"x\" id=\"a\">\n", incoming: "<p id=\"a\" dir=\"y\">\n")
  }

  @Test func oneFileIncludedTwiceConflicts() {
    let (old, new) = ("#include <io.h>\n", "#include <os.h>\n")
    checkConflict(old, live: new + old, incoming: old + new, isWhole: false)
  }

  @Test func aNewUseOfANameThatTypingRenamedOrRemovedConflicts() {
    let (base, new) = ("n = 1\nrun()\nshow(n)\n", "n = 1\nrun(n)\nshow(n)\n")
    checkConflict(base, live: "size = 1\nrun()\nshow(size)\n", incoming: new, isWhole: false)
    check(base, live: "run()\n", incoming: new, "run(n)\n", "|n = 1\n|n = 1\n")
  }

  @Test func oneNameMayBeAddedToTwoBlocks() {
    let text = { (first: String, second: String) in "web:\n  host: a\n\(first)db:\n  host: b\n\(second)" }
    check(
      text("", ""), live: text("  port: 1\n", ""), incoming: text("", "  port: 2\n"), text("  port: 1\n", "  port: 2\n")
    )
  }
}
