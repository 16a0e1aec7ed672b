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

  /// The name of the command that a key, written as in `shift+alt+left`, would run now; nil if there is none. An editor
  /// cannot scroll, so ask this before `press`, and carry out a command such as `scrollPageDown` yourself.
  public func command(for key: String) throws(CaretError) -> String? { core.command(for: try stroke(key))?.name }

  /// Runs the command of a key. A sequence takes a call for each key. Nil if the key is unbound: then `insert` the text
  /// that it types, if any.
  @discardableResult
  public mutating func press(_ key: String) throws(CaretError) -> Update? {
    let stroke = try stroke(key)
    let isBound = core.command(for: stroke) != nil
    let update = try act { (core) throws(EditingError) in try core.press(stroke) }
    return isBound ? update : nil
  }

  /// Input that an editor has taken and not yet acted on. The keys and the text that follow go to it.
  public struct Pending: Equatable, Sendable {
    /// All of it as one line of English, for a status bar.
    public let prompt: String
    /// The count that was typed for the next command.
    public let count: Int?
    /// The keys of an unfinished sequence.
    public let keys: [String]
    /// What an incremental search has been given so far.
    public let query: String?
    /// Where it has found that.
    public let match: Range<Int>?
    /// Whether it finds nothing more.
    public let isFailing: Bool
    /// Whether it has gone round the end of the text.
    public let isWrapped: Bool
  }

  /// A count, a prefix key, a wait for a character or an incremental search. Nil if there is none.
  public var pending: Pending? {
    core.pending.map {
      Pending(
        prompt: $0.prompt, count: $0.count, keys: $0.keys.map(\.description),
        query: $0.search.map { String(utf8: $0.query) }, match: $0.search?.match.map(measured.units),
        isFailing: $0.search?.isFailing == true, isWrapped: $0.search?.isWrapped == true)
    }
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

  private func stroke(_ key: String) throws(CaretError) -> KeyStroke {
    guard let stroke = try? KeyStroke(key) else { throw CaretError("\"\(key)\" is not a key") }
    return stroke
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
