import CaretClient
import CaretRPC
import CaretText

// A user's text goes to a model only behind a line number or a diff's mark, so that it cannot pass for the answer's own
// words. Lines count from 0 here, and from 1 in what is written.

/// Some lines of a text, as many as fit in an answer.
struct Page {
  /// Agents cut or refuse an answer that is much longer.
  static let mostBytes = 48 << 10

  let lines: Range<Int>
  let text: String
  /// Whether it is only the start of one long line.
  private(set) var isCut = false

  init(of whole: Rope, lines wanted: Range<Int>) {
    let start = whole.lineStart(wanted.lowerBound)
    // A line's number takes about eight bytes.
    let fitting = wanted.prefix { whole.lineEnd($0) - start + 8 * ($0 - wanted.lowerBound) <= Self.mostBytes }
    guard fitting.isEmpty && !wanted.isEmpty else {
      lines = fitting
      let end = fitting.upperBound < whole.lineCount ? whole.lineStart(fitting.upperBound) : whole.count
      text = numbered(whole.bytes(in: start..<end)[...], from: wanted.lowerBound)
      return
    }
    let end = whole.scalarStart(at: start + Self.mostBytes)
    lines = wanted.prefix(1)
    text =
      numbered(whole.bytes(in: start..<end)[...], from: wanted.lowerBound)
      + "\n[\(whole.lineEnd(wanted.lowerBound) - end) more bytes of this line are not shown. Change it only with edit.]"
    isCut = true
  }
}

/// A place where the live text stayed although the agent wanted another.
struct Conflict {
  private static let mostDescribed = 5
  private static let longestSide = 4 << 10

  let span: Span
  let live: ArraySlice<UInt8>
  let base: ArraySlice<UInt8>
  let incoming: ArraySlice<UInt8>
  /// The rest of its lines.
  private let lineStart: ArraySlice<UInt8>
  private let lineEnd: ArraySlice<UInt8>

  init(_ field: Field) throws {
    span = try Span(field["range"])
    live = try field["live"].text()
    base = try field["base"].text()
    incoming = try field["incoming"].text()
    lineStart = try field["lineStart"].text()
    lineEnd = try field["lineEnd"].text()
  }

  private func inItsLines(_ side: ArraySlice<UInt8>) -> ArraySlice<UInt8> { lineStart + side + lineEnd }

  static func describe(_ conflicts: [Conflict], in name: String) -> String {
    let side = { (text: ArraySlice<UInt8>) in
      let marked = text.lines.map { "| " + String(utf8: $0) }.joined(separator: "\n")
      return text.isEmpty ? "(nothing)" : clipped(ArraySlice(marked.utf8), to: longestSide, advice: "")
    }
    let described = conflicts.prefix(mostDescribed).map { conflict in
      """
      Conflict in \(name) at line \(conflict.span.start.line + 1): someone else changed the same text, and theirs was kept.
      It is now:
      \(side(conflict.inItsLines(conflict.live)))
      Yours, not applied:
      \(side(conflict.inItsLines(conflict.incoming)))
      """
    }
    let more = conflicts.count - described.count
    return (described + (more > 0 ? ["And \(counted(more, "more conflict"))."] : [])).joined(separator: "\n")
  }
}

/// `text` with each line behind its number and a tab.
func numbered(_ text: ArraySlice<UInt8>, from first: Int) -> String {
  text.lines.enumerated().map { "\(first + $0 + 1)\t\(String(utf8: $1))" }.joined(separator: "\n")
}

/// "line 3" or "lines 3-5".
func describe(lines: Range<Int>) -> String {
  lines.count <= 1 ? "line \(lines.lowerBound + 1)" : "lines \(lines.lowerBound + 1)-\(lines.upperBound)"
}

/// `text`, or its start and a note that says so.
func clipped(_ text: ArraySlice<UInt8>, to limit: Int, advice: String) -> String {
  guard text.count > limit else { return String(utf8: text) }
  let end = text.prefix(limit + 1).lastIndex { !$0.isContinuation } ?? text.startIndex
  let note = ["\(text.endIndex - end) more bytes are not shown.", advice].filter { !$0.isEmpty }
  return String(utf8: text[..<end]) + "\n[\(note.joined(separator: " "))]"
}

extension ArraySlice<UInt8> {
  /// Without their ends. Nothing after the last line end is no line.
  fileprivate var lines: [ArraySlice<UInt8>] {
    split(separator: .lf, omittingEmptySubsequences: false).dropLast(isEmpty || last == .lf ? 1 : 0)
  }
}
