import CaretEditing
import CaretLayout

extension View {
  /// Scrolls to a stretch of text for an agent, and moves no caret.
  package func show(_ range: Range<Int>) -> [Event] {
    editor.show(range).display.map { .display(original, $0) }
  }
}

extension Buffer {
  /// Whether its user has changed the text, and not paused since.
  package var isBeingTypedIn: Bool {
    let earliest = document.clock() - Ledger.typingPause
    return document.history.commits.reversed().lazy.prefix { $0.time > earliest }.contains { [serial] in
      $0.author?.buffer == serial && ($0.cause == .typing || $0.cause == .command)
    }
  }
}
