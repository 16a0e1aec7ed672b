import CaretRebase
import TestSupport
import Testing

@Suite struct MergeExcerptsTests {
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

  @Test(arguments: ["\n", "\r\n"]) func typedLinesAreIndentedAndEndedAsTheirBlockNowIs(ending: String) throws {
    let incoming = change(to: Self.base.replacing("  ", with: "\t").replacing("\n", with: ending))
    let edits = EditList([typing("\n  check(y0)", after: "x + 0"), typing("\n  log(y999)", after: "x + 999")])
    let merge = try #require(Merge(inExcerptsOf: incoming, into: incoming.before.applying(edits), editedBy: edits))
    #expect(merge.change.after.string.contains("x + 0\(ending)\tcheck(y0)\(ending)\treturn y0"))
    #expect(merge.change.after.string.hasSuffix("\tlog(y999)\(ending)\treturn y999\(ending)\(ending)"))
  }

  @Test func aConflictIsReportedInItsPlaceInTheWholeText() throws {
    let incoming = change(to: "# a header\n" + Self.base.replacing("x + 900\n", with: "x + 7\n"))
    let edits = EditList([typing(" + more", after: "x + 10"), typing("5", after: "x + 900")])
    let merge = try #require(Merge(inExcerptsOf: incoming, into: incoming.before.applying(edits), editedBy: edits))
    #expect(merge.conflicts.map { merge.change.after.string(in: $0.range) } == ["9005"])
    #expect(merge.conflicts.map { String(utf8: $0.incoming) } == ["7"])
  }

  @Test func typingInAFunctionThatMovedFarAwayNeedsTheWholeText() {
    let incoming = change(to: (Self.blocks.dropFirst() + [Self.blocks[0]]).joined())
    let edits = EditList([typing(" + more", after: "x + 0")])
    #expect(Merge(inExcerptsOf: incoming, into: incoming.before.applying(edits), editedBy: edits) == nil)
  }

  @Test(arguments: 0..<12) func excerptsGiveWhatTheWholeMergeGives(seed: Int) throws {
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
    let merge = try #require(Merge(inExcerptsOf: incoming, into: typing.after, editedBy: typing.edits))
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
