import CaretEditing
import CaretRebase

/// One entry of an LSP `didChange`: a range of the text that the entries before it left, or else the whole text.
package struct ContentChange: Sendable {
  package var range: (start: Position, end: Position)?
  package var text: ArraySlice<UInt8>

  package init(range: (start: Position, end: Position)?, text: ArraySlice<UInt8>) {
    self.range = range
    self.text = text
  }

  var isWhole: Bool { range == nil }
}

extension Collection<ContentChange> {
  /// Of applying them to `text`. One over many lines may take away all of it.
  package func cost(in text: Rope) -> Int {
    reduce(0) { cost, entry in
      let lines = entry.range.map { abs($0.end.line - $0.start.line) } ?? .max
      return cost + 8 * Editor.stepCost + entry.text.count + (lines > 1000 ? text.count : 0)
    }
  }
}

/// An editor's report of its own changes, ready to be read on any thread.
package struct EditorReport: Sendable {
  package struct Prepared: Sendable {
    let change: TextChange
    let recall: Recall?

    /// Of committing it.
    package var cost: Int { change.cost + (recall == nil ? 0 : change.after.count) }
  }

  let text: Rope
  let changes: ArraySlice<ContentChange>
  let encoding: PositionEncoding
  /// What the editor's line ends become, if it sees others than the document's.
  let lineEnding: LineEnding?
  let remembered: [Rope]

  /// Roughly the bytes that preparing must read.
  package var cost: Int { changes.cost(in: text) }

  package func prepared() throws(WorkspaceError) -> Prepared {
    // A whole text makes all before it moot.
    let whole = changes.lastIndex(where: \.isWhole)
    var current = text
    var steps: [EditList] = []
    var only: TextChange?
    for entry in changes[(whole ?? changes.startIndex)...] {
      let change = try change(of: current, by: entry)
      current = change.after
      only = steps.isEmpty ? change : nil
      steps.append(change.edits)
    }
    let change = only ?? TextChange(.composing(steps[...]), in: text)
    return Prepared(change: change, recall: whole == nil ? nil : Recall(remembered, after: change))
  }

  func change(of text: Rope, by entry: ContentChange) throws(WorkspaceError) -> TextChange {
    guard let range = entry.range else {
      let whole = lineEnding?.applied(to: entry.text, madeFrom: text) ?? entry.text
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
