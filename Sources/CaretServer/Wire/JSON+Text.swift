import CaretRPC
import CaretRebase
import CaretWorkspace

/// Writes positions, texts and edits. The long ones go straight to bytes.
extension JSON {
  /// Writing a range takes about as long as writing this many bytes of a text.
  static let rangeSize = 1024

  static func position(_ offset: Int, in text: Rope, _ encoding: PositionEncoding) -> JSON {
    .written { $0.write(text.position(at: offset, encoding)) }
  }

  static func range(_ range: Range<Int>, in text: Rope, _ encoding: PositionEncoding) -> JSON {
    .written(size: rangeSize) { writer in
      let start = text.position(at: range.lowerBound, encoding)
      writer.write(start: start, end: range.isEmpty ? start : text.position(at: range.upperBound, encoding))
    }
  }

  /// The ends must lie on grapheme boundaries.
  static func selections(_ selections: [Selection], in text: Rope, _ encoding: PositionEncoding) -> JSON {
    .written(size: selections.count * rangeSize / 2) { writer in
      var sweep = PositionSweep(text, encoding)
      writer.write(syntax: "[")
      for (index, selection) in selections.enumerated() {
        let (start, end) = (sweep.position(at: selection.start), sweep.position(at: selection.end))
        writer.write(syntax: index == 0 ? #"{"anchor":"# : #",{"anchor":"#)
        writer.write(selection.isBackward ? end : start)
        writer.write(syntax: #","active":"#)
        writer.write(selection.isBackward ? start : end)
        writer.write(syntax: "}")
      }
      writer.write(syntax: "]")
    }
  }

  /// LSP's `TextEdit`s. They must not split a CRLF of `text`.
  static func edits(_ edits: EditList, in text: Rope, _ encoding: PositionEncoding) -> JSON {
    let size = edits.footprint + 80 * edits.count
    return .written(size: size + edits.count * rangeSize / 4) { writer in
      var sweep = PositionSweep(text, encoding)
      var isFirst = true
      writer.reserve(more: size)
      edits.forEachEdit { range, inserted in
        let (start, end) = (sweep.position(at: range.lowerBound), sweep.position(at: range.upperBound))
        writer.write(
          syntax: isFirst ? #"[{"range":"# : #""},{"range":"#, rangeFrom: (start.line, start.character),
          to: (end.line, end.character), then: #","newText":""#)
        writer.write(escaping: inserted)
        isFirst = false
      }
      writer.write(syntax: isFirst ? "[]" : #""}]"#)
    }
  }

  /// A whole text, with its line ends as the client sees them.
  static func document(_ text: Rope, as form: BufferForm?) -> JSON {
    .written(size: text.count) { writer in
      if let form, form.lineEnd != nil { return writer.write(.text(form.shown(text.bytes[...]))) }
      writer.reserve(more: text.count + text.count / 8)
      writer.write(syntax: "\"")
      text.forEachChunk(in: 0..<text.count) { writer.write(escaping: $0) }
      writer.write(syntax: "\"")
    }
  }

  /// A part of a text, with its line ends as the client sees them.
  static func text(_ bytes: ArraySlice<UInt8>, as form: BufferForm?) -> JSON {
    guard let form, form.lineEnd != nil else { return .text(bytes) }
    return .written(size: 2 * bytes.count) { $0.write(.text(form.shown(bytes))) }
  }

  package static func conflicts(
    _ conflicts: [Merge.Conflict], in text: Rope, _ encoding: PositionEncoding, as form: BufferForm?
  ) -> JSON {
    .array(
      conflicts.map {
        [
          "range": .range($0.range, in: text, encoding), "base": .text($0.base, as: form),
          "incoming": .text($0.incoming, as: form),
        ]
      })
  }
}

extension JSONWriter {
  fileprivate mutating func write(_ position: Position) {
    write(syntax: #"{"line":"#, integer: position.line)
    write(syntax: #","character":"#, integer: position.character)
    write(syntax: "}")
  }

  fileprivate mutating func write(start: Position, end: Position) {
    write(rangeFrom: (start.line, start.character), to: (end.line, end.character))
  }
}
