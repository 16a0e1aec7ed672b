import CaretAgents
import CaretClient
import CaretRPC

enum SetupCommand {
  static func perform(_ invocation: Invocation) throws -> Int32 {
    let name = invocation.operands[0].description
    guard let agent = Agent(rawValue: name) else {
      let known = Agent.allCases.map(\.rawValue).joined(separator: ", ")
      throw Failure("unknown agent \(RPCError.quoted(name)); the agents are \(known)")
    }
    let isRemoving = invocation.has(.remove)
    let changes = try Setup(agent).perform(removing: isRemoving)
    guard !invocation.has(.json) else {
      let files = changes.map { change -> JSON in
        ["path": .string(change.file.description), "created": .bool(change.isCreation), "diff": .string(change.diff)]
      }
      try Console.print(json: ["agent": .string(name), "files": .array(files)])
      return ExitStatus.success
    }
    for change in changes { try Console.print(patch: Array(change.diff.utf8)) }
    let summary =
      switch (isRemoving, changes.isEmpty) {
      case (false, false): "\(agent.title) is set up. \(agent.advice)"
      case (false, true): "\(agent.title) is set up already."
      case (true, false): "Took caretd out of \(agent.title)'s settings."
      case (true, true): "\(agent.title)'s settings have nothing of caretd's."
      }
    try Console.print(summary)
    return ExitStatus.success
  }
}
