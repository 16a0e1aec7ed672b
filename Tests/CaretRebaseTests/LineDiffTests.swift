import CaretRebase
import CaretText
import TestSupport
import Testing

@Suite struct LineDiffTests {
  private func unified(_ old: String, _ new: String, name: String = "f") -> String {
    String(
      utf8: LineDiff(TextChange(from: Rope(old), to: ArraySlice(new.utf8))).unified(name: Array(name.utf8), context: 1))
  }

  @Test(arguments: [
    ("a\nb\nc\n", "a\nx\nc\n", "@@ -1,3 +1,3 @@\n a\n-b\n+x\n c\n"),
    ("a\nb\n", "a\nnew\nb\n", "@@ -1,2 +1,3 @@\n a\n+new\n b\n"),
    ("", "a\n", "@@ -0,0 +1 @@\n+a\n"), ("a\n", "", "@@ -1 +0,0 @@\n-a\n"),
    ("a", "a\n", "@@ -1 +1 @@\n-a\n\\ No newline at end of file\n+a\n"),
    ("a\r\nb\rc\r\n", "a\r\nb\rx\r\n", "@@ -1,2 +1,2 @@\n a\r\n-b\rc\r\n+b\rx\r\n"),
    ("a\nb\nc\nd\ne\n", "x\ny\nb\nc\nd\n", "@@ -1,2 +1,3 @@\n-a\n+x\n+y\n b\n@@ -4,2 +5 @@\n d\n-e\n"),
    ("a\nb\nc\nd\n", "x\nb\nc\ny\n", "@@ -1,4 +1,4 @@\n-a\n+x\n b\n c\n-d\n+y\n"),
  ])
  func itIsWhatPatchReads(old: String, new: String, hunks: String) {
    #expect(unified(old, new) == "--- a/f\n+++ b/f\n" + hunks)
  }

  @Test func equalTextsGiveNothing() { #expect(unified("a\n", "a\n") == "") }

  @Test func aNameCannotForgeALine() {
    #expect(unified("a", "b", name: "/x y\n\"").hasPrefix(#"--- "a/x y\012\042""# + "\n+++ "))
  }

  @Test func theBlocksAreWholeLinesAndGiveTheNewText() {
    var random = SeededRandom(seed: 1)
    for round in 0..<400 {
      let before = Rope(random.text(pieces: random.below(round % 40 == 0 ? 3000 : 40)))
      let change = TextChange(random.edits(in: before, most: 6), in: before)
      let blocks = LineDiff(change).blocks
      let edits = EditList(blocks.map { Edit($0.range, text: ArraySlice($0.added.joined())) })
      #expect(before.applying(edits) == change.after && edits.count == blocks.count, "round \(round)")
      for block in blocks {
        #expect(Array(block.removed.joined()) == before.bytes(in: block.range), "round \(round)")
        #expect(block.range.lowerBound == 0 || before.byte(at: block.range.lowerBound - 1) == .lf, "round \(round)")
        #expect(block.range.upperBound == before.count || block.added.allSatisfy { $0.last == .lf }, "round \(round)")
      }
    }
  }
}
