/// What a client asks for in `initialize`.
struct ClientOptions {
  /// Whether `didOpen` watches the file.
  var watchesFiles = false
  /// Set if it wants spelling in each document that it opens.
  var spelling: SpellingOptions?
  var prefersPlainHover = false
}
