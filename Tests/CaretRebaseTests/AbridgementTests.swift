import CaretRebase
import TestSupport
import Testing

/// A merge of a long text's abridgement gives what the merge of the whole text gives.
@Suite struct AbridgementTests {
  static let blocks = (0..<1000).map { "def f\($0)(x):\n  y\($0) = x + \($0)\n  return y\($0)\n\n" }
  static let base = blocks.joined()

  private func change(to incoming: String) -> TextChange {
    TextChange(from: Rope(Self.base), to: ArraySlice(incoming.utf8))
  }

  /// An insertion at the end of what the base has once.
  private func typing(_ typed: String, after needle: String) -> Edit {
    let offset = Self.base.utf8.distance(from: Self.base.startIndex, to: Self.base.firstRange(of: needle)!.upperBound)
    return Edit(offset..<offset, typed)
  }

  @Test(arguments: ["\n", "\r\n"]) func typedLinesAreIndentedAndEndedAsTheirBlockNowIs(ending: String) {
    let incoming = change(to: Self.base.replacing("  ", with: "\t").replacing("\n", with: ending))
    let edits = EditList([typing("\n  check(y0)", after: "x + 0"), typing("\n  log(y999)", after: "x + 999")])
    let merge = Merge(incoming, into: incoming.before.applying(edits), editedBy: edits, context: 44)
    #expect(merge.change.after.string.contains("x + 0\(ending)\tcheck(y0)\(ending)\treturn y0"))
    #expect(merge.change.after.string.hasSuffix("\tlog(y999)\(ending)\treturn y999\(ending)\(ending)"))
  }

  /// Typing breaks lines anywhere, so some of it conflicts with a reindent, and takes its whole class along.
  @Test(arguments: 0..<30) func typingUnderAReindentMergesAsInTheWholeText(seed: Int) {
    var random = SeededRandom(seed: seed)
    let method: (Int) -> String = {
      "    def m\($0)(x):\n        if x > \($0):\n            return y\($0)\n        log(x)\n\n"
    }
    let base = Rope((0..<120).map { (n: Int) in (n % 20 == 0 ? "class C\(n):\n" : "") + method(n) }.joined())
    let slots = base.count / 4 - 1
    let places: [Int] = Set((0..<5).map { _ in random.below(slots) }).sorted().map { $0 * 4 }
    let edits = EditList(places.map { Edit($0..<$0 + random.below(4), random.pick(["edit()\n", "z", "\n  ", ""])) })
    let incoming = TextChange(from: base, to: ArraySlice(base.string.replacing("    ", with: "\t").utf8))
    let live = base.applying(edits)
    let (merge, whole) = (
      Merge(incoming, into: live, editedBy: edits, context: 44), Merge(incoming, into: live, editedBy: edits)
    )
    #expect(merge.change.after == whole.change.after && merge.conflicts == whole.conflicts)
  }

  /// The lines that are kept may end at any line of a method, or at the blank one after it.
  @Test(arguments: 0..<10) func aConflictTakesAllOfAReindentedClass(length: Int) {
    let body = (0..<length).map { "        step(\($0))\n" }.joined()
    let methods = (0..<30).map { "    def m\($0)(x):\n\(body)        return y\($0)\n\n" }
    let base = Rope(String(repeating: "import os\n", count: 60) + "class C:\n" + methods.joined() + "end()\n")
    let live = Rope(base.string.replacing("        return y9\n", with: "   e()\n  return y9\n"))
    let incoming = TextChange(from: base, to: ArraySlice(base.string.replacing("    ", with: "\t").utf8))
    let merge = Merge(incoming, into: live, editedBy: TextChange(from: base, to: live).edits, context: 44)
    #expect(merge.change.after == live && merge.conflicts.count == 1)
  }

