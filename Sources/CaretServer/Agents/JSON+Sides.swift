import CaretRPC
import CaretRebase

extension JSON {
  /// Conflicts for a writer that has no buffer: each also has the `live` text that stayed, and all line ends are LF.
  static func sides(of conflicts: [Merge.Conflict], in text: Rope, _ encoding: PositionEncoding) -> JSON {
    guard case .array(let plain) = JSON.conflicts(conflicts, in: text, encoding, lineEnding: .lf) else { return [] }
    return .array(
      zip(plain, conflicts).map { json, conflict in
        json.adding(["live": .text(LineEnding.lf.applied(to: text.bytes(in: conflict.range)[...]))])
      })
  }
}
