import CaretClient
import CaretRPC
import CaretStorage
import CaretSystem
import CaretText

/// The commands on the project of the working folder.
struct TurnCommands {
  private let invocation: Invocation
  private let daemon: DaemonClient
  private let here: FilePath

  /// `turn` and `watch` need a daemon that goes on. For the others, one of their own will do if none runs.
  init(_ invocation: Invocation, in folder: FilePath = ".") throws {
    self.invocation = invocation
    here = folder.absolute.canonical
    let socket = invocation[.socket]
    daemon =
      try [.turn, .watch].contains(invocation.command)
      ? .startingShared(at: socket) : .shared(at: socket) ?? .startingPrivateDaemon(arguments: ["--journal"])
    try daemon.initialize(name: invocation.command.title)
  }

  func list() throws -> Int32 {
    let answer = try ask("caret/turns", invocation.number(.limit).map { ["limit": .int($0)] } ?? [:])
    return try print(answer) {
      let turns = try answer["turns"].elements()
      guard !turns.isEmpty else { return Console.complain("this project has no turns yet") }
      try Console.print(turns.map(Self.lines).joined(separator: [""]).joined(separator: "\n"))
    }
  }

  func show() throws -> Int32 {
    let answer = try ask("caret/showTurn", ["turn": turn(), "exact": .bool(!Console.isTerminal)])
    return try print(answer) { try Console.print(patch: Array(answer["patch"].text())) }
  }

  func undo() throws -> Int32 {
    let files = invocation.operands.dropFirst().map { JSON.string(FileURI.uri(forPath: $0)) }
    let answer = try ask("caret/undoTurn", ["turn": turn(), "files": files.isEmpty ? .null : .array(files)])
    _ = try print(answer) {
      let rows = try answer["files"].elements().map { try $0["row"].shown() } + [answer["summary"].shown()]
      try Console.print(rows.joined(separator: "\n"))
    }
    return answer["complete"].value == true ? ExitStatus.success : ExitStatus.mismatch
  }

  func blame() throws -> Int32 {
    let path = invocation.operands[0]
    let answer = try ask("caret/blame", about: path)
    return try print(answer) {
      let text =
        try (try? ask("caret/text", about: path)["text"].text()) ?? JournalFile(path, invocation).live().readDisk()
      let lines = text.split(separator: .lf, omittingEmptySubsequences: false)
      let origins = try answer["lines"].elements()
      let heads = Table.lines(
        try origins.enumerated().map { index, origin in
          let source = try origin["source"].given?.shown() ?? ""
          return [
            origin["uncertain"].isPresent ? "?" : try origin["turn"].given.map { "\(try $0.integer())" } ?? "-", source,
            "\(index + 1)",
          ]
        })
      let width = heads.map(\.count).max() ?? 0
      let rows = zip(heads, lines).map { head, line in
        Console.style.dim(head + String(repeating: " ", count: width - head.count) + " |") + " "
          + Style.harmless(String(utf8: line.last == .cr ? line.dropLast() : line), keeping: ["\t"])
      }
      if !rows.isEmpty { try Console.print(rows.joined(separator: "\n")) }
    }
  }

  func watch() throws -> Int32 {
    let answer = try ask("caret/watch", about: invocation.operands.first)
    return try print(answer) {
      let root = try FileURI.path(of: answer["root"].string(atMost: .max)) ?? here
      try Console.print(Style.harmless("Recording \(root)."))
    }
  }

  /// The command's streams and status are its own. With `--json`, its turn follows on standard error.
  func run() throws -> Int32 {
    let words = invocation.operands
    let writer: JSON = [
      "session": .string("turn \(UInt64.random(in: 0...(.max)))"),
      "source": .string(String(words[0].name.description.prefix(60))),
      "label": .string(
        words.map { $0.bytes.contains(where: \.isWhitespace) ? "'\($0)'" : "\($0)" }.joined(separator: " ")),
    ]
    _ = try ask("caret/beginTurn", writer.adding(["create": true]))
    _ = try ask("caret/willRun", writer.adding(["untilClosed": true]))
    Signals.leaveToChild()
    let status = try Failure.naming(words[0].description) {
      try Subprocess(words[0], arguments: Array(words.dropFirst()), streams: .shared()).exitStatus()
    }
    do {
      let ended = try ask("caret/endTurn", writer)
      if invocation.has(.json) { try Descriptor.standardError.writeAll((ended.value ?? .null).encoded + [.lf]) }
    } catch {
      Console.complain("the turn may be incomplete: \(Failure(error).message)")
    }
    return status
  }

  private func ask(_ method: String, about path: FilePath? = nil, _ params: JSON = [:]) throws -> Field {
    try daemon.request(method, params.adding(["uri": .string(FileURI.uri(forPath: path ?? here))]))
  }

  private func turn() throws -> JSON {
    let word = invocation.operands[0].description
    guard let id = Int(word), id >= 0 else {
      throw Failure("\(RPCError.quoted(word)) is no turn's id; caretd turns lists them")
    }
    return .int(id)
  }

  private func print(_ answer: Field, orElse forPerson: () throws -> Void) throws -> Int32 {
    guard !invocation.has(.json) else {
      try Console.print(json: answer.value ?? .null)
      return ExitStatus.success
    }
    try answer["notice"].given.map { Console.complain(try $0.shown()) }
    try forPerson()
    return ExitStatus.success
  }

  /// As `git log --stat` has a commit.
  private static func lines(of turn: Field) throws -> [String] {
    let title = try
      "turn \(turn["id"].integer())  \(turn["source"].shown())  \(Dates.localTime(turn["time"].integer()))"
    let files = try turn["files"].elements()
    let counts = try files.map { (added: try $0["added"].integer(), removed: try $0["removed"].integer()) }
    let rows = try zip(files, counts).map { file, count in
      let name = try (file["from"].given.map { try $0.shown() + " -> " } ?? "") + file["path"].shown()
      let remarks = try [
        file["uncertain"].given.map { _ in " (uncertain writer)" },
        file["unrecorded"].given.map { " (not recorded: \(try $0.shown()))" },
      ]
      return try [
        " " + file["status"].shown(), name,
        LogCommand.stat(added: count.added, removed: count.removed) + remarks.compactMap(\.self).joined(),
      ]
    }
    let total =
      " \(counted(files.count, "file")), \(counted(counts.reduce(0) { $0 + $1.added }, "line")) added, "
      + "\(counts.reduce(0) { $0 + $1.removed }) removed"
    let label = try turn["label"].shown()
    return [Console.style.sign(title)] + (label.isEmpty ? [] : ["    " + label]) + Table.lines(rows) + [total]
  }
}

extension Field {
  /// A string that is safe to print.
  fileprivate func shown() throws -> String { Style.harmless(String(utf8: try text())) }
}