  @Test func aConflictIsReportedInItsPlaceInTheWholeText() {
    let incoming = change(to: "# a header\n" + Self.base.replacing("x + 900\n", with: "x + 7\n"))
    let edits = EditList([typing(" + more", after: "x + 10"), typing("5", after: "x + 900")])
    let merge = Merge(incoming, into: incoming.before.applying(edits), editedBy: edits, context: 44)
    #expect(merge.conflicts.map { merge.change.after.string(in: $0.range) } == ["9005"])
    #expect(merge.conflicts.map { String(utf8: $0.incoming) } == ["7"])
  }

  @Test(arguments: [
    // A function moves far away. A name goes everywhere, or only in one place. A definition goes.
    ((blocks.dropFirst() + [blocks[0]]).joined(), " + more", "x + 0", 0),
    (base.replacing("y500", with: "z"), " + y500", "x + 100", 1),
    (base.replacing("f500(x):\n  y500 = x", with: "f500(z):\n  y500 = z"), " + x", "x + 100", 0),
    (base.replacing(blocks[700], with: ""), " + f700(1)", "x + 100", 1),
  ])
  func whatLiesFarAwayStillCounts(text: String, typed: String, place: String, conflicts: Int) {
    let (incoming, edits) = (change(to: text), EditList([typing(typed, after: place)]))
    let live = incoming.before.applying(edits)
    let (merge, whole) = (
      Merge(incoming, into: live, editedBy: edits, context: 44), Merge(incoming, into: live, editedBy: edits)
    )
    #expect(merge.change.after == whole.change.after && merge.conflicts == whole.conflicts)
    #expect(merge.conflicts.count == conflicts)
  }

  @Test(arguments: 0..<8) func aDiffOfRopesIsThatOfTheirBytes(seed: Int) {
    var random = SeededRandom(seed: seed)
    let lines = (0..<12_000).map { "é\($0) = x + \($0)" + (seed % 2 == 0 ? "\r\n" : "\n") }
    var changed = lines
    let place = [0, lines.count - 3, random.below(lines.count - 3)][seed % 3]
    changed.insert(changed.remove(at: place) + "new\n", at: place + 2)
    let (before, after) = (Rope(lines.joined()), Rope(changed.joined()))
    let (change, whole) = (TextChange(from: before, to: after), TextChange(from: before, to: after.bytes[...]))
    #expect(before.applying(change.edits) == after && whole.after == after && change.map.segments == whole.map.segments)
    #expect(change.edits.allSatisfy { $0.range.count + $0.text.count < 100 })
  }

  @Test(arguments: 0..<40) func anyEditsMergeAsInTheWholeText(seed: Int) {
    var random = SeededRandom(seed: seed)
    let scenes = (0..<2).map { _ in LineEdits(isRestyled: true) { random.below($0) } }
    let parts = [Self.blocks[..<300], Self.blocks[300..<700], Self.blocks[700...]].map { $0.joined() }
    func text(_ side: (LineEdits) -> String) -> ArraySlice<UInt8> {
      let halves = [side(scenes[0]) + parts[0], parts[2] + side(scenes[1]).uppercased()]
      return ArraySlice(halves.joined(separator: parts[1]).utf8)
    }
    let typing = TextChange(from: Rope(text(\.base)), to: text(\.live))
    let incoming = TextChange(from: typing.before, to: text(\.incoming))
    let whole = Merge(incoming, into: typing.after, editedBy: typing.edits)
    let merge = Merge(incoming, into: typing.after, editedBy: typing.edits, context: 44)
    #expect(merge.change.after == whole.change.after)
    #expect(merge.conflicts == whole.conflicts)
    #expect(typing.after.applying(merge.change.edits) == merge.change.after)
    #expect(incoming.after.applying(merge.adjustments) == merge.change.after)
    #expect(
      merge.change.map.segments.allSatisfy {
        typing.after.bytes(in: $0.old..<$0.oldEnd) == merge.change.after.bytes(in: $0.new..<$0.newEnd)
      })
  }
}
