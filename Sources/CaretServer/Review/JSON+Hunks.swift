import CaretRPC
import CaretStorage
import CaretText
import CaretWorkspace

extension JSON {
  /// A hunk without its other text.
  init(_ hunk: Hunk, in text: Rope, _ holding: Holding) {
    let range = hunk.range(in: text)
    let line = { (end: @escaping @Sendable (ClosedRange<Int>) -> Int) in
      JSON.written(size: Self.rangeSize) { $0.write(.int(end(holding.lines(of: range, in: text)))) }
    }
    self = [
      "id": hunk.id == 0 ? .null : .int(hunk.id), "kind": .string(hunk.kind.rawValue),
      "source": .string(hunk.source ?? ""), "range": .range(range, in: text, holding.encoding),
      "firstLine": line { $0.lowerBound }, "lastLine": line { $0.upperBound },
      "label": hunk.label.map(JSON.string) ?? .null,
    ]
  }

  /// A hunk with its other text.
  init(whole hunk: Hunk, in text: Rope, _ holding: Holding) {
    let written = { (make: @escaping @Sendable () -> JSON) in
      JSON.written(size: 8 * hunk.swappingCost) { $0.write(make()) }
    }
    self = JSON(hunk, in: text, holding).adding([
      "other": written { .text(hunk.other(in: text), as: holding.form) },
      "title": written { .string(hunk.title(in: text)) },
    ])
  }

  /// One file of `caret/allHunks`; nil if it has no hunks.
  init?(listing hunks: [Hunk], in text: Rope, uri: String, isOpen: Bool, _ holding: Holding) {
    guard !hunks.isEmpty else { return nil }
    let listed = hunks.map { hunk in
      let preview = hunk.preview(in: text)
      let row = "\(hunk.kind.rawValue) (\(hunk.source ?? "")): \(preview)".asOneLine
      return JSON(hunk, in: text, holding).adding(["preview": .string(preview), "row": .string(row)])
    }
    self = [
      "uri": .string(uri), "path": FileURI.path(of: uri).map { .string($0.description) } ?? .null,
      "open": .bool(isOpen),
      "hunks": .array(listed),
    ]
  }
}
