import TestSupport
import Testing

@testable import CaretText

@Suite struct RopeTests {
  /// Every position of `bytes` by its offset, found the plain way.
  private func positions(in bytes: [UInt8], _ encoding: PositionEncoding) -> [(Int, Position)] {
    var (offset, position, previous) = (0, Position(line: 0, character: 0), Unicode.Scalar(0 as UInt8))
    var result: [(Int, Position)] = []
    for scalar in String(utf8: bytes).unicodeScalars {
      let endsCRLF = scalar == "\n" && previous == "\r"
      if !endsCRLF { result.append((offset, position)) }
      if scalar == "\r" || scalar == "\n" {
        position = Position(line: position.line + (endsCRLF ? 0 : 1), character: 0)
      } else {
        position.character += encoding == .utf8 ? UTF8.width(scalar) : encoding == .utf16 ? UTF16.width(scalar) : 1
      }
      offset += UTF8.width(scalar)
      previous = scalar
    }
    return result + [(offset, position)]
  }

  @Test func theCheckerFindsABrokenTree() {
    let (small, full) = (RopeNode(leaf: [0x61]), RopeNode(leaf: Array(repeating: 0x61, count: RopeNode.leafCapacity)))
    #expect(Rope(root: RopeNode(children: [small, small])).brokenInvariant == "two siblings would fit in one node")
    let uneven = RopeNode(children: [full, RopeNode(children: [full, full])])
    #expect(Rope(root: uneven).brokenInvariant == "leaves lie at different depths")
  }

  @Test(arguments: 1...4) func agreesWithAnArray(seed: Int) {
    var random = SeededRandom(seed: seed)
    var rope = Rope(random.text(pieces: 20_000))
    var model = rope.bytes
    for step in 0..<60 {
      var edits = random.edits(in: rope, reach: step % 10 == 0 ? 20_000 : 12)
      if step % 15 == 7 { edits.append(rope.count..<rope.count, text: ArraySlice(random.text(pieces: 5000).utf8)) }
      for edit in edits.reversed() { model.replaceSubrange(edit.range, with: edit.text) }
      rope = rope.applying(edits)
      #expect(rope.bytes == model)
      #expect(rope.brokenInvariant == nil)
    }
    #expect(rope == Rope(model[...]))
    for encoding in PositionEncoding.allCases {
      var sweep = PositionSweep(rope, encoding)
      for (offset, position) in positions(in: model, encoding) where random.below(offset % 5000 < 300 ? 3 : 400) == 0 {
        #expect(rope.position(at: offset, encoding) == position)
        #expect(sweep.position(at: offset) == position)
        #expect(rope.offset(at: position, encoding) == offset)
      }
    }
  }

  @Test func aCRLFAcrossTwoLeavesIsOneLineEnd() {
    let half = String(repeating: "a", count: RopeNode.leafCapacity - 1)
    let rope = Rope(half + "\r\n" + half)
    #expect(rope.chunk(at: 0).bytes.last == .cr)
    #expect(rope.lineCount == 2)
    #expect(rope.lineStart(1) == half.count + 2)
    #expect(rope.position(at: half.count + 3, .utf16) == Position(line: 1, character: 1))
  }

  @Test func oddPositionsAreClamped() {
    let rope = Rope("a🦓b\r\ncd")
    #expect(rope.offset(at: Position(line: 0, character: 2), .utf16) == 1)
    #expect(rope.offset(at: Position(line: 0, character: 3), .utf8) == 1)
    #expect(rope.offset(at: Position(line: 0, character: 5), .utf32) == 6)
    #expect(rope.offset(at: Position(line: 0, character: .max), .utf16) == 6)
    #expect(rope.offset(at: Position(line: .max, character: 0), .utf16) == 10)
  }

  @Test func shrinkingKeepsTheTreeShallow() {
    var rope = Rope(String(repeating: "0123456789", count: 100_000))
    rope = rope.applying(EditList((0..<1000).map { Edit($0 * 1000..<$0 * 1000 + 999, "") }))
    #expect(rope.string == String(repeating: "9", count: 1000))
    #expect(rope.root.isLeaf && rope.brokenInvariant == nil)
  }

  @Test func differentlyComposedAccentsDiffer() {
    #expect(Rope("é") != Rope("e\u{301}"))
  }

  @Test func lineEndsAreFoundAndConverted() {
    #expect(Rope("a\nb\r\nc\r\n").usualLineEnding == .crlf)
    #expect(Rope("a").usualLineEnding == nil)
    #expect(String(utf8: LineEnding.crlf.applied(to: ArraySlice("a\nb\r\nc\r".utf8))) == "a\r\nb\r\nc\r\n")
  }

  @Test(arguments: 1...3) func graphemesAgreeWithTheStandardLibrary(seed: Int) {
    var random = SeededRandom(seed: seed)
    let string = random.text(pieces: 2000)
    let rope = Rope(string)
    var offset = 0
    for character in string {
      let next = offset + character.utf8.count
      #expect(rope.graphemeBoundary(after: offset) == next)
      #expect(rope.graphemeBoundary(before: next) == offset)
      #expect((offset..<next).filter(rope.isGraphemeBoundary) == [offset])
      offset = next
    }
  }
}
