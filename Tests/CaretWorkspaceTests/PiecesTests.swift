import CaretRebase
import TestSupport
import Testing

@testable import CaretWorkspace

@Suite struct PiecesTests {
  @Test(arguments: 0..<12) func piecesDoWhatTheWholeDoesAndCarryEachByteAlike(seed: Int) throws {
    var random = SeededRandom(seed: seed)
    let ending = seed % 2 == 0 ? "\n" : "\r\n"
    var blocks = (0..<600).map { "def f\($0)(x):\(ending)  y\($0) = é + \($0)\(ending)  return y\($0)\(ending)" }
    let before = Rope(blocks.joined())
    for _ in 0..<seed % 4 * 5 {
      let from = random.below(blocks.count - 20)
      blocks.insert(blocks.remove(at: from), at: from + random.below(20))
    }
    let whole = TextChange(from: before, to: ArraySlice(blocks.joined().replacing("  ", with: "\t").utf8))
    let place = [0, before.count, random.offset(in: before)][seed % 3]
    let pieces = whole.pieces(sparing: place)
    try #require(pieces.count > 1)

    var text = before
    for piece in pieces {
      #expect(piece.before == text)
      text = text.applying(piece.edits)
    }
    #expect(text == whole.after)
    for offset in stride(from: 0, to: before.count, by: 7) {
      let image = pieces.reduce(Optional(offset)) { offset, piece in offset.flatMap(piece.map.image) }
      #expect(image == whole.map.image(ofByte: offset))
    }
    let (line, rest) = (before.line(at: place), pieces[pieces.count - 1].before)
    let own = rest.line(at: pieces.dropLast().reduce(place) { $1.map.map($0, sticking: .left) })
    #expect(rest.string(in: rest.lineStart(own)..<rest.lineEnd(own)) == before.string(in: before.lineRange(at: place)))
    #expect(own == line)
  }

  @Test func aShortChangeStaysWhole() {
    let change = TextChange(from: Rope("a\n  b\n  c\n"), to: ArraySlice("a\n\tb\n\tc\n".utf8))
    #expect(change.pieces(sparing: 0).map(\.edits) == [change.edits])
  }
}
