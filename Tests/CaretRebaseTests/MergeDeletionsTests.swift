import Testing

@Suite struct MergeDeletionsTests {
  @Test func twoDeletionsThatOverlapAreUnited() {
    check("a\nb\nc\nd\ne\n", live: "a\nd\ne\n", incoming: "a\nb\ne\n", "a\ne\n")
  }

  @Test(arguments: ["  close(door, now)\n", ""]) func linesThatWereCutAndPastedTakeTheirChanges(line: String) {
    let leave = { (line: String) in "def leave():\n  dim(lights)\n\(line)  wave(hand)\n" }
    let (old, stay) = (leave("  close(door)\n"), "def stay():\n  boil(kettle)\n  pour(water, cup)\n  read(long_book)\n")
    check(old + stay, live: stay + old, incoming: leave(line) + stay, stay + leave(line))
  }

  @Test func aDeletedItemOfAListThatWasSplitIsAConflict() {
    checkConflict("import re, io\n", live: "import io\n", incoming: "import io\nimport re\n", isWhole: false)
    checkConflict(
      "import io, time, re\n", live: "import io, re\n", incoming: "import io\nimport re\nimport time\n", isWhole: false)
  }

  @Test func sidesThatEachKeepAnotherVersionConflict() {
    checkConflict(
      "<<<<<<< HEAD\n  r = fsum(p)\n=======\n  r = sum(p) + fee\n>>>>>>> x\n", live: "  r = fsum(p)\n",
      incoming: "  r = sum(p) + fee\n", isWhole: false)
  }
}
