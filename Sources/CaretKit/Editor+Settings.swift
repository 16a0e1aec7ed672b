import CaretEditing
import CaretLayout

/// Settings and keymaps.
extension Editor {
  /// Whose keys and whose idea of a word an editor follows.
  public enum Profile: Sendable {
    /// The text system of macOS.
    case cocoa
    /// GNU Emacs in text-mode.
    case emacs
    /// As `cocoa`, with the words and keys of a code editor.
    case code
  }

  /// When a single typed letter becomes a capital.
  public enum Capitals: Sendable {
    /// Never.
    case none
    /// At the start of a word.
    case words
    /// At the start of a sentence.
    case sentences
    /// Always.
    case all
  }

  /// How an editor behaves.
  public struct Settings: Equatable, Sendable {
    /// Its keys, words and wrapping.
    public var profile: Profile
    /// The columns between tab stops, from 1 to 1,000. At first 8.
    public var tabWidth: Int
    /// The column at which rows wrap, from 1 to 1,000,000. At first nil, for no wrapping.
    public var wrapColumn: Int?
    /// How many spaces `indent` adds, from 1 to 1,000. At first nil, for a tab.
    public var indentWidth: Int?
    /// The width that `fillParagraph` fills to, from 1 to 1,000. At first 70.
    public var fillColumn: Int
    /// How far the page commands move, from 1 to 1,000,000 rows. At first 24.
    public var rowsPerPage: Int
    /// When typing makes capitals. At first never.
    public var capitals: Capitals
  }

  /// The present settings. Change a copy, and hand it to `configure`.
  public var settings: Settings {
    Settings(
      profile: Profile(core.profile), tabWidth: core.display.rows.tabWidth, wrapColumn: core.display.rows.wrapColumn,
      indentWidth: core.indentWidth, fillColumn: core.fillColumn, rowsPerPage: core.fallbackRowsPerPage,
      capitals: Capitals(core.autocapitalization))
  }

  /// Takes new settings. The text, the selections and undo stay.
  public mutating func configure(_ settings: Settings) throws(CaretError) {
    try settings.tabWidth.check("tabWidth", isIn: RowLayout.tabWidths)
    try settings.wrapColumn?.check("wrapColumn", isIn: RowLayout.wrapColumns)
    try settings.indentWidth?.check("indentWidth", isIn: CaretEditing.Editor.widths)
    try settings.fillColumn.check("fillColumn", isIn: CaretEditing.Editor.widths)
    try settings.rowsPerPage.check("rowsPerPage", isIn: 1...1_000_000)
    let rows = RowLayout(tabWidth: settings.tabWidth, wrapColumn: settings.wrapColumn)
    core.configure(profile: settings.profile.core, rows: rows, padding: core.display.padding)
    core.indentWidth = settings.indentWidth
    core.fillColumn = settings.fillColumn
    core.fallbackRowsPerPage = settings.rowsPerPage
    core.autocapitalization = settings.capitals.core
  }

  /// Whether a letter typed now would be a capital, for a keyboard's shift key.
  public var shouldCapitalize: Bool { core.shouldCapitalize }

  /// Every key or sequence that is bound, written as in `shift+alt+left` or `ctrl+x h`, with its command.
  public var keymap: [String: Command] {
    Dictionary(uniqueKeysWithValues: core.keymap.bindings(in: core.profile).map { ($0, Command(known: $1.name)) })
  }

  /// Binds a key or a sequence in this editor, in any profile. Nil unbinds it. Up to 10,000 keys may be changed.
  public mutating func bind(_ keys: String, to command: Command?) throws(CaretError) {
    guard let sequence = try? KeySequence(keys) else { throw CaretError("\"\(keys)\" is not a key or a sequence") }
    var keymap = core.keymap
    keymap.bind(sequence, to: command.flatMap { CaretEditing.Command(name: $0.rawValue) })
    guard keymap.changeCount <= Keymap.limit else { throw CaretError("at most \(Keymap.limit) keys may be changed") }
    core.keymap = keymap
  }

  /// Goes back to the keys of the profile.
  public mutating func resetKeymap() { core.keymap = Keymap() }
}

extension Editor.Profile {
  init(_ core: CaretEditing.Profile) {
    switch core {
    case .cocoa: self = .cocoa
    case .emacs: self = .emacs
    case .code: self = .code
    }
  }

  var core: CaretEditing.Profile {
    switch self {
    case .cocoa: .cocoa
    case .emacs: .emacs
    case .code: .code
    }
  }
}

extension Editor.Capitals {
  fileprivate init(_ core: Autocapitalization) {
    switch core {
    case .none: self = .none
    case .words: self = .words
    case .sentences: self = .sentences
    case .all: self = .all
    }
  }

  fileprivate var core: Autocapitalization {
    switch self {
    case .none: .none
    case .words: .words
    case .sentences: .sentences
    case .all: .all
    }
  }
}
