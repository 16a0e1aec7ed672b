import CaretRebase
import TestSupport
import Testing

/// The merged picture, and each conflict as "live|base|incoming".
func merged(_ base: String, live: String, incoming: String, edits: EditList? = nil) -> [String] {
  let picture = Picture(live)
  let typed = edits ?? TextChange(from: Rope(base), to: ArraySlice(picture.text.utf8)).edits
  let merge = Merge(TextChange(from: Rope(base), to: ArraySlice(incoming.utf8)), into: picture.rope, editedBy: typed)
  let result = merge.change.after
  return [Picture(result, picture.selections.map(merge.change.carry)).drawing]
    + merge.conflicts.map { "\(result.string(in: $0.range))|\(String(utf8: $0.base))|\(String(utf8: $0.incoming))" }
}

@Suite struct MergeTests {
  @Test func separateChangesBothApply() {
    #expect(merged("oats\nmilk\n", live: "oats, big‸\nmilk\n", incoming: "oats\ncream\n") == ["oats, big‸\ncream\n"])
    #expect(
      merged("a tall oak fell", live: "a very‸ tall oak fell", incoming: "a tall oak grew") == ["a very‸ tall oak grew"]
    )
    #expect(merged("a\nz\n", live: "a\nmine\nz\n", incoming: "a\ntheirs\nz\n") == ["a\nmine\ntheirs\nz\n"])
    #expect(merged("a\n", live: "a\nx‸", incoming: "a\nline\n") == ["a\nline\nx‸"])
    #expect(merged("a\nb\nc\nd\n", live: "a\nd\n", incoming: "a\nb\n") == ["a\n"])
  }

  @Test func typingSurvivesTheRewritingOfItsLine() {
    #expect(merged("{\ngo(a);\n}", live: "{\ngo(a, b‸);\n}", incoming: "{\n  go(a);\n}") == ["{\n  go(a, b‸);\n}"])
    #expect(merged("one two six", live: "one two ten‸ six", incoming: "one\ntwo\nsix") == ["one\ntwo ten‸\nsix"])
    #expect(merged("a\nb\n", live: "a\nx\ny‸\nb\n", incoming: "a\r\nb\r\n") == ["a\r\nx\r\ny‸\r\nb\r\n"])
    #expect(merged("a\nb\nc\n", live: "a\n‸c\n", incoming: "  a\n  b\n  c\n") == ["  a\n  ‸c\n"])
    let typed = Sample.mean.replacing("len(values)", with: "len(values) + 1‸")
    #expect(
      merged(
        Sample.mean + "\n" + Sample.shout, live: typed + "\n" + Sample.shout,
        incoming: Sample.shout + "\n" + Sample.mean)
        == [Sample.shout + "\n" + typed])
  }

  @Test func blanksThatTypingNeedsStay() {
    #expect(merged("so \nno \n", live: "so f‸\nno \n", incoming: "so\nno\n") == ["so f‸\nno\n"])
    #expect(merged("a\n  \nb", live: "a\n  x‸\nb", incoming: "a\n\nb") == ["a\n  x‸\nb"])
    #expect(merged("a  b", live: "a x‸ b", incoming: "a b") == ["a x‸ b"])
  }

  @Test func aChangeThatBothSidesMadeCountsOnce() {
    let afterLine = EditList([Edit(1..<1, "\nnew")])
    #expect(merged("p\nq\n", live: "p\nnew‸\nq\n", incoming: "p\nnew\nq\nr\n", edits: afterLine) == ["p\nnew‸\nq\nr\n"])
    #expect(
      merged("x\nx\nx\ny", live: "x\nx\ny", incoming: "x\nx\ny!", edits: EditList([Edit(0..<2, "")])) == ["x\nx\ny!"])
    #expect(merged("p\nq", live: "p\n\nq", incoming: "p\n\nq", edits: EditList([Edit(1..<1, "\n")])) == ["p\n\nq"])
    #expect(
      merged("ab\ncd", live: "cd\nab", incoming: "cd\nab", edits: EditList([Edit(0..<0, "cd\n"), Edit(2..<5, "")])) == [
        "cd\nab"
      ])
    #expect(merged("p\nq\n", live: "p\nnew\nmore‸\nq\n", incoming: "p\nnew\nq\n") == ["p\nnew\nmore‸\nq\n"])
    #expect(merged("p\nq\n", live: "p\nnew‸\nq\n", incoming: "p\nnew\nmore\nq\n") == ["p\nnew‸\nmore\nq\n"])
  }

  @Test func whereTheSidesDisagreeTheLiveTextStays() {
    #expect(merged("x=3\ny=4", live: "x=30‸\ny=4", incoming: "x=8\ny=9") == ["x=30‸\ny=9", "30|3|8"])
    #expect(merged("colour", live: "colours‸", incoming: "color") == ["colours‸", "colours|colour|color"])
    #expect(merged("a\nbee\nc", live: "a\nbe-‸e\nc", incoming: "a\nc") == ["a\nbe-‸e\nc", "be-e\n|bee\n|"])
    #expect(merged("a\nbee\nc", live: "a\n-‸bee\nc", incoming: "a\nc") == ["a\n-‸bee\nc", "-bee\n|bee\n|"])
    #expect(merged("a\nbee\nc", live: "a\n‸c", incoming: "a\nbee!\nc") == ["a\n‸c", "|bee\n|bee!\n"])
  }

  @Test func aLineTypedAfterARemovedOneIsNoConflict() {
    let edits = EditList([Edit(5..<5, "\nnew")])
    #expect(merged("a\nbee\nc", live: "a\nbee\nnew‸\nc", incoming: "a\nc", edits: edits) == ["a\nnew‸\nc"])
  }

  @Test func aPinnedPlaceMayEndUpInsideTextThatTypingJoined() {
    let base = Rope("\r\n\t\n\r\n \0  ). \n  今天今天\0 👩‍👧")
    let incoming = TextChange(from: base, to: ArraySlice(" 今天今\r\n\t\n\r\n \0  ). \n 天\0 👩‍👧".utf8))
    let edits = EditList([Edit(15..<15, "Q"), Edit(19..<22, "\r\nQ"), Edit(25..<25, " \u{FEFF}(")])
    let merge = Merge(incoming, into: base.applying(edits), editedBy: edits)
    expectSound(merge.change)
    #expect(merge.change.after == incoming.after.applying(merge.adjustments))
  }

  @Test(arguments: 1...6) func lawsHold(seed: Int) {
    var random = SeededRandom(seed: seed)
    for _ in 0..<150 {
      let base = Rope(random.text(pieces: random.below(80)))
      var edits = EditList()
      for (number, edit) in random.edits(in: base).enumerated() {
        edits.append(edit.range, text: edit.text + (random.below(3) > 0 ? Array("Q\(number)Q".utf8) : []))
      }
      let live = base.applying(edits)
      let incoming = TextChange(from: base, to: random.rewritten(base).bytes[...])
      let merge = Merge(incoming, into: live, editedBy: edits)
      expectSound(merge.change)
      let result = merge.change.after
      #expect(String(validating: result.bytes, as: UTF8.self) != nil)
      #expect(result.bytes.count { $0 == UInt8(ascii: "Q") } == live.bytes.count { $0 == UInt8(ascii: "Q") })
      #expect(merge.conflicts.allSatisfy { $0.range.upperBound <= result.count })
      #expect(Merge(TextChange(EditList(), in: base), into: live, editedBy: edits).change.after == live)
      #expect(Merge(TextChange(edits, in: base), into: live, editedBy: edits).change.after == live)
    }
  }
}
