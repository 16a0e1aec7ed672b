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

  /// The command that `key` would run now, after what is pending.
  package func command(for key: KeyStroke) -> Command? { state.command(for: key) }

  /// Runs the command of `key`. An unbound key ends what is pending, unless the text that it types is still to come.
  package mutating func press(_ key: KeyStroke, count: Int = 1) throws(EditingError) -> Update {
    if let command = command(for: key) { return try perform(command, count: count) }
    if let pending, !(key.isPrinting && pending.keys.isEmpty) { _ = state.hold(nil, in: context) }
    return Update()
  }

  /// What the view has taken and not yet acted on: a count, a prefix key, a wait for a character, a search.
  package var pending: Pending? { state.sequel.pending }

  /// The width that `fillParagraph` fills to; at least 1.
  package var fillColumn: Int {
    get { state.fillColumn }
    set { state.fillColumn = newValue }
  }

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
      markedCount == 0, pending == nil
    else { return typed }
    let capital = mode.applied(to: String(utf8: typed), at: selections.primary.start, in: text).utf8
    guard !capital.elementsEqual(typed), selections.all.allSatisfy({ mode.capitalizes(at: $0.start, in: text) })
    else { return typed }
    return ArraySlice(capital)
  }
}
