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

extension Server {
  func spelling(of document: Document) -> DocumentSpelling? { spellings[ObjectIdentifier(document)] }

  func startSpelling(_ document: Document, _ options: SpellingOptions) throws(LanguageError) {
    let old = spelling(of: document)
    let language = options.language ?? old?.speller.dictionary.language ?? SpellingDictionary.defaultLanguage
    let speller = Speller(try SpellingDictionary.find(language))
    let spelling = old ?? DocumentSpelling(document, speller: speller, server: self)
    spellings[ObjectIdentifier(document)] = spelling
    spelling.use(speller)
    if let words = options.words { spelling.state.setOwnWords(words) }
    spelling.refreshSoon(after: 0)
  }

  func stopSpelling(_ document: Document) { spellings.removeValue(forKey: ObjectIdentifier(document))?.stop() }

  /// Turns spelling on if the client asked for that in `initialize`. A failure is shown to it once.
  func offerSpelling(to member: Member) {
    spelling(of: member.document)?.refreshSoon()
    guard let connection = connection(of: member), let options = connection.client.spelling,
      spelling(of: member.document) == nil
    else { return }
    do { try startSpelling(member.document, options) } catch {
      connection.client.spelling = nil
      connection.notify(.showMessage, ["type": 2, "message": "caretd: \(error.description)"])
    }
  }
}

extension LanguageError: RPCFailure {
  var rpcError: RPCError {
    self == .malformedLanguage ? .invalidParams(description) : .requestFailed(description, reason: "notInstalled")
  }
}
