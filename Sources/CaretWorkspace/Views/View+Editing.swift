import CaretEditing
import CaretLayout
import CaretRebase

/// Commands and gestures. They throw an `EditingError`, and have changed nothing then.
extension View {
  package var editingContext: EditingContext {
    var context = EditingContext(
      text: document.text, selections: selections, rows: display.rows,
      rowsPerPage: display.rowsPerPage ?? EditingContext.defaultRowsPerPage)
    if context.text.lineCount == 1 { context.fallbackLineEnding = document.lineEnding ?? member.lineEnding ?? .lf }
    return context
  }

  /// `count` is from 1 to `Command.countLimit`.
  package func perform(_ command: Command, text: ArraySlice<UInt8> = [], count: Int = 1) throws {
    if command.revertsReplacement, let (before, after) = editing.lastReplacement {
      let revert = Replacement(
        live: document.snapshot, text: before.bytes[...], base: after, typed: nil, remembered: [])
      try act(.command) { try $0.perform(revert.prepared().merge.change, in: $1) }
      editing.lastReplacement = nil
    } else {
      let text = text.isEmpty ? text : member.adopting(text)
      try act(.command) { try $0.perform(command, text: text, count: count, in: $1) }
    }
  }

  /// Runs the command that `key` is bound to, and returns it.
  package func press(_ key: KeyStroke, count: Int = 1) throws -> Command? {
    guard let command = editing.keymap.command(for: key, in: editing.profile) else { return nil }
    try perform(command, count: count)
    return command
  }

  /// Runs one action of the editing state and commits its outcome. `cause` is that of the reveal.
  package func act(_ cause: Reveal.Cause, _ action: (inout EditingState, EditingContext) throws -> Outcome) throws {
    let context = editingContext
    let outcome = try action(&editing, context)
    display.caretSide = editing.caretSide
    if let change = outcome.change {
      try document.commit(change, from: .command(self), selections: outcome.selections)
    } else {
      move(to: outcome.selections)
    }
    let scrolled = outcome.scroll.flatMap { display.scroll(scroll(for: $0, in: context), in: document.text) }
    report(scrolled ?? [])
    if outcome.reveals || (outcome.scroll != nil && scrolled == nil) { reveal(cause) }
  }

  private func scroll(for request: ScrollRequest, in context: EditingContext) -> Display.Scroll {
    switch request {
    case .rows(let rows): .rows(rows)
    case .pages(let pages): .rows(pages * min(context.rowsPerPage, documentSizeLimit))
    case .toStart: .start
    case .toEnd: .end
    case .centerSelection: .center(selections.primary)
    }
  }
}
