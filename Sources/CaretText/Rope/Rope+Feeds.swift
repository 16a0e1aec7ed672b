/// Lines as Vim and Emacs count them: only an LF ends one, and a CR by itself is text.
extension Rope {
  package func lineCount(_ encoding: PositionEncoding) -> Int {
    encoding.lineEnds == .any ? lineCount : root.measure.lineFeeds + 1
  }

  func hasCRs(thatAreTextIn encoding: PositionEncoding) -> Bool {
    switch encoding.lineEnds {
    case .any: false
    case .lfAndCRLF: root.measure.lineBreaks > root.measure.lineFeeds
    case .lf: root.measure.carriageReturns > 0
    }
  }

  /// Without its line end. A line past the last is the end of the text.
  func lineByFeeds(_ line: Int, _ encoding: PositionEncoding) -> (start: Int, end: Int) {
    let start = line == 0 ? 0 : feed(ending: line - 1).map { $0 + 1 } ?? count
    guard let feed = feed(ending: line) else { return (start, count) }
    return (start, encoding.lineEnds != .lf && splitsCRLF(at: feed) ? feed - 1 : feed)
  }

  func positionByFeeds(at offset: Int, _ encoding: PositionEncoding) -> Position {
    let line = measure(upTo: offset).lineFeeds
    let (start, end) = lineByFeeds(line, encoding)
    return Position(line: line, character: units(upTo: min(offset, end), encoding) - units(upTo: start, encoding))
  }

  private func feed(ending line: Int) -> Int? {
    guard line < root.measure.lineFeeds else { return nil }
    let (leaf, before) = leaf { $0.lineFeeds > line }
    let feeds = leaf.bytes.indices.lazy.filter { leaf.bytes[$0] == .lf }
    return feeds.dropFirst(line - before.lineFeeds).first.map { before.bytes + $0 }
  }
}
