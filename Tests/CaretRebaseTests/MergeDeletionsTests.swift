import Testing

@Suite struct MergeDeletionsTests {
  @Test func twoDeletionsThatOverlapAreUnited() {
    check("a\nb\nc\nd\ne\n", live: "a\nd\ne\n", incoming: "a\nb\ne\n", "a\ne\n")
  }

  @Test func sidesThatEachKeepAnotherVersionConflict() {
    checkConflict(
      "<<<<<<< HEAD\n  r = fsum(p)\n=======\n  r = sum(p) + fee\n>>>>>>> x\n", live: "  r = fsum(p)\n",
      incoming: "  r = sum(p) + fee\n", isWhole: false)
  }
}
