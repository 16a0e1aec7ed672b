/// The keys of each profile. protocol/commands.md lists them all.
extension Keymap {
  static func standard(_ profile: Profile) -> Tree {
    switch profile {
    case .cocoa: cocoa
    case .emacs: emacs
    case .code: code
    }
  }

  /// The standard bindings of macOS.
  private static let cocoa = table(
    over: Tree(),
    [
      "left": "moveLeft", "right": "moveRight", "up": "moveUp", "down": "moveDown",
      "alt+left": "moveWordLeft", "alt+right": "moveWordRight",
      "alt+up": "moveParagraphBackward", "alt+down": "moveParagraphForward",
      "ctrl+left": "moveToLeftEndOfLine", "ctrl+right": "moveToRightEndOfLine",
      "ctrl+up": "scrollPageUp", "ctrl+down": "scrollPageDown",
      "cmd+left": "moveToLeftEndOfLine", "cmd+right": "moveToRightEndOfLine",
      "cmd+up": "moveToBeginningOfDocument", "cmd+down": "moveToEndOfDocument",
      "alt+ctrl+left": "moveSubwordBackward", "alt+ctrl+right": "moveSubwordForward",
      "home": "scrollToBeginningOfDocument", "shift+home": "moveToBeginningOfDocumentAndModifySelection",
      "end": "scrollToEndOfDocument", "shift+end": "moveToEndOfDocumentAndModifySelection",
      "pageup": "scrollPageUp", "shift+pageup": "pageUpAndModifySelection", "alt+pageup": "pageUp",
      "pagedown": "scrollPageDown", "shift+pagedown": "pageDownAndModifySelection", "alt+pagedown": "pageDown",

      "ctrl+b": "moveBackward", "ctrl+f": "moveForward", "ctrl+p": "moveUp", "ctrl+n": "moveDown",
      "alt+ctrl+b": "moveWordBackward", "alt+ctrl+f": "moveWordForward",
      "ctrl+a": "moveToBeginningOfParagraph", "ctrl+e": "moveToEndOfParagraph",
      "ctrl+v": "pageDown", "ctrl+l": "centerSelectionInVisibleArea",
      "ctrl+d": "deleteForward", "ctrl+h": "deleteBackward", "ctrl+k": "deleteToEndOfParagraph",
      "ctrl+o": "openLine", "ctrl+t": "transpose", "ctrl+y": "yank",

      "backspace": "deleteBackward", "shift+backspace": "deleteBackward",
      "alt+backspace": "deleteWordBackward", "alt+ctrl+backspace": "deleteWordBackward",
      "ctrl+backspace": "deleteBackwardByDecomposingPreviousCharacter", "cmd+backspace": "deleteToBeginningOfLine",
      "delete": "deleteForward", "alt+delete": "deleteWordForward", "cmd+delete": "deleteToEndOfLine",
      "enter": "insertNewline", "shift+enter": "insertNewline", "ctrl+enter": "insertLineBreak",
      "alt+enter": "insertNewlineIgnoringFieldEditor",
      "tab": "insertTab", "shift+tab": "insertBacktab", "alt+tab": "insertTabIgnoringFieldEditor",
      "escape": "cancelOperation", "cmd+a": "selectAll", "cmd+z": "undo", "shift+cmd+z": "redo",
      "cmd+g": "findNext", "shift+cmd+g": "findPrevious", "cmd+e": "useSelectionForFind",
    ])

