/// A size of unit that text is cut into.
package enum Granularity: String, CaseIterable, Sendable {
  /// A grapheme cluster.
  case character
  /// A part of a word between changes of case or underscores.
  case subword
  case word
  /// Without the blanks and the line break after it.
  case sentence
  /// A row after wrapping.
  case line
  /// The text between two line breaks.
  case paragraph
  case document
}

/// Toward the end of the text or toward its start, whichever way the script runs on screen.
package enum Direction: String, CaseIterable, Sendable {
  case forward, backward
}

/// Whose conventions commands follow.
package enum Profile: String, CaseIterable, Sendable {
  /// The text system of macOS.
  case cocoa
  /// GNU Emacs 30 in text-mode.
  case emacs
  /// As `cocoa`, with the words of a code editor.
  case code
}
