import CaretLanguage
import CaretRPC
import CaretText
import CaretWorkspace

/// Corrections of spelling and a stock client's review, as LSP's code actions and commands.
extension Method {
  static let ignoreCommand: JSON = "caret.ignoreWord"
  static let correctCommand: JSON = "caret.correctWord"
  static let lspCommands = [ignoreCommand, correctCommand, Buffer.resolveCommand]
  /// Further misspellings in a range get no code actions, since each takes tens of milliseconds.
  private static let mostCorrectedWords = 3

  static func executeCommand(_ call: Call) throws -> Reply {
    let command = call.params["command"]
    guard lspCommands.contains(command.value ?? .null) else {
      throw command.error("must be one of \(JSON.array(lspCommands))")
    }
    guard let argument = try call.params["arguments"].elements(atMost: 1).first?.object() else {
      throw call.params["arguments"].error("must hold one object")
    }
    let inner = call.with(argument)
    guard command.value != Buffer.resolveCommand else { return try resolveHunk(inner) }
    return command.value == ignoreCommand ? .now(try ignoreWord(inner)) : try correctWord(inner)
  }

  private static func correctWord(_ call: Call) throws -> Reply {
    let word = try call.params["word"].text()
    let correction = try call.params["correction"].string()
    let buffer = try call.buffer()
    let document = buffer.document
    let range = try call.range(call.params["range"], of: buffer)
    guard document.text.bytes(in: range)[...] == word else {
      throw RPCError(code: -32801, message: "the word has changed since its corrections were found")
    }
    call.server.publish(try document.commit(EditList([Edit(range, correction)]), by: buffer.author, label: "spelling"))
    return .now(.null)
  }

  static func codeAction(_ call: Call) throws -> Reply {
    let buffer = try call.buffer()
    let (range, document) = (try call.range(call.params["range"], of: buffer), buffer.document)
    let kinds = try call.params["context"]["only"].given?.elements().map { try $0.string() }
    guard kinds?.contains(where: { ["", "quickfix"].contains($0) }) ?? true else { return .now([]) }
    let review = buffer.hunkActions(in: range, asLiterals: call.connection.options.takesActionLiterals)
    guard let spelling = call.server.spelling[document] else { return .now(.array(review)) }
    let touched = spelling.misspellings.filter {
      $0.lowerBound <= range.upperBound && range.lowerBound <= $0.upperBound
    }
    let wrong = touched.prefix(mostCorrectedWords).map { (range: $0, word: document.text.string(in: $0)) }
    guard !wrong.isEmpty && buffer.seesPresentText else { return .now(.array(review)) }
    let revision = document.revision
    return .after(cost: nil) { [speller = spelling.speller] in
      wrong.map { speller.suggestions(for: $0.word) }
    } then: { lists in
      guard document.revision == revision else {
        // LSP's ContentModified, after which a client asks again.
        throw RPCError(code: -32801, message: "the text changed while corrections were being found")
      }
      let actions = zip(wrong, lists).flatMap { wrong, suggestions in
        guard call.connection.options.takesActionLiterals else {
          return commands(for: wrong.word, at: wrong.range, buffer.client.appliesNothing ? [] : suggestions, buffer)
        }
        return quickFixes(for: wrong.word, at: wrong.range, suggestions, buffer).map {
          $0.adding(["kind": "quickfix", "diagnostics": [spelling.diagnostic(wrong.range, for: buffer)]])
        }
      }
      return .now(.array(review + actions))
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
    let ignoring = ignoring(word, in: buffer)
    return corrections + [["title": ignoring["title"] ?? .null, "command": ignoring]]
  }

  /// The same choices, for a client that takes only commands.
  private static func commands(for word: String, at range: Range<Int>, _ suggestions: [String], _ buffer: Buffer)
    -> [JSON]
  {
    let place: JSON = [
      "uri": .string(buffer.uri), "word": .string(word),
      "range": .range(range, in: buffer.document.text, buffer.encoding),
    ]
    let corrections = suggestions.map { suggestion -> JSON in
      let argument = place.adding(["correction": .string(suggestion)])
      return ["title": "Change to “\(suggestion)”", "command": correctCommand, "arguments": [argument]]
    }
    return corrections + [ignoring(word, in: buffer)]
  }

  private static func ignoring(_ word: String, in buffer: Buffer) -> JSON {
    let argument: JSON = ["uri": .string(buffer.uri), "word": .string(word)]
    return ["title": "Ignore “\(word)”", "command": ignoreCommand, "arguments": [argument]]
  }
}
