import CaretAgents
import CaretClient
import CaretRPC
import CaretServer
import CaretSystem

package enum CommandLineTool {
  /// Runs the command that `arguments` name, and gives its exit status.
  package static func run(_ arguments: [Argument]) -> Int32 {
    do {
      let invocation = try Invocation(arguments)
      if invocation.has(.help) {
        try Console.print(invocation.command.help)
      } else if invocation.has(.version) {
        try Console.print("caretd \(caretdVersion)")
      } else {
        return try perform(invocation)
      }
      return ExitStatus.success
    } catch {
      let failure = Failure(error)
      Console.complain(failure.message)
      // An agent takes the usual status of a failure for a wish to block its tool.
      return arguments.first == "hook" ? ExitStatus.mismatch : failure.status
    }
  }

  private static func perform(_ invocation: Invocation) throws -> Int32 {
    switch invocation.command {
    case .stdio: try Daemon.serveStdio(trace: invocation[.trace], keepsJournal: invocation.has(.journal))
    case .serve:
      try Daemon.serve(
        socket: invocation[.socket], idleSeconds: invocation.number(.idleTimeout), trace: invocation[.trace],
        keepsJournal: !invocation.has(.noJournal))
    case .log: try LogCommand.perform(invocation)
    case .diff: try HistoryCommands.diff(invocation)
    case .revert: try HistoryCommands.revert(invocation)
    case .restore: try HistoryCommands.restore(invocation)
    case .recover: try RecoverCommand.perform(invocation)
    case .forget: try HistoryCommands.forget(invocation)
    case .turns: try TurnCommands(invocation).list()
    case .show: try TurnCommands(invocation).show()
    case .undo: try TurnCommands(invocation).undo()
    case .blame: try TurnCommands(invocation).blame()
    case .turn: try TurnCommands(invocation).run()
    case .watch: try TurnCommands(invocation).watch()
    case .connect: try (invocation.has(.reconnect) ? RelayLoop.run : Bridge.run)(invocation[.socket])
    case .run: try RunCommand.perform(invocation)
    case .rebase: try RebaseCommand.perform(invocation)
    case .text: try FileCommands.text(invocation)
    case .replace: try FileCommands.replace(invocation)
    case .filter: try FileCommands.filter(invocation)
    case .status: try StatusCommand.perform(invocation)
    case .stop: try StopCommand.perform(invocation)
    case .mcp: try MCPSession.run(roots: invocation.all(.root), socket: invocation[.socket], version: caretdVersion)
    case .hook: Hook.run(socket: invocation[.socket])
    }
  }
}
