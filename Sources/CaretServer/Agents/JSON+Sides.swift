import CaretRPC
import CaretRebase

extension JSON {
  /// The most bytes that are given of a conflict's line, on each side of it.
  private static let longestContext = 200

  /// Conflicts for a writer that has no buffer: each also has the text that stayed, and all line ends are LF.
  static func sides(of conflicts: [Merge.Conflict], in text: Rope, _ encoding: PositionEncoding) -> JSON {
    // The offer of a new name is for the typist: the writer's change did apply.
    let conflicts = conflicts.filter { !$0.isRename }
    guard case .array(let plain) = JSON.conflicts(conflicts, in: text, encoding, as: BufferForm(lineEnd: .lf)) else {
      return []
    }
    let part = { (range: Range<Int>) in JSON.text(LineEnding.lf.applied(to: text.bytes(in: range)[...])) }
    return .array(
      zip(plain, conflicts).map { json, conflict in
        let range = conflict.range
        let first = max(text.lineStart(text.line(at: range.lowerBound)), range.lowerBound - longestContext)
        let lastLine = text.line(at: range.upperBound)
        let isWholeLines = text.lineStart(lastLine) == range.upperBound
        let last = isWholeLines ? range.upperBound : min(text.lineEnd(lastLine), range.upperBound + longestContext)
        return json.adding([
          "live": part(range), "lineStart": part(text.scalarStart(at: first)..<range.lowerBound),
          "lineEnd": part(range.upperBound..<max(range.upperBound, text.scalarStart(at: last))),
        ])
      })
  }
}
