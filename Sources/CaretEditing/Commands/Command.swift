import CaretText

/// Something that a user can ask of a view, under the name that the wire knows it by.
package struct Command: Equatable, Sendable {
  /// The most times that one request may repeat a command.
  package static let countLimit = 100_000

  package let name: String
  let action: Action

  /// Nil for an unknown name.
  package init?(name: String) {
    guard let action = Self.actions[name] else { return nil }
    self.name = name
    self.action = action
  }

  package static let insertText = Command(name: "insertText", action: .insertText)

  /// Whether the command needs a text to insert.
  package var takesText: Bool { action == .insertText }

  init(name: String, action: Action) {
    self.name = name
    self.action = action
  }
}

/// Where a caret goes.
enum Motion: Equatable {
  /// To the next boundary.
  case unit(Granularity, Direction)
  /// To one end of the line, paragraph or document.
  case edge(Granularity, Direction)
  /// Over a character or a word, toward one side of the screen.
  case sideways(Granularity, Side)
  /// To the end of the row that lies on one side of the screen.
  case rowEnd(Side)
  case row(Direction)
  case page(Direction)
  case stride(Stride, Direction)
  /// To one end of the paragraph that lies so many paragraphs further down.
  case lines(Int, Direction)
  case indentation
  case matchingBracket
}

enum LetterCase: Equatable {
  case upper, lower, capitalized
}

/// What a command does. Several names may share one action.
enum Action: Equatable {
  case move(Motion, extends: Bool)
  case scroll(ScrollRequest)

  case select(Granularity)
  case expandSelection, selectNextOccurrence, cancel
  case addCaret(Direction)

  case find(Direction)
  case selectAllMatches, useSelectionForFind

  case insertText, insertLineBreak, openLine
  case insert(String)
  case deleteCharacter(Direction)
  case decompose
  case kill(Motion)
  case yank, yankPop, copyToKillRing

  case transpose, transposeWords, swapLetterCase
  case changeCase(LetterCase)

  case moveLines(Direction)
  case copyLines(Direction)
  case deleteLines, indent, outdent

  case setMark, selectToMark, deleteToMark, swapWithMark
  case undo, redo, revertReplacement

  case emacs(EmacsAction)

  // These wait for more input.
  case awaitKey(after: [KeyStroke])
  case count(Count.Key)
  case zapToCharacter
  case search(Direction, isPattern: Bool)
  /// `insertText`, by a key that was pressed while something was pending.
  case type(String)
}

/// How a command wants its view to scroll. A positive amount goes toward the end of the text.
enum ScrollRequest: Equatable, Sendable {
  case rows(Int)
  case pages(Int)
  case toStart, toEnd, centerSelection
}
