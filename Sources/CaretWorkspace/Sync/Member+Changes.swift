import CaretRebase

/// One entry of an LSP `didChange`: a range of the text that the entries before it left, or else the whole text.
package struct ContentChange: Sendable {
  package var range: (start: Position, end: Position)?
  package var text: ArraySlice<UInt8>

  package init(range: (start: Position, end: Position)?, text: ArraySlice<UInt8>) {
    (self.range, self.text) = (range, text)
  }
}

/// An editor's report of its own changes, ready to be read on any thread.
package struct EditorReport: Sendable {
  package struct Prepared: Sendable {
    let change: TextChange
    let recall: Recall?
  }

  let text: Rope
  let changes: ArraySlice<ContentChange>
  let encoding: PositionEncoding
  /// What the editor's line ends become, if it sees others than the document's.
  let lineEnding: LineEnding?
  let remembered: [Rope]

  /// Roughly the bytes that preparing must read.
  package var cost: Int { changes.reduce(0) { $0 + $1.text.count + ($1.range == nil ? text.count : 0) } }

  package func prepared() throws(WorkspaceError) -> Prepared {
    // A whole text makes all before it moot.
    let whole = changes.lastIndex { $0.range == nil }
    var (current, steps) = (text, [EditList]())
    var only: TextChange?
    for entry in changes[(whole ?? changes.startIndex)...] {
      let change = try change(of: current, by: entry)
      (current, only) = (change.after, steps.isEmpty ? change : nil)
      steps.append(change.edits)
    }
    let change = only ?? TextChange(.composing(steps[...]), in: text)
    return Prepared(change: change, recall: whole == nil ? nil : Recall(remembered, after: change))
  }

  func change(of text: Rope, by entry: ContentChange) throws(WorkspaceError) -> TextChange {
    guard let range = entry.range else {
      let whole = lineEnding?.applied(to: entry.text) ?? entry.text
      guard whole.count <= documentSizeLimit else { throw .documentTooLarge }
      return TextChange(from: text, to: whole)
    }
    let (start, end) = (text.offset(at: range.start, encoding), text.offset(at: range.end, encoding))
    var edit = Edit(min(start, end)..<max(start, end), text: entry.text)
    edit = lineEnding?.adopting(edit, in: text) ?? edit
    guard text.count - edit.range.count + edit.text.count <= documentSizeLimit else { throw .documentTooLarge }
    return TextChange(EditList([edit]), in: text)
  }
}

extension Member {
  /// The client's report of changes that it made after applying that many of the daemon's (nil: all).
  package func report(_ changes: [ContentChange], applied: Int?) throws(WorkspaceError) -> EditorReport {
    let count = applied ?? sync.sent
    // A whole text must get through however far the client has strayed.
    let isWhole = changes.contains { $0.range == nil }
    try sync.acknowledge(isWhole ? min(max(count, sync.acknowledged), sync.sent) : count)
    return report(changes[...], of: sync.seen)
  }

  package func commit(_ report: EditorReport.Prepared, version: Int) throws(WorkspaceError) {
    // Only a flood of other changes, while the report was being prepared, moves what the client is known to have.
    let change =
      report.change.before.isIdentical(to: sync.seen)
      ? report.change : TextChange(from: sync.seen, to: report.change.after.bytes[...])
    try receive(change, version: version, recall: report.recall)
  }

  func report(_ changes: ArraySlice<ContentChange>, of text: Rope) -> EditorReport {
    EditorReport(
      text: text, changes: changes, encoding: encoding, lineEnding: lineEnding.map { document.lineEnding ?? $0 },
      remembered: changes.contains { $0.range == nil } ? document.remembered : [])
  }
}
