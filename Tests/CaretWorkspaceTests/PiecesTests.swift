import CaretRebase
import TestSupport
import Testing

@testable import CaretWorkspace

@Suite struct PiecesTests {
  /// Reindents `count` functions, and moves some of them.
  private func rewrite(of count: Int, moving moves: Int = 0, ending: String = "\n", _ random: inout SeededRandom)
    -> TextChange
  {
    var blocks = (0..<count).map { "def f\($0)(x):\(ending)  y\($0) = é + \($0)\(ending)  return y\($0)\(ending)" }
    let before = Rope(blocks.joined())
    for _ in 0..<moves {
      let from = random.below(blocks.count - 20)
      blocks.insert(blocks.remove(at: from), at: from + random.below(20))
    }
    return TextChange(from: before, to: ArraySlice(blocks.joined().replacing("  ", with: "\t").utf8))
  }

  private func pieces(of cut: CutChange) -> [TextChange] { (0..<cut.pieceCount).map(cut.change) }

  private func key(_ text: String, endingLine line: Int, of rope: Rope) -> TextChange {
    TextChange(EditList([Edit(rope.lineEnd(line)..<rope.lineEnd(line), text)]), in: rope)
  }

  @Test(arguments: 0..<12) func piecesDoWhatTheWholeDoesAndCarryEachByteAlike(seed: Int) throws {
    var random = SeededRandom(seed: seed)
    let whole = rewrite(of: 600, moving: seed % 4 * 5, ending: seed % 2 == 0 ? "\n" : "\r\n", &random)
    let place = [0, whole.before.count, random.offset(in: whole.before)][seed % 3]
    var cut = try #require(CutChange(whole))
    cut.divide(sparing: place) { _ in true }
    let pieces = pieces(of: cut)
    try #require(pieces.count > 1)

    var text = whole.before
    for piece in pieces {
      #expect(piece.before == text && !piece.edits.isEmpty)
      text = text.applying(piece.edits)
    }
    #expect(text == whole.after)
    for offset in stride(from: 0, to: whole.before.count, by: 7) {
      let image = pieces.reduce(Optional(offset)) { offset, piece in offset.flatMap(piece.map.image) }
      #expect(image == whole.map.image(ofByte: offset))
    }
    let rest = pieces[pieces.count - 1].before
    let own = pieces.dropLast().reduce(place) { $1.map.map($0, sticking: .left) }
    #expect(rest.string(in: rest.lineRange(at: own)) == whole.before.string(in: whole.before.lineRange(at: place)))
  }

  @Test func aShortChangeStaysWhole() {
    #expect(CutChange(TextChange(from: Rope("a\n  b\n  c\n"), to: ArraySlice("a\n\tb\n\tc\n".utf8))) == nil)
  }

  @Test func oneLongLineIsCutToo() throws {
    let items = (0..<3000).map { "\"key\($0)\":\($0)" }
    let whole = TextChange(
      from: Rope(items.joined(separator: ",")), to: ArraySlice(items.joined(separator: ",\n").utf8))
    var cut = try #require(CutChange(whole))
    cut.divide(sparing: 0) { _ in true }
    #expect(cut.pieceCount > 1 && pieces(of: cut).reduce(whole.before) { $0.applying($1.edits) } == whole.after)
  }

  @Test func theEditorSeesSomethingOfEachPiece() throws {
    var random = SeededRandom(seed: 1)
    var cut = try #require(CutChange(rewrite(of: 1500, &random)))
    let isVisible = { (change: TextChange) in
      change.edits.contains {
        change.before.string(in: change.before.lineRange(at: $0.range.lowerBound)) == "  return y900"
      }
    }
    cut.divide(sparing: 0, isVisible: isVisible)
    #expect(pieces(of: cut).allSatisfy(isVisible))
  }

  /// The editor applies some pieces between two keys, and one that is never sent any is the model.
  @Test(arguments: 0..<6) func keysAmongPiecesGiveWhatTheyGiveUnderTheWholeChange(seed: Int) throws {
    var random = SeededRandom(seed: seed)
    let whole = rewrite(of: 1200, moving: seed % 2 * 10, ending: seed < 4 ? "\n" : "\r\n", &random)
    var (backlog, model) = (Backlog(text: whole.before, version: 0), Backlog(text: whole.before, version: 0))
    backlog.send(whole, cause: .disk)
    model.send(whole, cause: .disk)
    var text = whole.before
    for version in 1...8 {
      let words = "return y\(version / 3 * 400 + seed)"
      let line = { (rope: Rope) in
        try #require(
          (0..<rope.lineCount).first {
            rope.string(in: rope.lineStart($0)..<rope.lineEnd($0)).split(separator: "+")[0].hasSuffix(words)
          })
      }
      let typed = key("+\(version)", endingLine: try line(text), of: text)
      #expect(backlog.receive(typed, version: version, isExtension: true).conflicts.isEmpty)
      _ = model.receive(
        key("+\(version)", endingLine: try line(model.seen), of: model.seen), version: version, isExtension: true)
      #expect(backlog.latest == model.latest)
      let carets = try [backlog, model].map { $0.catchUp([Selection(caret: $0.seen.lineEnd(try line($0.seen)) - 1)]) }
      #expect(carets[0] == carets[1])

      text = typed.after
      guard let cut = backlog.cutStep(sparing: typed.edits[0].range.lowerBound, isVisible: { _ in true }) else {
        continue
      }
      let applied = pieces(of: cut).prefix(random.below(2))
      text = applied.reduce(text) { $0.applying($1.edits) }
      try backlog.acknowledge(backlog.acknowledged + applied.count)
      #expect(backlog.seen == text)
    }
    #expect(text.applying(try #require(backlog.missing).change.edits) == model.latest)
  }

  @Test func aTypistWhoHasTimeForOnePieceAtEachKeyGetsAllButALightRest() throws {
    var random = SeededRandom(seed: 1)
    let whole = rewrite(of: 2000, &random)
    var backlog = Backlog(text: whole.before, version: 0)
    backlog.send(whole, cause: .disk)
    for version in 1...4000 / CutChange.firstPiece {
      let typed = key("k", endingLine: 3001, of: backlog.seen)
      _ = backlog.receive(typed, version: version, isExtension: true)
      guard let cut = backlog.cutStep(sparing: typed.edits[0].range.lowerBound, isVisible: { _ in true }) else { break }
      // This is all that the next key is merged with.
      #expect(cut.excerpt(around: typed.edits[0].range).change.edits.count < CutChange.lightest)
      try backlog.acknowledge(backlog.acknowledged + 1)
    }
    #expect(try #require(backlog.missing).change.edits.count <= CutChange.lightest)
  }
}
