import CaretRPC

/// caretd's hooks in an agent's settings. All three agents write them alike:
///
///     {"hooks": {"PreToolUse": [{"matcher": "*", "hooks": [{"type": "command", "command": "caretd hook"}]}]}}
struct HookEntries {
  private typealias Found = (group: [JSONSettings.Step], hook: [JSONSettings.Step], options: String, isAlone: Bool)

  let agent: Agent
  let program: Program

  /// A hook that is there for every tool keeps its place and its other members. One for some tools gives way.
  func add(to settings: inout JSONSettings) throws {
    for event in agent.events {
      let found = try find(event, in: settings)
      let command = JSON.string(program.hookCommand + (found.first?.options ?? ""))
      if found.count == 1, try [nil, "", "*", ".*"].contains(settings.value(at: found[0].group + ["matcher"])) {
        try settings.set(found[0].hook + ["command"], to: command)
        continue
      }
      try remove(event, from: &settings)
      let hooks: JSON = ["hooks": [["type": "command", "command": command]]]
      // Last, since Codex trusts a hook by its place.
      let place = try settings.count(at: ["hooks", .key(event)])
      try settings.set(
        ["hooks", .key(event), .index(place)],
        to: event.contains("Tool") ? JSON.object([("matcher", "*")]).adding(hooks) : hooks)
    }
  }

  func remove(from settings: inout JSONSettings) throws {
    for event in agent.events { try remove(event, from: &settings) }
  }

  private func remove(_ event: String, from settings: inout JSONSettings) throws {
    while let last = try find(event, in: settings).last { try settings.remove(last.isAlone ? last.group : last.hook) }
  }

  private func find(_ event: String, in settings: JSONSettings) throws -> [Found] {
    try (0..<settings.count(at: ["hooks", .key(event)])).flatMap { place in
      let group: [JSONSettings.Step] = ["hooks", .key(event), .index(place)]
      let count = try settings.count(at: group + ["hooks"])
      return try (0..<count).compactMap { index -> Found? in
        let hook = group + ["hooks", .index(index)]
        let options = try settings.value(at: hook + ["command"])?.stringValue.flatMap(program.options)
        return options.map { (group, hook, $0, count == 1) }
      }
    }
  }
}
