import CaretEditing
import CaretRPC
import CaretText
import CaretWorkspace

/// Reads the names of commands, keys and profiles. The error for an unknown one offers the nearest.
extension Field {
  func command() throws -> Command {
    let name = try string()
    guard let command = Command(name: name) else { throw unknown(name, kind: "command", among: Command.names) }
    return command
  }

  func keyStroke() throws -> KeyStroke {
    let keys = try keySequence().keys
    guard keys.count == 1 else { throw error("must be one key: send a sequence as a call for each key") }
    return keys[0]
  }

  func keySequence() throws -> KeySequence {
    let written = try string()
    do {
      return try KeySequence(written)
    } catch {
      let whole = Field(value, path: "\(path) \(RPCError.quoted(written))")
      switch error {
      case .unknownModifier(let name): throw whole.unknown(name, kind: "modifier", among: KeyStroke.modifierNames)
      case .unknownKey(let name): throw whole.unknown(name, kind: "key", among: KeyStroke.keyNames)
      case .tooManyKeys: throw whole.error("may have at most \(KeySequence.limit) keys")
      }
    }
  }

  /// One of an enumeration's names.
  func name<Choice: RawRepresentable<String> & CaseIterable>() throws -> Choice {
    guard let name = value?.stringValue, Choice(rawValue: name) == nil else { return try choice() }
    let names = Choice.allCases.map(\.rawValue)
    let all = NearestNames.sorted(names, byDistanceFrom: name).map(RPCError.quoted).joined(separator: ", ")
    throw error("cannot be \(RPCError.quoted(name)): it must be one of \(all)")
  }

  private func unknown(_ name: String, kind: String, among names: [String]) -> RPCError {
    let nearest = NearestNames.sorted(names, byDistanceFrom: name).prefix(3).map(RPCError.quoted)
    return error(
      "names the unknown \(kind) \(RPCError.quoted(name)); the nearest are \(nearest.joined(separator: ", "))")
  }
}

extension EditingError: RPCFailure {
  var rpcError: RPCError {
    switch self {
    case .textTooLarge: WorkspaceError.documentTooLarge.rpcError
    case .tooManySelections: WorkspaceError.tooMany("selections in a view", limit: SelectionSet.limit).rpcError
    case .tooManyMarks: WorkspaceError.tooMany("marks in a view", limit: Editor.markLimit).rpcError
    case .tooMuchWork:
      .requestFailed("the command is too much work: use a lower count, or select less", reason: "tooLarge")
    case .runawaySearch:
      .requestFailed("the search took too many steps and was stopped: use a simpler pattern", reason: "tooLarge")
    case .badQuery(let fault): .invalidParams("query \(fault)")
    case .badReplacement(let fault): .invalidParams("text \(fault)")
    }
  }
}
