import CaretClient
import CaretRPC
import CaretStorage
import CaretSystem

/// `caretd hook`, for an agent that reads and writes files with its own tools.
package enum Hook {
  /// The agent waits for this process, so a daemon that hangs is soon given up. One that greets may wait for a writer.
  private static let greetingPatience = Duration.seconds(3)
  private static let patience = Duration.seconds(10)
  /// Agents cut a longer note.
  private static let longestNote = 9000
  private static let longestDiff = 6000

  /// Its own failure is only logged, so that it never keeps a tool from running.
  package static func run(socket: FilePath?) -> Int32 {
    do {
      let input = try readInput()
      guard let event = try HookEvent(parsing: input), let daemon = try connect(to: socket, for: event) else {
        return ExitStatus.success
      }
      daemon.patience = greetingPatience
      try daemon.initialize(name: event.agent, positionEncodings: ["utf-8"])
      daemon.patience = patience
      try tell(daemon, event.claims.first)
      defer { try? tell(daemon, event.claims.last) }
      let notes = try event.requests.compactMap { try note(on: daemon.request($0.method, $0.params), $0) }
      if case let note = clipped(ArraySlice(notes.joined(separator: "\n").utf8), to: longestNote, advice: ""),
        !note.isEmpty
      {
        let answer: JSON = [
          "hookSpecificOutput": ["hookEventName": .string(event.name), "additionalContext": .string(note)]
        ]
        try Descriptor.standardOutput.writeAll(answer.encoded + [0x0A])
      }
    } catch {
      log("hook: \(Style.harmless(Failure(error).message))")
    }
    return ExitStatus.success
  }

  /// A prompt in a project starts the daemon, so that turns are recorded with no editor at all.
  private static func connect(to socket: FilePath?, for event: HookEvent) throws -> DaemonClient? {
    if let running = try DaemonClient.shared(at: socket) { return running }
    guard event.isPrompt, let settings = try? JournalSettings.ofUser(), settings.isEnabled, settings.recordsProjects,
      case let known = (try? JournalStore(in: settings.folder)?.projectRoots()) ?? [],
      ProjectRoot.of(event.folder.canonical, known: Set(known)) != nil
    else { return nil }
    return try DaemonClient.startingShared(at: socket, tries: 1)
  }

  /// A daemon that records no turns still has its documents to tell of.
  private static func tell(_ daemon: DaemonClient, _ claims: [HookEvent.Request]) throws {
    for claim in claims {
      if case .failure(let error) = try daemon.exchange(claim.method, claim.params), error.reason != "noProject" {
        log("hook: \(Style.harmless(error.message))")
      }
    }
  }

  private static func readInput() throws -> [UInt8] {
    var bytes: [UInt8] = []
    while case let more = try Descriptor.standardInput.readSome(), !more.isEmpty {
      bytes += more
      guard bytes.count <= Framing.messageLimit else {
        throw Failure("the event is over the limit of \(Framing.messageLimit >> 20) MiB")
      }
    }
    return bytes
  }

  /// What the model is to be told, if anything.
  private static func note(on result: Field, _ event: HookEvent.Request) throws -> String? {
    let name = Style.harmless(event.path.description)
    let conflicts = try result["conflicts"].given?.elements().map(Conflict.init) ?? []
    guard conflicts.isEmpty else {
      return """
        \(Conflict.describe(conflicts, in: name))
        The file on disk has your text, but the user's editor does not, and their next save will replace it. Tell them.
        """
    }
    // An edit changes nothing about the typing, of which the read has told.
    let isEdit = event.method == "caret/didWrite" && event.params["partial"] == true
    guard !isEdit, let diff = try result["unsaved"].given?.text(), !diff.isEmpty else { return nil }
    return """
      The user's editor has changes to \(name) that are not on disk. Edit the text that is on disk as usual: your \
      changes are merged with theirs. Leave these lines alone if you can, and do not copy them in.
      \(clipped(diff, to: longestDiff, advice: ""))
      """
  }
}
