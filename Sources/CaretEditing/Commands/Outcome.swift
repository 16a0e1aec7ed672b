import CaretLayout
import CaretText

/// A view as a command finds it.
struct EditingContext: Sendable {
  /// How far a page key moves in a view that has not told its height.
  static let defaultRowsPerPage = 24

  var text: Rope
  var selections: SelectionSet
  var rows = RowLayout()
  /// At least one.
  var rowsPerPage = defaultRowsPerPage
  /// What an inserted line break becomes in a text that has none yet.
  var fallbackLineEnding = LineEnding.lf
}

/// What a command or gesture did. The state that returned it has moved on, so `Editor.finish` must take it.
struct Outcome: Sendable {
  /// Nil if the text stays as it is.
  var change: TextChange?
  /// In the text after the change.
  var selections: SelectionSet
  var reveals = true
  var scroll: ScrollRequest?
}

/// Why a command was refused. It has changed nothing.
package enum EditingError: Error, Equatable {
  /// The text would pass `documentSizeLimit`.
  case textTooLarge
  /// The view would pass `SelectionSet.limit`.
  case tooManySelections
  /// The view would pass `Editor.markLimit`.
  case tooManyMarks
  /// The count and the selections together ask for more than a daemon that others share should do at once.
  case tooMuchWork
  /// A search took more steps than it may.
  case runawaySearch
  /// With what is wrong, worded to follow the argument's name.
  case badQuery(String)
  case badReplacement(String)
}
