import CaretRPC
import CaretText

/// A range in one of the daemon's answers. Its characters count bytes.
struct Span {
  let start: Position
  let end: Position

  init(_ field: Field) throws {
    start = try Position(field["start"])
    end = try Position(field["end"])
  }
}

extension Position {
  init(_ field: Field) throws {
    self.init(line: try field["line"].integer(), character: try field["character"].integer())
  }
}

extension Rope {
  /// As an editor counts: nothing after the last line end is no line.
  var shownLineCount: Int { lineStart(lineCount - 1) == count ? lineCount - 1 : lineCount }

  func offsets(of span: Span) -> Range<Int> { offset(at: span.start, .utf8)..<offset(at: span.end, .utf8) }

  /// At least one line, counted from 0.
  func lines(touching range: Range<Int>) -> Range<Int> {
    line(at: range.lowerBound)..<line(at: Swift.max(range.lowerBound, range.upperBound - 1)) + 1
  }
}
