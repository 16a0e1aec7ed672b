import CaretRPC
import CaretText
import CaretWorkspace

/// What a client asks for in `initialize`.
struct ClientOptions {
  /// Whether `didOpen` watches the file.
  var watchesFiles = false
  /// False if nothing that it opens may be recorded.
  var allowsJournal = true
  /// Set if it wants spelling in each document that it opens.
  var spelling: SpellingOptions?
  var wantsHunks = false
  /// Whether it is told what each buffer's text stands on.
  var keepsBases = false
  /// Whether it opens a file only to write it, so that others are to take the file for closed.
  var isVisitor = false
  var prefersPlainHover = false
  /// Whether a `WorkspaceEdit` may name the version that it is for.
  var takesVersionedEdits = false
  /// False if its code actions must be commands.
  var takesActionLiterals = true
}

extension ClientOptions {
  /// A script declares no `textDocument` capabilities, and is taken to understand everything.
  init(initialization params: Field) throws {
    let textDocument = params["capabilities"]["textDocument"]
    let workspaceEdit = params["capabilities"]["workspace"]["workspaceEdit"]
    let isScript = textDocument.given == nil
    let formats = try textDocument["hover"]["contentFormat"].given?.elements().map(\.value) ?? []
    watchesFiles = try params["initializationOptions"]["watchFiles"].given?.bool() ?? false
    allowsJournal = try params["initializationOptions"]["journal"].given?.bool() ?? true
    wantsHunks = try params["initializationOptions"]["hunks"].given?.bool() ?? false
    keepsBases = try params["initializationOptions"]["bases"].given?.bool() ?? false
    isVisitor = try params["initializationOptions"]["visitor"].given?.bool() ?? false
    spelling = try SpellingOptions(initialization: params["initializationOptions"]["spelling"])
    prefersPlainHover = !isScript && formats.first { $0 == "markdown" || $0 == "plaintext" } != "markdown"
    takesVersionedEdits =
      try workspaceEdit["documentChanges"].given?.bool() ?? (workspaceEdit["resourceOperations"].given != nil)
    takesActionLiterals = isScript || textDocument["codeAction"]["codeActionLiteralSupport"].given != nil
  }
}

extension Client {
  init(id: ClientID, initialization params: Field) throws {
    let capabilities = try params["capabilities"].given?.object() ?? Field(nil)
    let encodings = try capabilities["general"]["positionEncodings"].given?.elements().map { try $0.string() } ?? []
    let appliesEdits = try capabilities["workspace"]["applyEdit"].given?.bool() ?? false
    let isStock =
      capabilities["experimental"]["caret"].given == nil && (appliesEdits || capabilities["textDocument"].given != nil)
    self.init(
      id: id, name: try params["clientInfo"]["name"].given?.string(),
      encoding: encodings.lazy.compactMap(PositionEncoding.init).first ?? .utf16, takesOffers: isStock)
    appliesNothing = isStock && !appliesEdits
    if let named = try params["initializationOptions"]["session"].given?.string() { session = "session \(named)" }
  }
}
