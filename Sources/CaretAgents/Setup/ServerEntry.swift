import CaretClient
import CaretRPC
import CaretText

/// caretd's MCP server in an agent's settings. An entry that is there keeps all but its program. One of that name
/// whose first argument is not `mcp`, such as one that runs ssh, is the user's own, and is never changed.
struct ServerEntry {
  private static let member: [JSONSettings.Step] = ["mcpServers", "caretd"]
  private static let table = ["mcp_servers", "caretd"]
  /// They lead to the daemon and to the list of secret files, and Codex passes on only those that are named.
  private static let variables = #"["CARETD_SOCKET", "XDG_RUNTIME_DIR", "XDG_CONFIG_HOME", "XDG_STATE_HOME"]"#

  let program: Program

  func add(to settings: inout JSONSettings) throws {
    if try settings.value(at: Self.member) == nil {
      try settings.set(Self.member, to: ["command": .string(program.path), "args": ["mcp"]])
    } else if try isOurs(in: settings) {
      try settings.set(Self.member + ["command"], to: .string(program.path))
    }
  }

  func remove(from settings: inout JSONSettings) throws {
    if try isOurs(in: settings) { try settings.remove(Self.member) }
  }

  func add(toTOML text: inout [UInt8]) throws {
    let statements = try statements(in: text)
    let lineEnd = text.contains(.cr) ? "\r\n" : "\n"
    // A JSON string is a TOML string too.
    let (path, variables) = (JSON.string(program.path), "env_vars = \(Self.variables)\(lineEnd)")
    guard !statements.isEmpty else {
      let lines = ["[mcp_servers.caretd]", "command = \(path)", #"args = ["mcp"]"#, variables]
      let gap = text.isEmpty ? "" : text.last == .lf ? lineEnd : lineEnd + lineEnd
      text += (gap + lines.joined(separator: lineEnd)).utf8
      return
    }
    guard isOurs(statements), let command = statements.first(where: { $0.path == Self.table + ["command"] }),
      let value = command.value
    else { return }
    let lacksVariables = !statements.contains { $0.path == Self.table + ["env_vars"] }
    text.replaceSubrange(value, with: path.encoded)
    if lacksVariables { text.insert(contentsOf: variables.utf8, at: command.lines.lowerBound) }
  }

  /// Comments on lines of their own stay.
  func remove(fromTOML text: inout [UInt8]) throws {
    let statements = try statements(in: text)
    guard isOurs(statements) else { return }
    for statement in statements.reversed() {
      let before = text[..<statement.lines.lowerBound].suffix(3)
      let gap =
        statement.value != nil
        ? 0 : before.elementsEqual([.lf, .cr, .lf]) ? 2 : before.suffix(2) == [.lf, .lf] ? 1 : 0
      text.removeSubrange(statement.lines.lowerBound - gap..<statement.lines.upperBound)
    }
  }

  private func isOurs(in settings: JSONSettings) throws -> Bool {
    try settings.value(at: Self.member + ["args", .index(0)]) == "mcp"
  }

  private func isOurs(_ statements: [TOMLOutline.Statement]) -> Bool {
    statements.contains { $0.path == Self.table + ["args"] && $0.strings.first == "mcp" }
  }

  private func statements(in text: [UInt8]) throws -> [TOMLOutline.Statement] {
    let all = try TOMLOutline(text).statements
    let own = all.filter { $0.path.starts(with: Self.table) }
    guard !all.contains(where: { $0.value != nil && Self.table.starts(with: $0.path) }),
      own.isEmpty || own.contains(where: { $0.path == Self.table })
    else { throw Failure("give each of mcp_servers a heading of its own, such as [mcp_servers.caretd]") }
    return own
  }
}
