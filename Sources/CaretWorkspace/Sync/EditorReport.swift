import CaretEditing
import CaretRebase

/// An editor's report of its own changes, ready to be read on any thread.
package struct EditorReport: Sendable {
  package struct Prepared: Sendable {
    let change: TextChange
    let recall: Recall?
    /// The editor's afterwards.
    package let holding: Holding

    /// Of committing it.
    package var cost: Int { change.cost + (recall == nil ? 0 : change.after.count) }
    package var text: Rope { change.after }
  }

  let text: Rope
  let changes: ArraySlice<ContentChange>
  let holding: Holding
  /// What the editor's line ends become, if it sees others than the document's.
  let usual: LineEnding?
  let remembered: [Rope]

  /// Roughly the bytes that preparing must read.
  package var cost: Int { changes.cost(in: text) }

  package func prepared() throws(WorkspaceError) -> Prepared {
    // A whole text makes all before it moot.
    let whole = changes.lastIndex(where: \.isWhole)
    var (current, holding) = (text, holding)
    var steps: [EditList] = []
    var only: TextChange?
    for entry in changes[(whole ?? changes.startIndex)...] {
      let change = try change(of: current, by: entry, lines: holding.lines)
      current = change.after
      only = steps.isEmpty ? change : nil
      steps.append(change.edits)
      if case .lines(_, _, let flag) = entry.place {
        holding.lines = HeldLines(of: current, hasFinalLineEnd: flag, holding.encoding)
      }
    }
    let change = only ?? TextChange(.composing(steps[...]), in: text)
    return Prepared(change: change, recall: whole == nil ? nil : Recall(remembered, after: change), holding: holding)
  }

  func change(of text: Rope, by entry: ContentChange, lines: HeldLines? = nil) throws(WorkspaceError) -> TextChange {
    switch entry.place {
    case .whole:
      let whole = holding.form.adopted(entry.text, usual: usual, madeFrom: text)
      guard whole.count <= documentSizeLimit else { throw .documentTooLarge }
      return try checked(TextChange(from: text, to: whole), length: entry.text.count)
    case .range(let start, let end):
      let (start, end) = (text.offset(at: start, holding.encoding), text.offset(at: end, holding.encoding))
      let range = min(start, end)..<max(start, end)
      let edit = holding.form.adopted(Edit(range, text: entry.text), usual: usual, in: text)
      return try checked(change(of: text, by: edit), length: length(of: text, without: range) + entry.text.count)
    case .lines(let first, let last, let hasFinalLineEnd):
      guard let lines, first <= lines.count(in: text, holding.encoding) - last else { throw .drift }
      return try change(of: text, lines, keeping: (first, last), around: entry.text, hasFinalLineEnd)
    }
  }

  private func change(
    of text: Rope, _ lines: HeldLines, keeping kept: (first: Int, last: Int), around given: ArraySlice<UInt8>,
    _ hasFinalLineEnd: Bool
  ) throws(WorkspaceError) -> TextChange {
    let encoding = holding.encoding
    let place = { text.offset(at: Position(line: $0, character: $1), encoding) }
    let lastEnd = lines.end(of: text, encoding)
    var range = place(kept.first, 0)..<text.count
    var new = given
    if kept.last > 0 {
      range = range.lowerBound..<place(lines.count(in: text, encoding) - kept.last, 0)
      if hasFinalLineEnd != (lastEnd < text.count) {
        new += holding.form.shown(text.bytes(in: range.upperBound..<lastEnd)[...]) + (hasFinalLineEnd ? [.lf] : [])
        range = range.lowerBound..<text.count
      }
    } else {
      // The end of the line before them may come or go too.
      if kept.first > 0 { range = place(kept.first - 1, .max)..<text.count }
      if kept.first > 0 || new.isEmpty { new = [.lf] + new }
      if !hasFinalLineEnd { new.removeLast() }
    }
    let before = Rope(text.bytes(in: range)[...])
    let adopted = holding.form.adopted(new, usual: usual, madeFrom: before)
    let followsCR = holding.form.endsLinesInCR && text.byte(at: range.lowerBound - 1) == .cr && adopted.first == .lf
    let after = Rope(followsCR ? [.cr] + adopted : adopted)
    let (old, put) = after.difference(from: before)
    let edit = Edit(old.shifted(by: range.lowerBound), text: after.bytes(in: put)[...])
    var change = try change(of: text, by: edit)
    // Lines in the place of lines, as after a substitution or a sort, have small changes inside.
    if edit.text.contains(.lf) && before.line(at: old.lowerBound) < before.line(at: old.upperBound) {
      change = TextChange(from: text, to: change.after.bytes[...])
    }
    return try checked(change, length: length(of: text, without: range) + new.count)
  }

  private func change(of text: Rope, by edit: Edit) throws(WorkspaceError) -> TextChange {
    guard text.count - edit.range.count + edit.text.count <= documentSizeLimit else { throw .documentTooLarge }
    return TextChange(EditList([edit]), in: text)
  }

  /// The editor's text has that `length` now. One whose CRs are text may have typed what it would be shown otherwise.
  private func checked(_ change: TextChange, length: @autoclosure () -> Int) throws(WorkspaceError) -> TextChange {
    guard !holding.form.crIsText || self.length(of: change.after, without: 0..<0) == length() else { throw .drift }
    return change
  }

  private func length(of text: Rope, without range: Range<Int>) -> Int {
    let length = { holding.form.length(of: text, upTo: $0, in: .utf8) }
    return length(text.count) - length(range.upperBound) + length(range.lowerBound)
  }
}
