import CaretEditing

extension Editor {
  /// A command of protocol/commands.md that needs no text. The everyday ones have a name here, and `init(rawValue:)`
  /// gives any other. A value is always a command that exists.
  public struct Command: RawRepresentable, CaseIterable, Hashable, Sendable {
    /// Its name in the protocol, such as `moveWordLeft`.
    public let rawValue: String

    /// Nil for an unknown name, and for `insertText`, which is `Editor.insert` here.
    public init?(rawValue: String) {
      guard CaretEditing.Command(name: rawValue)?.takesText == false else { return nil }
      self.rawValue = rawValue
    }

    /// The same, but an unknown name is an error. Use it with `bind`, where nil would unbind the key.
    public init(named name: String) throws(CaretError) {
      guard let command = Command(rawValue: name) else {
        throw CaretError("\"\(name)\" is no command that needs no text")
      }
      self = command
    }

    /// Takes the name of the property that calls it.
    init(known name: String = #function) { rawValue = name }

    /// Every command.
    public static var allCases: [Command] { CaretEditing.Command.names.compactMap(Command.init(rawValue:)) }

    /// The twin of a move that extends the selection, as with Shift held. Any other command is its own twin.
    public var extending: Command { Command(rawValue: rawValue + "AndModifySelection") ?? self }

    /// Goes to the next place on the left.
    public static var moveLeft: Command { Command() }
    /// Goes to the next place on the right.
    public static var moveRight: Command { Command() }
    /// Goes up a row.
    public static var moveUp: Command { Command() }
    /// Goes down a row.
    public static var moveDown: Command { Command() }
    /// Goes over the word on the left.
    public static var moveWordLeft: Command { Command() }
    /// Goes over the word on the right.
    public static var moveWordRight: Command { Command() }
    /// Goes to the start of the row.
    public static var moveToBeginningOfLine: Command { Command() }
    /// Goes to the end of the row.
    public static var moveToEndOfLine: Command { Command() }
    /// Goes to the start of the text.
    public static var moveToBeginningOfDocument: Command { Command() }
    /// Goes to the end of the text.
    public static var moveToEndOfDocument: Command { Command() }
    /// Selects the word at the caret.
    public static var selectWord: Command { Command() }
    /// Selects the whole text.
    public static var selectAll: Command { Command() }
    /// Types a line break.
    public static var insertNewline: Command { Command() }
    /// Types a tab.
    public static var insertTab: Command { Command() }
    /// Deletes the selection, or what is before the caret.
    public static var deleteBackward: Command { Command() }
    /// Deletes the selection, or what is after the caret.
    public static var deleteForward: Command { Command() }
    /// Deletes back to the start of a word.
    public static var deleteWordBackward: Command { Command() }
    /// Deletes on to the end of a word.
    public static var deleteWordForward: Command { Command() }
    /// Selects the next match of the search.
    public static var findNext: Command { Command() }
    /// Selects the previous match of the search.
    public static var findPrevious: Command { Command() }
    /// Does what Escape does.
    public static var cancelOperation: Command { Command() }
    /// Takes back this editor's last step, and keeps what others did since.
    public static var undo: Command { Command() }
    /// Brings back what `undo` took.
    public static var redo: Command { Command() }
    /// Takes back the last rewrite, and keeps what was typed since.
    public static var revertReplacement: Command { Command() }
  }
}
