import Testing

/// Typing whose meaning depends on text around it that the replacement changed.
@Suite struct MergeMeaningTests {
  @Test func anEditStaysWithItsRecord() {
    let record = { (name: String, size: Int) in "- name: \(name)\n  size: \(size)\n" }
    checkConflict(
      record("oak", 1) + record("elm", 1), live: record("oak", 2) + record("elm", 1),
      incoming: record("elm", 1) + record("ash", 1), isWhole: false)
    check(
      record("oak", 1) + record("elm", 1), live: record("oak", 1) + record("elm", 2),
      incoming: record("oak", 1) + record("ash", 1), record("oak", 1) + record("ash", 2))
    checkConflict(
      "[{id: oak, on: no}, {id: elm, on: no}]\n", live: "[{id: oak, on: yes}, {id: elm, on: no}]\n",
      incoming: "[{id: elm, on: no}, {id: oak, on: no}]\n")
  }

  @Test func aRecordMayHaveItsNameBelow() {
    let list = { (names: [String], big: String) in
      names.map { "- size: \($0 == big ? 2 : 1)\n  name: \($0)\n" }.joined()
    }
    let names = ["oak", "elm", "ash"]
    let result = merged(list(names, ""), live: list(names, "ash"), incoming: list(names.reversed(), ""))
    #expect(result[0].contains(list(["ash"], "ash")))
  }

  @Test func anEditPicksNoneOfTwoNewCopies() {
    checkConflict(
      "ring(1)\nrest()\n", live: "ring(2)\nrest()\n", incoming: "if on:\n  ring(1)\nelse:\n  ring(1)\nrest()\n",
      isWhole: false)
  }

  @Test func noClauseJoinsAConditionWhoseOperatorChanged() {
    checkConflict("if size > limit:\n", live: "if size > limit and on:\n", incoming: "if size <= limit:\n")
    check(
      "if size > limit:\n", live: "if size > limit and on:\n", incoming: "if n > limit:\n", "if n > limit and on:\n")
  }

  @Test(arguments: ["$HOME", "#{n}", "\\t"]) func quotesStayAroundWhatDependsOnThem(typed: String) {
    let live = "say \"go \(typed) back home\"\n"
    check("say \"go back home\"\n", live: live, incoming: "say 'go back home'\n", live)
  }

  @Test func aPrefixStaysBeforeWhatDependsOnIt() {
    checkConflict("say(f'go back home')\n", live: "say(f'go {n} back home')\n", incoming: "say('go back home')\n")
  }

  @Test func aCommentNeedsNoParentheses() {
    check("n = (a + b)\n", live: "n = (a + b)  # sum\n", incoming: "n = a + b\n", "n = a + b  # sum\n")
  }
}
