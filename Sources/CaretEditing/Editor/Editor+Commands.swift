import CaretText

/// Commands, and the actions of the edit menu.
extension Editor {
  /// Runs `command` on every selection. `text` is for a command that `takesText`; `count` is from 1 to
  /// `Command.countLimit`.
  package mutating func perform(_ command: Command, text: ArraySlice<UInt8> = [], count: Int = 1)
    throws(EditingError) -> Update
  {
    let text = capitalized(text, count: count)
    return finish(try state.perform(command, text: text, count: count, in: context), .command)
  }

  /// The command that `key` is bound to.
  package func command(for key: KeyStroke) -> Command? { state.keymap.command(for: key, in: state.profile) }

  /// Whether a letter typed now would be a capital.
  package var shouldCapitalize: Bool { autocapitalization.capitalizes(at: selections.primary.start, in: text) }

  /// The text of every selection that is not empty, a line each: what cutting and copying take.
  package var selectedText: [UInt8] {
    let pieces = selections.all.filter { !$0.isEmpty }.map { text.bytes(in: $0.range) }
    return Array(pieces.joined(separator: (text.usualLineEnding ?? .lf).bytes))
  }

  /// Removes `selectedText`.
  package mutating func cut() throws(EditingError) -> Update { try replace(selections.all.map(\.range), with: []) }

  /// Puts `pasted` in place of every selection, or after any marked text.
  package mutating func paste(_ pasted: ArraySlice<UInt8>) throws(EditingError) -> Update {
    var draft = state.draft(context)
    state.moveBehindMarkedText(in: &draft)
    return try replace(draft.selections.map(\.range), with: pasted)
  }

  /// Puts `replacement` in place of each range, as one step of undo, and leaves a caret after each. There must be at
  /// least one range, and they must ascend.
  package mutating func replace(_ ranges: [Range<Int>], with replacement: ArraySlice<UInt8>)
    throws(EditingError) -> Update
  {
    let piece = adoptingLineEnding(replacement)
    guard ranges.reduce(text.count, { $0 + piece.count - $1.count }) <= documentSizeLimit else { throw .textTooLarge }
    var edits = EditList()
    var carets: [Selection] = []
    for range in ranges {
      edits.append(range, text: piece)
      carets.append(Selection(caret: range.upperBound + edits.growth))
    }
    let change = TextChange(edits, in: text)
    let primary = carets.count == selections.all.count ? selections.primaryIndex : 0
    let after = SelectionSet(carets, primary: primary, in: change.after)
    return finish(try state.perform(change, selections: after, in: context), .command)
  }

  /// Puts `correction` in place of `range`, as one step of undo. A selection within the range becomes a caret after it,
  /// and any other stays on its text.
  package mutating func correct(_ range: Range<Int>, to correction: ArraySlice<UInt8>) throws(EditingError) -> Update {
    var edits = EditList()
    edits.append(range, text: adoptingLineEnding(correction))
    guard text.count + edits.growth <= documentSizeLimit else { throw .textTooLarge }
    let change = TextChange(edits, in: text)
    let landed = selections.all.map {
      range.encloses($0.range) ? Selection(caret: range.upperBound + edits.growth) : change.carry($0)
    }
    let after = SelectionSet(landed, primary: selections.primaryIndex, in: change.after)
    return finish(try state.perform(change, selections: after, in: context), .command)
  }

  /// Selects `range` alone, as a command would.
  package mutating func select(_ range: Range<Int>) -> Update {
    var draft = state.draft(context)
    draft.select(only: Selection(range))
    return finish(state.conclude(draft), .command)
  }

  private func adoptingLineEnding(_ piece: ArraySlice<UInt8>) -> ArraySlice<UInt8> {
    (text.usualLineEnding ?? formerLineEnding)?.applied(to: piece) ?? piece
  }

  /// What typing `typed` inserts. All carets get the same text, so a capital needs all to call for one.
  private func capitalized(_ typed: ArraySlice<UInt8>, count: Int) -> ArraySlice<UInt8> {
    let mode = autocapitalization
    guard mode != .none, count == 1 || mode == .all, typed.count <= Autocapitalization.longestLetter,
      markedCount == 0
    else { return typed }
    let capital = mode.applied(to: String(utf8: typed), at: selections.primary.start, in: text).utf8
    guard !capital.elementsEqual(typed), selections.all.allSatisfy({ mode.capitalizes(at: $0.start, in: text) })
    else { return typed }
    return ArraySlice(capital)
  }
}
