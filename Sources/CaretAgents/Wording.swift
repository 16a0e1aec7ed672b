import CaretClient
import CaretRPC
import CaretText

// A user's text goes to a model only behind a line number or a diff's mark, so that it cannot pass for the answer's own
// words. Lines count from 0 here, and from 1 in what is written.

/// Some lines of a text, as many as fit in an answer.
struct Page {
  let lines: Range<Int>
  let text: String
  /// Whether it is only a part of one long line.
  private(set) var isCut = false

  /// The bytes of text in an answer for that agent. All cut what is longer, most of them at 10,000 bytes. The rest is
  /// room for a heading.
  static func bytes(for agent: String) -> Int {
    (agent.hasPrefix("claude-code") || agent.hasPrefix("gemini-cli") ? 40_000 : 10_000) - 1000
  }

  /// - Parameter column: the bytes of the first line to leave out.
  init(of whole: Rope, lines wanted: Range<Int>, column: Int, mostBytes: Int) {
    var room = mostBytes
    let fitting = wanted.prefix { line in
      let range = whole.lineStart(line)..<whole.lineEnd(line)
      room -= range.count > room ? range.count : whole.bytes(in: range).reduce(Self.numberBytes) { $0 + $1.escapedSize }
      return room >= 0 && column == 0
    }
    guard fitting.isEmpty && !wanted.isEmpty else {
      lines = fitting
      let end = fitting.upperBound < whole.lineCount ? whole.lineStart(fitting.upperBound) : whole.count
      text = numbered(whole.bytes(in: whole.lineStart(wanted.lowerBound)..<end)[...], from: wanted.lowerBound)
      return
    }
    let line = whole.lineStart(wanted.lowerBound)..<whole.lineEnd(wanted.lowerBound)
    let start = whole.scalarStart(at: min(line.lowerBound + column, line.upperBound))
    room = mostBytes
    let shown = whole.bytes(in: start..<min(start + mostBytes, line.upperBound)).prefix {
      room -= $0.escapedSize
      return room >= 0
    }
    let end = whole.scalarStart(at: start + shown.count)
    let rest = """
      \n[\(line.upperBound - end) more bytes of this line: read with line=\(wanted.lowerBound + 1) and \
      column=\(end - line.lowerBound + 1). Change it only with edit.]
      """
    lines = wanted.prefix(1)
    text = numbered(whole.bytes(in: start..<end)[...], from: wanted.lowerBound) + (end < line.upperBound ? rest : "")
    isCut = true
  }

  /// What a line's number and its end take.
  private static let numberBytes = 10
}

extension UInt8 {
  /// In a JSON string, which is how some agents count.
  fileprivate var escapedSize: Int { self < 0x20 || self == UInt8(ascii: "\"") || self == UInt8(ascii: "\\") ? 2 : 1 }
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
