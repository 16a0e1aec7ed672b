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
    .request("workspace/executeCommand", executeCommand),
    .request("textDocument/hover", hover),
    .request("caret/setAutocapitalization") { call in
      let (mode, view) = try (call.params["mode"].choice(of: Autocapitalization.self), call.view())
      view.editor.autocapitalization = mode
      return capitalization(in: view)
    },
    .request("caret/shouldCapitalize") { capitalization(in: try $0.view()) },
  ]

  static let ignoreCommand: JSON = "caret.ignoreWord"
  /// Further misspellings in a range get no code actions, since each takes tens of milliseconds.
  private static let mostCorrectedWords = 3

  private static func setSpelling(_ call: Call) throws -> JSON {
    let (isEnabled, options) = try (call.params["enabled"].given?.bool() ?? true, SpellingOptions(call.params))
    let document = try call.acknowledgedDocument()
    if isEnabled { try call.server.spelling.start(document, options) } else { call.server.spelling.stop(document) }
    let language = call.server.spelling[document]?.speller.dictionary.language
    return ["enabled": .bool(isEnabled), "language": language.map(JSON.string) ?? .null]
  }

  private static func ignoreWord(_ call: Call) throws -> JSON {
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

  private static func executeCommand(_ call: Call) throws -> JSON {
    guard call.params["command"].value == ignoreCommand else {
      throw call.params["command"].error("must be \(ignoreCommand)")
    }
    guard let argument = try call.params["arguments"].elements(atMost: 1).first?.object() else {
      throw call.params["arguments"].error("must hold {uri, word}")
    }
    return try ignoreWord(Call(server: call.server, connection: call.connection, params: argument))
  }

  private static func codeAction(_ call: Call) throws -> Reply {
    let buffer = try call.buffer()
    let (range, document) = (try call.range(call.params["range"], of: buffer), buffer.document)
    let kinds = try call.params["context"]["only"].given?.elements().map { try $0.string() }
    guard let spelling = call.server.spelling[document],
      kinds?.contains(where: { ["", "quickfix"].contains($0) }) ?? true
    else { return .now([]) }
    let touched = spelling.state.misspellings.filter {
      $0.lowerBound <= range.upperBound && range.lowerBound <= $0.upperBound
    }
    let wrong = touched.prefix(mostCorrectedWords).map { (range: $0, word: document.text.string(in: $0)) }
    guard !wrong.isEmpty && buffer.seesPresentText else { return .now([]) }
    let revision = document.revision
    return .after(cost: nil) { [speller = spelling.speller] in
      wrong.map { speller.suggestions(for: $0.word) }
    } then: { lists in
      guard document.revision == revision else {
        // LSP's ContentModified, after which a client asks again.
        throw RPCError(code: -32801, message: "the text changed while corrections were being found")
      }
      let actions = zip(wrong, lists).flatMap { wrong, suggestions in
        quickFixes(for: wrong.word, at: wrong.range, suggestions, buffer).map {
          $0.adding(["kind": "quickfix", "diagnostics": [spelling.diagnostic(wrong.range, for: buffer)]])
        }
      }
      return .now(.array(actions))
    }
  }

  private static func quickFixes(for word: String, at range: Range<Int>, _ suggestions: [String], _ buffer: Buffer)
    -> [JSON]
  {
    let place = JSON.range(range, in: buffer.document.text, buffer.encoding)
    let corrections = suggestions.map { suggestion -> JSON in
      let edits: JSON = [["range": place, "newText": .string(suggestion)]]
      return ["title": "Change to “\(suggestion)”", "edit": ["changes": .object([(buffer.uri, edits)])]]
    }
    let (title, argument): (JSON, JSON) = ("Ignore “\(word)”", ["uri": .string(buffer.uri), "word": .string(word)])
    return corrections + [
      ["title": title, "command": ["title": title, "command": ignoreCommand, "arguments": [argument]]]
    ]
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
