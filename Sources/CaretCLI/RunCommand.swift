import CaretClient
import CaretRPC
import CaretScript

/// `caretd run`.
enum RunCommand {
  static func perform(_ invocation: Invocation) throws -> Int32 {
    let path = invocation.operands[0]
    let name = Console.name(of: path)
    let script = try Script(Console.readText(path), name: name, folder: path.folder, read: { try Console.readText($0) })
    guard !script.clients.isEmpty else { throw Failure("\(name) has no steps") }
    let daemon = try PrivateDaemon(clients: script.clients.count, trace: invocation[.trace])
    defer { withExtendedLifetime(daemon) {} }
    var player = ScriptPlayer(clients: zip(script.clients, daemon.clients).map(ScriptClient.init))
    var narrator = invocation.has(.show) ? Narrator(script: script, style: Console.style) : nil

    for step in script.steps {
      let outcome = Result { try player.play(step) }
      try Failure.naming("\(name):\(step.line)") {
        if let lines = narrator?.lines(after: step, clients: player.clients) {
          try Console.print(lines.joined(separator: "\n"))
        } else {
          try player.clients.forEach(printReceived)
        }
        try outcome.get()
      }
    }
    return ExitStatus.success
  }

  private static func printReceived(by client: ScriptClient) throws {
    for case .received(let message) in client.takeEvents() {
      try Console.print(json: message.json.adding(client.name.isEmpty ? [:] : ["client": .string(client.name)]))
    }
  }
}
