import CaretClient
import CaretRPC
import CaretStorage
import CaretSystem
import CaretText

/// The way to the files. Each tool call has a connection of its own, and opens no document that an editor has. So an
/// agent keeps nothing alive, and a daemon may end and come back between any two calls.
final class Daemons {
  private static let patience = Duration.seconds(60)

  private let socket: FilePath?
  private var hadDaemon = false

  /// Whether the agent has cancelled the present call.
  fileprivate let isCancelled: () -> Bool
  fileprivate let session = "mcp \(UInt64.random(in: 0...(.max)))"

  init(socket: FilePath?, isCancelled: @escaping () -> Bool) {
    self.socket = socket
    self.isCancelled = isCancelled
  }

  /// Throws once if the daemon has gone since the last call, because editors may hold typing that the disk lacks.
  func connect(as agent: String) throws -> Visit {
    let shared = try DaemonClient.shared(at: socket)
    guard exchange(&hadDaemon, with: shared != nil) == false || shared != nil else {
      throw Failure(
        """
        The caretd daemon has stopped, so unsaved typing cannot be seen. Nothing was changed. Call again: until an \
        editor restarts it, these tools work on the disk alone.
        """)
    }
    return try Visit(daemons: self, agent: agent, shared: shared.map { try greet($0, as: agent) })
  }

  fileprivate func greet(_ daemon: DaemonClient, as agent: String) throws -> DaemonClient {
    daemon.patience = Self.patience
    daemon.isCancelled = isCancelled
    try daemon.initialize(
      name: agent, positionEncodings: ["utf-8"], options: ["visitor": true, "session": .string(session)])
    return daemon
  }
}

/// A file as it is now. Its text is `plain`, as all texts of the tools are.
struct Look {
  var text: Rope
  var isOnDisk: Bool
  var isOpen = false
  var isUnsaved = false
  /// Then it is the file on disk, whoever has it open.
  var isSecret = false
  /// For an open file that is not on disk: what it held last.
  var lastSaved = Rope()
  /// The document's, if the text has the same lines as that.
  var revision: Int?
}

/// One tool call's connection.
struct Visit {
  fileprivate let daemons: Daemons
  fileprivate let agent: String
  /// Nil if no daemon runs.
  fileprivate let shared: DaemonClient?

  /// Nil if no daemon runs, or if nobody has the file open.
  func ask(_ method: String, about path: FilePath? = nil, _ params: JSON = [:]) throws -> Field? {
    do {
      return try shared?.request(method, params.adding(path.map(Self.document) ?? [:]))
    } catch let error as RPCError where error.reason == "unknownDocument" {
      return nil
    }
  }

  func look(at path: FilePath, isSecret: Bool) throws -> Look {
    let plain = { (text: ArraySlice<UInt8>) in Rope(text.plain) }
    // The agent's own shell may have written the file a moment ago.
    let isOnDisk = Disk.Stamp(path) != nil
    let status = try isSecret ? nil : ask("caret/refresh", about: path, ["brief": .bool(isOnDisk)])
    let isSecret = isSecret || status?["secret"].value == true
    if let status, !isSecret, let live = try ask("caret/text", about: path) {
      let text = try live["text"].text().plain
      return try Look(
        text: Rope(text), isOnDisk: isOnDisk, isOpen: true, isUnsaved: status["unsaved"].bool(),
        lastSaved: plain(status["baseText"].given?.text() ?? []),
        revision: text.has(0) ? nil : live["revision"].integer())
    }
    do {
      return Look(text: plain(try TextFile(reading: path).text), isOnDisk: true, isSecret: isSecret)
    } catch {
      guard error.isMissingFile else { throw error }
      return Look(text: Rope(), isOnDisk: false, isSecret: isSecret)
    }
  }

  /// Gives the result of `caret/write`. A file that nobody has open is opened for as long as that takes. For a secret one
  /// that is done in a private daemon, which knows no editor and keeps no journal.
  func write(_ text: Rope, from base: Rope, to path: FilePath, creating: Bool, after look: Look) throws
    -> Field
  {
    guard !daemons.isCancelled() else { throw RPCError.cancelled }
    let claim = Self.document(path).adding(["session": .string(daemons.session), "source": .string(agent)])
    let details: JSON = [
      "files": [.string(FileURI.uri(forPath: path))], "throughDocument": true, "label": "Edits by MCP",
    ]
    _ = try shared?.exchange("caret/willRun", claim.adding(details))
    defer { _ = try? shared?.exchange("caret/didRun", claim) }
    if creating { try FileSystem.makeFolders(path.folder, permissions: 0o777) }
    if let edit = Self.edit(from: base, to: text, after: look),
      let result = try ask("caret/write", about: path, edit.adding(["create": .bool(creating)]))
    {
      return result
    }
    let isSecret = look.isSecret
    let params: JSON = [
      "text": .text(text.bytes[...].showingCRs), "baseText": .text(base.bytes[...].showingCRs),
      "create": .bool(creating),
    ]
    if !isSecret, let result = try ask("caret/write", about: path, params) { return result }

    let turn = WritingTurn(at: path)
    defer { turn.end() }
    let daemon = try (isSecret ? nil : shared) ?? daemons.greet(.startingPrivateDaemon(), as: agent)
    let document = Self.document(path)
    let isNew = creating && Disk.Stamp(path) == nil
    try daemon.request("caret/open", document.adding(isNew ? ["text": "", "baseText": ""] : [:]))
    defer {
      try? daemon.send(.notification(method: "textDocument/didClose", params: ["textDocument": document]))
      // The answer shows that the closing has been taken.
      _ = try? daemon.request(daemon === shared ? "caret/flushJournal" : "shutdown", [:])
    }
    guard !daemons.isCancelled() else { throw RPCError.cancelled }
    let result = try daemon.request("caret/write", document.adding(params))
    guard result["outcome"].value != "noFile" else { throw Failure("\(path) was deleted just now.") }
    return result
  }

  /// A change of the text that was just seen travels as the lines that differ.
  private static func edit(from base: Rope, to text: Rope, after look: Look) -> JSON? {
    guard let revision = look.revision, base == look.text, !base.isEmpty else { return nil }
    let (old, new) = text.difference(from: base)
    let (start, last) = (base.lineRange(at: old.lowerBound).lowerBound, base.line(at: old.upperBound))
    let end = last + 1 < base.lineCount ? base.lineStart(last + 1) : base.count
    let lines = text.bytes(in: start..<new.upperBound + end - old.upperBound)[...]
    guard !lines.has(.cr) && !lines.has(0) else { return nil }
    return [
      "baseRevision": .int(revision), "lines": [.int(base.line(at: start)), .int(last + 1)], "text": .text(lines),
    ]
  }

  private static func document(_ path: FilePath) -> JSON { ["uri": .string(FileURI.uri(forPath: path))] }
}
