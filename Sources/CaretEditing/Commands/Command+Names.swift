/// The names are the selectors of Cocoa's NSStandardKeyBindingResponding; CodeMirror's for what Cocoa lacks; and
/// for the rest, names in Cocoa's manner. protocol/commands.md lists them all.
extension Command {
  /// The name of every command. Listing them hashes nothing, since every `initialize` does it.
  package static var names: [String] { table.map { $0.name } }

  static let actions = Dictionary(uniqueKeysWithValues: table)

  private static var table: [(name: String, action: Action)] {
    motions.flatMap { [($0, .move($1, extends: false)), ($0 + "AndModifySelection", .move($1, extends: true))] }
      + others.map { ($0, $1) }
  }

  /// Each has a twin that extends the selection.
  private static let motions: KeyValuePairs<String, Motion> = [
    "moveForward": .unit(.character, .forward),
    "moveBackward": .unit(.character, .backward),
    "moveRight": .sideways(.character, .right),
    "moveLeft": .sideways(.character, .left),
    "moveSubwordForward": .unit(.subword, .forward),
    "moveSubwordBackward": .unit(.subword, .backward),
    "moveWordForward": .unit(.word, .forward),
    "moveWordBackward": .unit(.word, .backward),
    "moveWordRight": .sideways(.word, .right),
    "moveWordLeft": .sideways(.word, .left),
    "moveSentenceForward": .unit(.sentence, .forward),
    "moveSentenceBackward": .unit(.sentence, .backward),
    "moveParagraphForward": .unit(.paragraph, .forward),
    "moveParagraphBackward": .unit(.paragraph, .backward),
    "moveDown": .row(.forward),
    "moveUp": .row(.backward),
    "pageDown": .page(.forward),
    "pageUp": .page(.backward),
    "moveToEndOfLine": .edge(.line, .forward),
    "moveToBeginningOfLine": .edge(.line, .backward),
    "moveToRightEndOfLine": .rowEnd(.right),
    "moveToLeftEndOfLine": .rowEnd(.left),
    "moveToEndOfParagraph": .edge(.paragraph, .forward),
    "moveToBeginningOfParagraph": .edge(.paragraph, .backward),
    "moveToEndOfDocument": .edge(.document, .forward),
    "moveToBeginningOfDocument": .edge(.document, .backward),
    "moveToIndentation": .indentation,
    "moveToMatchingBracket": .matchingBracket,
  ]

  private static let others: KeyValuePairs<String, Action> = [
    "cursorMatchingBracket": .move(.matchingBracket, extends: false),
    "selectMatchingBracket": .move(.matchingBracket, extends: true),

    "scrollLineDown": .scroll(.rows(1)),
    "scrollLineUp": .scroll(.rows(-1)),
    "scrollPageDown": .scroll(.pages(1)),
    "scrollPageUp": .scroll(.pages(-1)),
    "scrollToEndOfDocument": .scroll(.toEnd),
    "scrollToBeginningOfDocument": .scroll(.toStart),
    "centerSelectionInVisibleArea": .scroll(.centerSelection),

    "selectWord": .select(.word),
    "selectSentence": .select(.sentence),
    "selectLine": .select(.line),
    "selectParagraph": .select(.paragraph),
    "selectAll": .select(.document),
    "expandSelection": .expandSelection,
    "selectNextOccurrence": .selectNextOccurrence,
    "addCaretBelow": .addCaret(.forward),
    "addCaretAbove": .addCaret(.backward),
    "cancelOperation": .cancel,

    "findNext": .find(.forward),
    "findPrevious": .find(.backward),
    "selectAllMatches": .selectAllMatches,
    "useSelectionForFind": .useSelectionForFind,

    "insertText": .insertText,
    "insertNewline": .insertLineBreak,
    "insertNewlineIgnoringFieldEditor": .insertLineBreak,
    "insertLineBreak": .insertLineBreak,
    "insertParagraphSeparator": .insertLineBreak,
    "openLine": .openLine,
    "splitLine": .openLine,
    "insertTab": .insert("\t"),
    "insertTabIgnoringFieldEditor": .insert("\t"),
    "insertContainerBreak": .insert("\u{C}"),
    "insertSingleQuoteIgnoringSubstitution": .insert("'"),
    "insertDoubleQuoteIgnoringSubstitution": .insert("\""),

    "deleteForward": .deleteCharacter(.forward),
    "deleteBackward": .deleteCharacter(.backward),
    "deleteBackwardByDecomposingPreviousCharacter": .decompose,
    "deleteSubwordForward": .kill(.unit(.subword, .forward)),
    "deleteSubwordBackward": .kill(.unit(.subword, .backward)),
    "deleteWordForward": .kill(.unit(.word, .forward)),
    "deleteWordBackward": .kill(.unit(.word, .backward)),
    "deleteSentenceForward": .kill(.unit(.sentence, .forward)),
    "deleteSentenceBackward": .kill(.unit(.sentence, .backward)),
    "deleteToEndOfLine": .kill(.edge(.line, .forward)),
    "deleteToBeginningOfLine": .kill(.edge(.line, .backward)),
    "deleteToEndOfParagraph": .kill(.edge(.paragraph, .forward)),
    "deleteToBeginningOfParagraph": .kill(.edge(.paragraph, .backward)),
    "yank": .yank,
    "yankPop": .yankPop,
    "copyToKillRing": .copyToKillRing,

    "transpose": .transpose,
    "transposeWords": .transposeWords,
    "uppercaseWord": .changeCase(.upper),
    "lowercaseWord": .changeCase(.lower),
    "capitalizeWord": .changeCase(.capitalized),
    "changeCaseOfLetter": .swapLetterCase,

    "moveLineDown": .moveLines(.forward),
    "moveLineUp": .moveLines(.backward),
    "copyLineDown": .copyLines(.forward),
    "copyLineUp": .copyLines(.backward),
    "deleteLine": .deleteLines,
    "indent": .indent,
    "indentMore": .indent,
    "outdent": .outdent,
    "indentLess": .outdent,
    "insertBacktab": .outdent,

    "setMark": .setMark,
    "selectToMark": .selectToMark,
    "deleteToMark": .deleteToMark,
    "swapWithMark": .swapWithMark,

    "undo": .undo,
    "redo": .redo,
    "revertReplacement": .revertReplacement,
  ]
}