  private static let emacs = table(
    over: emacsCounts,
    [
      "alt+b": "moveWordBackward", "alt+f": "moveWordForward",
      "ctrl+left": "moveWordLeft", "ctrl+right": "moveWordRight",
      "alt+a": "moveEmacsSentenceBackward", "alt+e": "moveEmacsSentenceForward", "alt+m": "moveToIndentation",
      "ctrl+up": "moveEmacsParagraphBackward", "ctrl+down": "moveEmacsParagraphForward",
      "alt+ctrl+b": "moveExpressionBackward", "alt+ctrl+f": "moveExpressionForward",
      "alt+ctrl+left": "moveExpressionBackward", "alt+ctrl+right": "moveExpressionForward",
      "alt+ctrl+p": "moveListBackward", "alt+ctrl+n": "moveListForward",
      "alt+ctrl+u": "moveOutOfList", "alt+ctrl+up": "moveOutOfList",
      "alt+ctrl+d": "moveIntoList", "alt+ctrl+down": "moveIntoList",
      "home": "moveToBeginningOfParagraph", "end": "moveToEndOfParagraph",
      "ctrl+home": "moveToBeginningOfDocument", "ctrl+end": "moveToEndOfDocument",
      "pageup": "pageUp", "pagedown": "pageDown", "alt+v": "pageUp",
      // Shift is how these characters are typed, so it does not extend the selection.
      "alt+<": "moveToBeginningOfDocument", "shift+alt+<": "moveToBeginningOfDocument",
      "alt+>": "moveToEndOfDocument", "shift+alt+>": "moveToEndOfDocument",
      "alt+{": "moveEmacsParagraphBackward", "shift+alt+{": "moveEmacsParagraphBackward",
      "alt+}": "moveEmacsParagraphForward", "shift+alt+}": "moveEmacsParagraphForward",
      "alt+@": "markWord", "shift+alt+@": "markWord", "alt+^": "joinLines", "shift+alt+^": "joinLines",
      "alt+ctrl+@": "markExpression", "shift+alt+ctrl+@": "markExpression",
      "ctrl+@": "setMark", "shift+ctrl+@": "setMark", "shift+ctrl+_": "undo", "shift+ctrl+?": "redo",

      "alt+d": "deleteWordForward", "ctrl+delete": "deleteWordForward", "ctrl+backspace": "deleteWordBackward",
      "alt+k": "deleteEmacsSentenceForward", "alt+t": "transposeWords", "alt+h": "markEmacsParagraph",
      "alt+u": "uppercaseWord", "alt+l": "lowercaseWord", "alt+c": "capitalizeWord",
      "ctrl+space": "setMark", "ctrl+w": "deleteToMark", "alt+w": "copyToKillRing", "alt+y": "yankPop",
      "ctrl+g": "cancelOperation", "ctrl+j": "insertNewline", "ctrl+/": "undo", "ctrl+_": "undo", "ctrl+?": "redo",

      "alt+ctrl+space": "markExpression",
      "alt+ctrl+k": "deleteExpressionForward", "alt+ctrl+backspace": "deleteExpressionBackward",
      "alt+z": "zapToCharacter", "shift+ctrl+backspace": "killWholeLine",
      "alt+\\": "deleteBlanks", "alt+space": "cycleSpacing", "alt+q": "fillParagraph", "alt+/": "completeWord",
      "ctrl+s": "searchForward", "ctrl+r": "searchBackward",
      "alt+ctrl+s": "searchPatternForward", "alt+ctrl+r": "searchPatternBackward",
      "ctrl+x ctrl+x": "swapWithMark", "ctrl+x h": "markDocument", "ctrl+x u": "undo",
      "ctrl+x ctrl+t": "transposeLines", "ctrl+x backspace": "deleteEmacsSentenceBackward",
      "ctrl+u": "countTimesFour",
    ])

  /// A digit or a minus sign with alt, ctrl or both begins a count.
  private static var emacsCounts: Tree {
    var table = cocoa
    for modifiers in ["alt+", "ctrl+", "alt+ctrl+"] {
      bind(modifiers + "-", to: "countNegative", in: &table)
      for digit in 0...9 { bind("\(modifiers)\(digit)", to: "count\(digit)", in: &table) }
    }
    return table
  }

  private static let code = table(
    over: cocoa,
    [
      "ctrl+cmd+up": "moveLineUp", "ctrl+cmd+down": "moveLineDown",
      "shift+ctrl+cmd+up": "copyLineUp", "shift+ctrl+cmd+down": "copyLineDown", "shift+cmd+k": "deleteLine",
      "alt+cmd+up": "addCaretAbove", "alt+cmd+down": "addCaretBelow",
      "cmd+]": "indent", "cmd+[": "outdent", "ctrl+m": "moveToMatchingBracket",
      "cmd+d": "selectNextOccurrence", "cmd+i": "expandSelection", "cmd+l": "selectParagraph",
    ])

  /// Shift with the key of a move extends the selection, unless a later entry says otherwise.
  private static func table(over base: Tree, _ entries: KeyValuePairs<String, String>) -> Tree {
    var table = base
    for (written, name) in entries { bind(written, to: name, in: &table) }
    return table
  }

  private static func bind(_ written: String, to name: String, in table: inout Tree) {
    guard let sequence = try? KeySequence(written), let command = Command(name: name) else {
      preconditionFailure("bad standard binding \(written)")
    }
    if let twin = Command(name: name + "AndModifySelection") { table.bind(sequence.withShift.keys[...], to: twin) }
    table.bind(sequence.keys[...], to: command)
  }
}
