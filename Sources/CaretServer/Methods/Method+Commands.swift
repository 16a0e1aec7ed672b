import CaretEditing
import CaretRPC
import CaretText
import CaretWorkspace

extension Method {
  static let commands: [Method] = [
    .cancellable("caret/command", command),
    .cancellable("caret/key", key),
    .request("caret/keymap") { try keymap(of: $0.view()) },
    .request("caret/setKeymap", setKeymap),
  ]

  private static func command(_ call: Call) throws -> Reply {
    let command = try call.params["command"].command()
    let text = command.takesText ? try call.params["text"].documentText() : []
    let (count, view) = try (count(of: call), call.view())
    let field = SingleLineField(view, in: call)
    if let answer = try field?.leave(by: command, text: text) { return .now(answer) }
    let typed = field?.flattened(text) ?? text
    let ending = typed.isEmpty || view.buffer.form.lineEnd == nil ? nil : view.document.lineEnding
    return call.act(on: view, cost: view.editor.cost(of: command, typed: typed.count, count: count)) {
      try $0.perform(command, text: ending?.applied(to: typed) ?? typed, count: count)
    }
  }

  private static func key(_ call: Call) throws -> Reply {
    let (key, count, view) = try (call.params["key"].keyStroke(), count(of: call), call.view())
    guard let command = view.editor.command(for: key) else {
      if view.editor.pending != nil { try call.update(view) { try $0.press(key) } }
      return .now(view.json.adding(["command": .null]))
    }
    if let answer = try SingleLineField(view, in: call)?.leave(by: command) {
      return .now(answer.adding(["command": .string(command.name)]))
    }
    return call.act(on: view, cost: view.editor.cost(of: command, typed: 0, count: count)) {
      try $0.press(key, count: count)
    } adding: {
      ["command": .string(command.name)]
    }
  }

  private static func setKeymap(_ call: Call) throws -> JSON {
    let resets = try call.params["reset"].given?.bool() ?? false
    let bindings = try call.params["bindings"].given?.members() ?? []
    let view = try call.view()
    var keymap = resets ? Keymap() : view.editor.keymap
    var given: [KeySequence: String?] = [:]
    for (key, field) in bindings {
      let command = try field.given?.command()
      guard command?.takesText != true else { throw field.error("must be a command that needs no text") }
      let keys = try Field(.string(key), path: "a key in bindings").keySequence()
      if let earlier = given.updateValue(command?.name, forKey: keys), earlier != command?.name {
        throw field.error("binds \(keys) a second time; write a capital with shift+")
      }
      keymap.bind(keys, to: command)
      guard keymap.changeCount <= Keymap.limit else {
        throw WorkspaceError.tooMany("rebound keys in a view", limit: Keymap.limit)
      }
    }
    view.editor.keymap = keymap
    return self.keymap(of: view)
  }

  private static func keymap(of view: View) -> JSON {
    ["bindings": .object(view.editor.keymap.bindings(in: view.editor.profile).map { ($0, .string($1.name)) })]
  }

  private static func count(of call: Call) throws -> Int {
    try call.params["count"].given?.integer(in: 1...Command.countLimit) ?? 1
  }
}
