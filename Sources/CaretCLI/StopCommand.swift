import CaretClient
import CaretRPC
import CaretStorage
import CaretSystem
import CaretText

/// `caretd stop`. It stops a daemon of any version, and returns once that has gone.
enum StopCommand {
  /// A daemon that hangs must be stopped too.
  private static let patience = Duration.seconds(5)

  static func perform(_ invocation: Invocation) throws -> Int32 {
    guard let daemon = try DaemonClient.shared(at: invocation[.socket]) else {
      try Console.print("No shared daemon is running.")
      return ExitStatus.success
    }
    let exposed = (try? unsavedOutsideJournal(in: daemon, name: invocation.command.title)) ?? []
    try Console.print("Stopped the daemon, process \(try daemon.stopDaemon()).")
    for uri in exposed {
      let name = FileURI.path(of: uri).map { JournalFile.name(of: $0).description } ?? uri
      Console.complain("\(name) has unsaved text that is not in the journal, so only its editor has it now")
    }
    return ExitStatus.success
  }

  /// The URIs of the documents whose unsaved text ends with the daemon.
  private static func unsavedOutsideJournal(in daemon: DaemonClient, name: String) throws -> [String] {
    try daemon.send(.request(id: 1, method: "initialize", params: ["clientInfo": ["name": .string(name)]]))
    try daemon.send(.request(id: 2, method: "caret/status", params: [:]))
    let deadline = ContinuousClock.now + patience
    while let message = try daemon.receive(by: deadline) {
      guard case .response(let id, let outcome) = message, id == 2 else { continue }
      let documents = try Field(outcome.get())["documents"].elements()
      let exposed = documents.filter { $0["unsaved"].value == true && $0["journaled"].value != true }
      return try exposed.map { String(utf8: try $0["uri"].text()) }
    }
    return []
  }
}
