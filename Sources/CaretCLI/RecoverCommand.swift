import CaretClient
import CaretRPC
import CaretRebase
import CaretStorage
import CaretSystem
import CaretText

/// `caretd recover`.
enum RecoverCommand {
  static func perform(_ invocation: Invocation) throws -> Int32 {
    guard !invocation.has(.save) || !invocation.has(.discard) else {
      throw Failure("give --save or --discard, not both")
    }
    guard let path = invocation.operands.first else { return try list(invocation) }
    let file = try JournalFile(path, invocation)
    var live = try file.live()
    let reading = try file.readIfPresent(&live)
    let present = reading.map { Rope($0.text) }
    let left = try choose(from: file.store?.unsavedTexts(of: file.path, missingFrom: present) ?? [], of: file)
    if invocation.has(.discard) {
      try file.store?.dropUnsavedText(left.id)
      if invocation.has(.json) { try Console.print(json: json(of: left)) }
      return ExitStatus.success
    }

    let merge = left.recovered(over: present)
    let text = merge.change.after
    for conflict in merge.conflicts {
      let place = LineAndColumn(at: conflict.range.lowerBound, in: text)
      let other = RPCError.quoted(String(utf8: conflict.incoming))
      Console.complain("\(file.name):\(place): conflict: kept the unsaved text here; the file has \(other)")
    }
    var status = merge.conflicts.isEmpty ? ExitStatus.success : ExitStatus.mismatch
    if invocation.has(.save) {
      let inEditor = reading?.revision == nil ? nil : try saveThroughEditor(left, to: file)
      let outcome = try inEditor ?? save(merge, over: present, to: file)
      try file.store?.dropUnsavedText(left.id)
      // The merge's own conflicts have been named already.
      if invocation.has(.json) || outcome.conflicts.count > merge.conflicts.count {
        status = max(status, try FileCommands.report(outcome, of: live, invocation))
      }
    } else if invocation.has(.json) {
      let details: JSON = ["text": .text(text.bytes[...]), "conflicts": .int(merge.conflicts.count)]
      try Console.print(json: json(of: left).adding(details))
    } else {
      try Console.print(text: text.bytes)
    }
    return status
  }

  private static func save(_ merge: Merge, over present: Rope?, to file: JournalFile) throws -> LiveFile.Outcome {
    var outcome = try file.write(merge.change.after, madeFrom: present).outcome
    try file.keepConflicts(of: merge)
    let own = JSON.conflicts(merge.conflicts, in: merge.change.after, .utf32, as: nil)
    outcome.conflicts += try Field(own).elements().compactMap(\.value)
    return outcome
  }

  /// Has the daemon recover it, so that the conflicts become hunks of the document. Nil if that daemon does not have
  /// the file in this journal.
  private static func saveThroughEditor(_ left: UnsavedText, to file: JournalFile) throws -> LiveFile.Outcome? {
    guard let daemon = try DaemonClient.shared(at: file.invocation[.socket]) else { return nil }
    try daemon.initialize(name: file.invocation.command.title, positionEncodings: ["utf-32"])
    let document = JournalFile.identity(of: file.path)
    guard case .success(let merged) = try daemon.exchange("caret/recover", document.adding(["id": .int(left.id)]))
    else { return nil }
    let saved = try Failure.naming("recovered, but not saved") { try daemon.request("caret/save", document) }
    let conflicts = try Field(merged)["conflicts"].elements().compactMap(\.value)
    return LiveFile.Outcome(revision: try saved["revision"].integer(), conflicts: conflicts, isSaved: true)
  }

  /// The one that the command names, or else the newest.
  private static func choose(from texts: [UnsavedText], of file: JournalFile) throws -> UnsavedText {
    let id = file.invocation.operands.dropFirst().first?.description
    guard let left = texts.first(where: { id == nil || id == "\($0.id)" }) else {
      throw Failure("\(file.name) has no unsaved text to recover" + (id.map { " with the id \($0)" } ?? ""))
    }
    if id == nil && texts.count > 1 {
      Console.complain("this is the newest of \(texts.count) unsaved texts; caretd recover lists them")
    }
    return left
  }

  private static func list(_ invocation: Invocation) throws -> Int32 {
    guard !invocation.has(.save) && !invocation.has(.discard) else { throw Failure("--save and --discard need a FILE") }
    let store = try JournalFile(nil, invocation).store
    let texts = try (store?.pathsWithUnsavedText() ?? []).flatMap { path in
      var file = LiveFile(
        path, socket: invocation[.socket], source: "recover", charset: try store?.namedCharset(of: path))
      // One file system that hangs must not hide the texts of all others.
      let present = FileSystem.isRemote(path) ? nil : (try? file.read()).map { Rope($0.text) }
      return try store?.unsavedTexts(of: path, missingFrom: present) ?? []
    }
    if invocation.has(.json) {
      try Console.print(json: ["texts": .array(texts.map(json))])
    } else if texts.isEmpty {
      try Console.print("There is no unsaved text to recover.")
    } else {
      let rows = texts.map { left in
        let origin = left.entry.origin
        return [
          "\(left.id)", Dates.localTime(origin.time), origin.author ?? "-", "\(JournalFile.name(of: left.entry.path))",
        ]
        .map(Style.harmless)
      }
      try Console.print(Table.lines([["ID", "TIME", "BY", "FILE"]] + rows).joined(separator: "\n"))
    }
    return ExitStatus.success
  }

  private static func json(of left: UnsavedText) -> JSON {
    let origin = left.entry.origin
    let head: JSON = [
      "id": .int(left.id), "time": .int(origin.time), "author": origin.author.map(JSON.string) ?? .null,
    ]
    return head.adding(JournalFile.identity(of: left.entry.path))
  }
}
