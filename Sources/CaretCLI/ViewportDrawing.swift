import CaretRPC

/// Draws one client's viewports for `caretd run --show`.
struct ViewportDrawing {
  /// Takes in a message that the client sent and the daemon accepted, or one that the daemon sent.
  mutating func observe(_ message: Message) {}

  /// Empty if the view has no viewport.
  func lines(for view: ViewSnapshot, style: Style) -> [String] { [] }
}
