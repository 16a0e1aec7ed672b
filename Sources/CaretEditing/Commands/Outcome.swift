import CaretLayout
import CaretText

/// A view as a command finds it.
package struct EditingContext: Sendable {
  /// How far a page key moves in a view that has not told its height.
  package static let defaultRowsPerPage = 24

  package var text: Rope
  package var selections: SelectionSet
  package var rows: RowLayout
  /// At least one.
  package var rowsPerPage: Int
  /// What an inserted line break becomes in a text that has none yet.
  package var fallbackLineEnding = LineEnding.lf

  package init(
    text: Rope, selections: SelectionSet, rows: RowLayout = RowLayout(), rowsPerPage: Int = defaultRowsPerPage
  ) {
    self.text = text
    self.selections = selections
    self.rows = rows
    self.rowsPerPage = rowsPerPage
  }
}

/// What a command or gesture did. The state that returned it has moved on, so it must be committed.
package struct Outcome: Sendable {
  /// Nil if the text stays as it is.
  package var change: TextChange?
  /// In the text after the change.
  package var selections: SelectionSet
  package var reveals = true
  package var scroll: ScrollRequest?
}

/// Why a command was refused. It has changed nothing.
package enum EditingError: Error, Equatable {
  /// The text would pass `documentSizeLimit`.
  case textTooLarge
  /// The view would pass `SelectionSet.limit`.
  case tooManySelections
  /// The count and the selections together ask for more than a daemon that others share should do at once.
  case tooMuchWork
}
