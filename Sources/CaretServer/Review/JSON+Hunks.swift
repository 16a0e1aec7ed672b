import CaretRPC
import CaretText
import CaretWorkspace

extension JSON {
  /// A hunk without its other text.
  init(_ hunk: Hunk, in text: Rope, _ encoding: PositionEncoding) {
    self = [
      "id": hunk.id == 0 ? .null : .int(hunk.id), "kind": .string(hunk.kind.rawValue),
      "source": .string(hunk.source ?? ""),
      "range": .range(hunk.range(in: text), in: text, encoding),
    ]
  }

  /// One file of `caret/allHunks`; nil if it has no hunks.
  init?(listing hunks: [Hunk], in text: Rope, uri: String, isOpen: Bool, _ encoding: PositionEncoding) {
    guard !hunks.isEmpty else { return nil }
    let listed = hunks.map { JSON($0, in: text, encoding).adding(["preview": .string($0.preview(in: text))]) }
    self = ["uri": .string(uri), "open": .bool(isOpen), "hunks": .array(listed)]
  }
}

extension Hunk {
  /// The first line that is not blank, of its text or else of its other text.
  fileprivate func preview(in text: Rope) -> String {
    let head = text.bytes(in: range(in: text).prefix(4096))[...].drop(while: \.isWhitespace)
    let line = (head.isEmpty ? other(in: text).drop(while: \.isWhitespace) : head).prefix(4096).prefix {
      !$0.isLineBreak
    }
    return String(String(utf8: line).prefix(120))
  }
}
