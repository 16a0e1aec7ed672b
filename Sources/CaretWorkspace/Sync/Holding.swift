import CaretText

/// How one client holds and counts a document's text.
package struct Holding: Equatable, Sendable {
  package var form: BufferForm
  package let unit: PositionEncoding.Unit
  /// Set for a client that holds whole lines.
  package var lines: HeldLines?
  /// Whether it has said what its buffer is. Such a one may hold a rewrite back for long, as while a prompt is open.
  /// See `Backlog.receive`.
  package var isExtension = false

  package init(_ form: BufferForm = BufferForm(), in unit: PositionEncoding.Unit) {
    self.form = form
    self.unit = unit
  }

  /// What its edits are measured in.
  package var encoding: PositionEncoding { form.encoding(in: unit) }

  package func lineCount(of text: Rope) -> Int { lines?.count(in: text, encoding) ?? text.lineCount(encoding) }

  package func length(of text: Rope) -> Int { form.length(of: text, upTo: text.count, in: unit) }

  /// The first and the last of its lines that `range` lies on.
  package func lines(of range: Range<Int>, in text: Rope) -> ClosedRange<Int> {
    let line = { min(text.position(at: $0, encoding).line, lineCount(of: text) - 1) }
    return line(range.lowerBound)...line(max(range.lowerBound, text.scalarStart(at: range.upperBound - 1)))
  }
}
