import CaretLanguage
import CaretRPC
import CaretWorkspace

/// What a client asks of spelling. Whatever it leaves out stays as it is.
struct SpellingOptions {
  var language: String?
  var words: [String]?

  init(_ field: Field) throws {
    language = try field["language"].given?.string()
    words = try field["words"].given?.elements(atMost: SpellState.wordLimit).map { try $0.string() }
  }

  /// From `initializationOptions.spelling`: true, false or an object.
  init?(initialization field: Field) throws {
    guard field.given != nil, field.value != false else { return nil }
    try self.init(field.value == true ? field : field.object())
  }
}

/// Keeps a `DocumentSpelling` for each document that has spelling on, and feeds it what happens there.
final class Spelling: Listener {
  private unowned let server: Server
  private var documents: [DocumentID: DocumentSpelling] = [:]

  init(server: Server) { self.server = server }

  /// Nil if spelling is off there.
  subscript(document: Document) -> DocumentSpelling? { documents[document.id] }

  func hear(_ events: [Event]) {
    for event in events {
      switch event {
      case .committed(let document, let commit, let change): self[document]?.follow(change, of: commit)
      case .selections(let view, _): self[view.document]?.refreshSoon()
      case .reported(let buffer), .closed(let buffer): self[buffer.document]?.refreshSoon()
      case .opened(let buffer):
        if let spelling = self[buffer.document] { spelling.refreshSoon() } else { startIfWanted(by: buffer) }
      case .documentClosed(let document): stop(document)
      default: break
      }
    }
  }

  func start(_ document: Document, _ options: SpellingOptions) throws(LanguageError) {
    let old = self[document]
    let language = options.language ?? old?.speller.dictionary.language ?? SpellingDictionary.defaultLanguage
    let speller = Speller(try SpellingDictionary.find(language))
    let spelling = old ?? DocumentSpelling(document, speller: speller, server: server)
    documents[document.id] = spelling
    spelling.use(speller)
    if let words = options.words { spelling.state.setOwnWords(words) }
    spelling.refreshSoon(after: 0)
  }

  func stop(_ document: Document) { documents.removeValue(forKey: document.id)?.stop() }

  /// Turns spelling on if the client asked for that in `initialize`. A failure is shown to it once.
  private func startIfWanted(by buffer: Buffer) {
    guard let connection = server.connection(of: buffer), let options = connection.options.spelling else { return }
    do { try start(buffer.document, options) } catch {
      connection.options.spelling = nil
      connection.notify(.showMessage, ["type": 2, "message": "caretd: \(error.description)"])
    }
  }
}

extension LanguageError: RPCFailure {
  var rpcError: RPCError {
    self == .malformedLanguage ? .invalidParams(description) : .requestFailed(description, reason: "notInstalled")
  }
}
