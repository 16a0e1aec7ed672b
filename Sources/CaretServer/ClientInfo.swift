import CaretText

/// What a client says of itself in `initialize`.
struct ClientInfo {
  var name: String?
  var encoding = PositionEncoding.utf16
  /// It declares `workspace.applyEdit` and not `experimental.caret`.
  var isStock = false
  /// Whether `didOpen` watches the file.
  var watchesFiles = false
  /// Set if it wants spelling in each document that it opens.
  var spelling: SpellingOptions?
  var prefersPlainHover = false
}
