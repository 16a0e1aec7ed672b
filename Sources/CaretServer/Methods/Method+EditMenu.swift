import CaretEditing
import CaretLanguage
import CaretRPC
import CaretText
import CaretWorkspace

extension Method {
  static let editMenu: [Method] = [
    Method(name: "caret/editMenu", isRequest: true, handler: listActions),
    .cancellable("caret/performAction", performAction),
    .request("caret/configureMenu", configureMenu),
  ]

  /// A longer list of actions to add or remove is refused.
  private static let actionLimit = 100

  private static func listActions(_ call: Call) throws -> Reply {
    let (canPaste, view) = try (call.params["canPaste"].given?.bool() ?? true, call.view())
    let menu = view.editor.menu
    var situation = EditMenu.Situation(text: view.document.text, selections: view.selections)
    situation.canPaste = canPaste
    situation.hasDefinition = (try? situation.definitions().isEmpty) == false
    func answer(_ suggestions: [String]) -> Reply {
      let items = menu.items(in: situation, suggestions: suggestions).map { item in
        (["action": .string(item.action), "title": .string(item.title)] as JSON)
          .adding(item.text.map { ["text": .string($0)] } ?? [:])
      }
      return .now(["items": .array(items)])
    }
    guard let spelling = call.server.spelling[view.document], let subject = situation.subject,
      !menu.removed.contains(.replace)
    else { return answer([]) }
    return .after(
      cost: nil,
      { [state = spelling.state, speller = spelling.speller] in state.corrections(of: subject, by: speller) },
      then: answer)
  }

  private static func performAction(_ call: Call) throws -> Reply {
    let name = try call.params["action"].string()
    let action = EditMenu.Standard(rawValue: name)
    let given = action == .paste || action == .replace ? try call.params["text"].documentText() : []
    let view = try call.view()
    var situation = EditMenu.Situation(text: view.document.text, selections: view.selections)
    let definitions = action == .define ? try situation.definitions() : []
    situation.hasDefinition = !definitions.isEmpty
    guard view.editor.menu.offers(name, in: situation) else {
      throw RPCError.requestFailed(
        "action \(RPCError.quoted(name)) is not in the menu for this selection", reason: "unavailableAction")
    }
    let subject = situation.subject ?? view.selections.primary.range
    let (editor, form) = (view.editor, view.buffer.form)
    let pasted = SingleLineField(view, in: call)?.flattened(given) ?? given
    let cost = editor.cost(ofInserting: pasted.count)
    let text = JSON.written(size: 2 * cost) { writer in
      let bytes = action == .define ? editor.text.bytes(in: subject) : editor.selectedText
      writer.write(.text(bytes[...], as: form))
    }
    let handed: JSON = ["text": text]
    switch action {
    case nil, .copy, .lookUp, .share: return .now(view.json.adding(handed))
    case .define: return .now(view.json.adding(handed).adding(["definitions": .array(definitions.map(\.json))]))
    case .select: return call.act(on: view, cost: 0) { $0.select(subject) }
    case .selectAll: return call.act(on: view, cost: 0) { $0.select(0..<$0.text.count) }
    case .paste: return call.act(on: view, cost: cost) { try $0.paste(pasted) }
    case .replace: return call.act(on: view, cost: cost) { try $0.correct(subject, to: pasted) }
    case .cut: return call.act(on: view, cost: cost, { try $0.cut() }, adding: { handed })
    }
  }

  private static func configureMenu(_ call: Call) throws -> JSON {
    let removed = try call.params["remove"].given?.elements(atMost: actionLimit).map {
      try $0.choice(of: EditMenu.Standard.self)
    }
    let added = try call.params["add"].given?.elements(atMost: actionLimit).map { entry in
      let action = try entry.object()["action"].string()
      guard EditMenu.Standard(rawValue: action) == nil else {
        throw entry["action"].error("is the name of a standard action")
      }
      return EditMenu.Custom(
        action: action, title: try entry["title"].string(), condition: try entry["when"].given?.choice() ?? .always)
    }
    let view = try call.view()
    if let removed { view.editor.menu.removed = Set(removed) }
    if let added { view.editor.menu.added = added }
    return .null
  }
}

extension WordNet.Entry {
  fileprivate var json: JSON {
    let senses = senses.map { sense -> JSON in
      [
        "definition": .string(sense.definition), "examples": .array(sense.examples.map(JSON.string)),
        "synonyms": .array(sense.synonyms.map(JSON.string)),
      ]
    }
    return ["lemma": .string(lemma), "partOfSpeech": .string(partOfSpeech.rawValue), "senses": .array(senses)]
  }
}
