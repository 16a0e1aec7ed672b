import CaretEditing
import CaretLayout
import CaretRebase
import CaretText

/// A text with its selections and undo: all of a text view but the drawing. It is a value, and cheap to copy.
///
/// An action that throws has changed nothing. An offset outside the text is refused, and one inside a code point or a
/// CRLF moves back to its start. A text may have up to 128 MiB.
public struct Editor: Sendable {
  /// Whose keys and whose idea of a word an editor follows.
  public enum Profile: Sendable {
    /// The text system of macOS.
    case cocoa
    /// GNU Emacs in text-mode.
    case emacs
    /// As `cocoa`, with the words and keys of a code editor.
    case code
  }

  /// What all of this editor's offsets count.
  public let unit: OffsetUnit
  private var core: CaretEditing.Editor

  /// Starts with a caret at the beginning of `text`.
  public init(_ text: String, unit: OffsetUnit, profile: Profile = .cocoa) throws(CaretError) {
    self.unit = unit
    core = CaretEditing.Editor(text: Rope(try text.documentBytes()))
    core.profile = profile.core
  }

  /// A copy of the whole text. To follow a long one, apply each `Update.edits`.
  public var text: String { core.text.string }

  /// At least one; sorted, apart, and on grapheme boundaries.
  public var selections: [Selection] {
    core.selections.all.map { Selection(anchor: measured.units($0.anchor), active: measured.units($0.active)) }
  }

  /// The index of the selection to keep in sight.
  public var primary: Int { core.selections.primaryIndex }

  /// A tokenizer of the present text, in this editor's unit and profile.
  public var tokenizer: Tokenizer { Tokenizer(measured, profile: core.profile) }

  /// Sets from 1 to 100,000 selections. They are sorted, and joined where they overlap.
  @discardableResult
  public mutating func select(_ selections: [Selection], primary: Int = 0) throws(CaretError) -> Update {
    guard selections.count <= SelectionSet.limit else { throw CaretError(.tooManySelections) }
    guard selections.indices.contains(primary) else { throw CaretError("primary must be the index of a selection") }
    let inBytes = try selections.map { (selection) throws(CaretError) in
      Selection(anchor: try measured.bytes(selection.anchor), active: try measured.bytes(selection.active))
    }
    core.setSelections(SelectionSet(inBytes, primary: primary, in: core.text))
    return Update(core.reveal(.selection), in: core.text, unit)
  }

  /// Types `text` at every selection. A run of typing is one step of undo.
  @discardableResult
  public mutating func insert(_ text: String) throws(CaretError) -> Update {
    let bytes = try text.documentBytes()
    return try act { (core) throws(EditingError) in try core.perform(.insertText, text: bytes) }
  }

  /// Puts `text` in place of `range` as one step of undo, and leaves a caret after it.
  @discardableResult
  public mutating func replace(_ range: Range<Int>, with text: String) throws(CaretError) -> Update {
    let start = try measured.bytes(range.lowerBound)
    let end = try measured.bytes(range.upperBound)
    let bytes = try text.documentBytes()
    return try act { (core) throws(EditingError) in try core.replace([start..<end], with: bytes) }
  }

  /// Runs a command of protocol/commands.md, such as `moveWordLeft` or `undo`, from 1 to 100,000 times.
  @discardableResult
  public mutating func perform(_ command: String, count: Int = 1) throws(CaretError) -> Update {
    guard let known = Command(name: command) else { throw CaretError("there is no command \"\(command)\"") }
    guard !known.takesText else { throw CaretError("\(command) needs a text: call insert") }
    guard (1...Command.countLimit).contains(count) else {
      throw CaretError("count must be from 1 to \(Command.countLimit)")
    }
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

  /// Takes a whole new text from elsewhere, such as a formatter. Selections and undo stay with their text, and the
  /// command `revertReplacement` takes it back.
  ///
  /// - Parameter base: the text that `text` was made from. What was typed since is kept, as by a `Merge`.
  @discardableResult
  public mutating func rewrite(to text: String, from base: String? = nil) throws(CaretError) -> Update {
    let merge = try CaretRebase.Merge(text, from: base, into: core.text)
    var update = Update()
    if !merge.change.changesNothing {
      let recall = Recall(Array(core.rememberedTexts.prefix(Recall.mostTexts)), after: merge.change)
      var followed = core.follow(merge.change, from: .replacement, recall: recall)
      followed.change = merge.change
      update = Update(followed, in: core.text, unit)
    }
    update.conflicts = merge.conflicts(in: unit)
    return update
  }

  private var measured: MeasuredText { MeasuredText(core.text, unit) }

  private mutating func act(_ action: (inout CaretEditing.Editor) throws(EditingError) -> CaretEditing.Editor.Update)
    throws(CaretError) -> Update
  {
    do {
      let update = try action(&core)
      return Update(update, in: core.text, unit)
    } catch {
      throw CaretError(error)
    }
  }
}

extension Editor.Profile {
  var core: CaretEditing.Profile {
    switch self {
    case .cocoa: .cocoa
    case .emacs: .emacs
    case .code: .code
    }
  }
}
