import CaretEditing
import CaretLanguage
import CaretRPC
import CaretText
import CaretWorkspace

extension Method {
  static let words: [Method] = [
    .request("caret/setSpelling", setSpelling),
    .request("caret/ignoreWord", ignoreWord),
    Method(name: "textDocument/codeAction", isRequest: true, handler: codeAction),
    Method(name: "workspace/executeCommand", isRequest: true, handler: executeCommand),
    .request("textDocument/hover", hover),
    .request("caret/setAutocapitalization") { call in
      let (mode, view) = try (call.params["mode"].choice(of: Autocapitalization.self), call.view())
      view.editor.autocapitalization = mode
      return capitalization(in: view)
    },
    .request("caret/shouldCapitalize") { capitalization(in: try $0.view()) },
  ]

  private static func setSpelling(_ call: Call) throws -> JSON {
    let (isEnabled, options) = try (call.params["enabled"].given?.bool() ?? true, SpellingOptions(call.params))
    let document = try call.acknowledgedDocument()
    if isEnabled { try call.server.spelling.start(document, options) } else { call.server.spelling.stop(document) }
    let language = call.server.spelling[document]?.speller.dictionary.language
    return ["enabled": .bool(isEnabled), "language": language.map(JSON.string) ?? .null]
  }

  static func ignoreWord(_ call: Call) throws -> JSON {
    let word = try call.params["word"].string()
    guard let spelling = call.server.spelling[try call.acknowledgedDocument()] else {
      throw RPCError.requestFailed(
        "spelling is off in this document: send caret/setSpelling first", reason: "spellingOff")
    }
    guard spelling.state.ignore(word) else {
      throw WorkspaceError.tooMany("ignored words in a document", limit: SpellState.wordLimit)
    }
    spelling.refreshSoon(after: 0)
    return .null
  }

  /// It is answered in the text that the client was looking at.
  private static func hover(_ call: Call) throws -> JSON {
    let (position, buffer) = try (call.params["position"].position(), call.buffer())
    let text = try call.viewpoint(of: buffer).text
    guard let word = text.word(at: text.offset(at: position, buffer.encoding)),
      case let entries = try WordNet().entries(for: word, in: text), !entries.isEmpty
    else { return .null }
    let isPlain = call.connection.options.prefersPlainHover
    return [
      "contents": [
        "kind": isPlain ? "plaintext" : "markdown", "value": .string(isPlain ? entries.plainText : entries.markdown),
      ],
      "range": .range(word, in: text, buffer.encoding),
    ]
  }

  private static func capitalization(in view: View) -> JSON { ["capitalize": .bool(view.editor.shouldCapitalize)] }
}
