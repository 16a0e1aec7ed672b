import CaretText

/// What one view remembers between commands.
package struct EditingState: Sendable {
  /// Who changed the text, as one view sees it.
  package enum Author: Sendable {
    /// A command of this view.
    case thisView
    /// A full-text replacement: a tool, or the file on disk.
    case replacement
    /// Another view's command, or any editor's typing.
    case other
  }

  package init() {}

  /// The client set the selections itself.
  package mutating func selectionsWereSet() {}

  /// Follows a change of text. Every change of the document comes through here, in order.
  package mutating func carry(through change: TextChange, by author: Author) {}
}
