import CaretWorkspace

/// Everything that the daemon sends of its own accord.
package enum ServerMessage: String, CaseIterable, Sendable {
  case logMessage = "window/logMessage"
  case showMessage = "window/showMessage"
  case applyEdit = "workspace/applyEdit"
  case didChange = "caret/didChange"
  case didConflict = "caret/didConflict"
  case didChangeFile = "caret/didChangeFile"
  case didChangeState = "caret/didChangeState"
  case didChangeBase = "caret/didChangeBase"
  case didRenameFile = "caret/didRenameFile"
  case didMoveText = "caret/didMoveText"
  case didChangeHunks = "caret/didChangeHunks"
  case outOfSync = "caret/outOfSync"
  case didChangeSelections = "caret/didChangeSelections"
  case revealRange = "caret/revealRange"
  case didChangeViewport = "caret/didChangeViewport"
  case didChangeViews = "caret/didChangeViews"
  case publishDiagnostics = "textDocument/publishDiagnostics"

  /// A client without the extension gets only LSP's own messages.
  func reaches(_ client: Client) -> Bool { !client.takesOffers || !rawValue.hasPrefix("caret/") }
}
