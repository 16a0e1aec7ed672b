import CaretEditing
import CaretText

/// Commands, keys and undo.
extension Editor {
  /// Runs a command on every selection, from 1 to 100,000 times.
  @discardableResult
  public mutating func perform(_ command: Command, count: Int = 1) throws(CaretError) -> Update {
    try perform(command.rawValue, count: count)
  }

  /// Runs a command of protocol/commands.md by its name, such as `moveWordLeft` or `undo`.
  @discardableResult
  public mutating func perform(_ command: String, count: Int = 1) throws(CaretError) -> Update {
    let known = try CaretEditing.Command(checking: command)
    try count.check("count", isIn: 1...CaretEditing.Command.countLimit)
    return try act { (core) throws(EditingError) in try core.perform(known, count: count) }
  }

  /// The command that the profile binds to a key, written as in `shift+alt+left`; nil if there is none. An editor cannot
  /// scroll, so ask this before `press`, and carry out a command such as `scrollPageDown` yourself.
  public func command(for key: String) throws(CaretError) -> String? {
    guard let stroke = try? KeyStroke(key) else { throw CaretError("\"\(key)\" is not a key") }
    return core.command(for: stroke)?.name
  }

  /// Runs the command of a key. Nil if the profile binds none to it.
  @discardableResult
  public mutating func press(_ key: String) throws(CaretError) -> Update? {
    guard let name = try command(for: key) else { return nil }
    return try perform(name)
  }

  /// Whether the command `undo` would change the text.
  public var canUndo: Bool { core.canUndo }

  /// Whether the command `redo` would change the text.
  public var canRedo: Bool { core.canRedo }

  /// Makes one step of undo of all that is done until `endUndoGroup`. Groups nest. It accepts any marked text.
  public mutating func beginUndoGroup() { core.beginUndoGroup() }

  /// Ends the group that began last, and accepts any marked text. Throws if none is open.
  public mutating func endUndoGroup() throws(CaretError) {
    guard core.endUndoGroup() else { throw CaretError("no undo group is open") }
  }
}

extension CaretEditing.Command {
  /// Throws unless it is known and needs no text.
  init(checking name: String) throws(CaretError) {
    guard let known = Self(name: name) else { throw CaretError("there is no command \"\(name)\"") }
    guard !known.takesText else { throw CaretError("\(name) needs a text: call insert") }
    self = known
  }
}
