import CaretClient
import CaretRPC
import CaretRebase
import CaretStorage
import CaretSystem
import CaretText

/// `caretd text --at`, `diff`, `revert`, `restore` and `forget`.
enum HistoryCommands {
  static func text(at id: Argument, _ invocation: Invocation) throws -> Int32 {
    let file = try JournalFile(invocation.operands[0], invocation)
    let text = try file.change(id).after.bytes
    if invocation.has(.json) {
      try Console.print(json: JournalFile.identity(of: file.path).adding(["text": .text(text[...])]))
    } else {
      try Console.print(text: text)
    }
    return ExitStatus.success
  }

  static func diff(_ invocation: Invocation) throws -> Int32 {
    let file = try JournalFile(invocation.operands[0], invocation)
    let lines = LineDiff(try file.change(invocation.operands[1]))
    let diff = lines.unified(name: file.name.bytes)
    if invocation.has(.json) {
      let details: JSON = [
        "added": .int(lines.addedCount), "removed": .int(lines.removedCount), "diff": .text(diff[...]),
      ]
      try Console.print(json: JournalFile.identity(of: file.path).adding(details))
    } else {
      try Console.print(patch: diff)
    }
    return ExitStatus.success
  }

  static func revert(_ invocation: Invocation) throws -> Int32 {
    let file = try JournalFile(invocation.operands[0], invocation)
    if let status = try revertAsStep(file) { return status }
    let change = try file.change(invocation.operands[1])
    return try write(change.before, madeFrom: change.after, to: file)
  }

  static func restore(_ invocation: Invocation) throws -> Int32 {
    let file = try JournalFile(invocation.operands[0], invocation)
    let (text, id) = (try file.change(invocation.operands[1]).after, Int(invocation.operands[1].description) ?? 0)
    return try write(text, madeFrom: nil, encoding: file.store?.encoding(at: id), to: file)
  }

  static func forget(_ invocation: Invocation) throws -> Int32 {
    let file = try JournalFile(invocation.operands[0], invocation)
    guard (try? FileStatus(of: file.path).kind) != .folder else {
      throw Failure("\(file.name) is a folder, not a file")
    }
    let count = { try file.store?.entries(under: file.path).count { $0.path == file.path } ?? 0 }
    let stored = try count()
    // A daemon that has the file open must stop recording it. It may keep another journal than this one, or none.
    try JournalFile.tellDaemon("caret/forget", JournalFile.identity(of: file.path), invocation)
    if try stored == 0 || count() > 0 { try file.store?.forget(file.path) }

    for aside in JournalStore.filesSetAside(in: try JournalSettings.usersFolder()) {
      Console.complain("\(aside) was set aside as corrupt, and may still hold that text")
    }
    if invocation.has(.json) {
      try Console.print(json: JournalFile.identity(of: file.path).adding(["erased": .int(stored)]))
    } else {
      try Console.print(Style.harmless("Erased \(stored) \(stored == 1 ? "entry" : "entries") of \(file.name)."))
    }
    return ExitStatus.success
  }

  /// A creation, a deletion and a change of what is no text are taken back as a turn is. Nil for any other entry.
  private static func revertAsStep(_ file: JournalFile) throws -> Int32? {
    guard let id = Int(file.invocation.operands[1].description), let store = file.store,
      let turn = try store.wholeFileStep(id, of: file.path)?.turns.first
    else { return nil }
    let options: [Argument] =
      (file.invocation.has(.json) ? ["--json"] : []) + (file.invocation[.socket].map { ["--socket", $0] } ?? [])
    return try TurnCommands(
      Invocation(["undo"] + options + ["--", Argument("\(turn)"), file.path]), in: file.path.parent
    ).undo()
  }

  /// Says what has changed, since neither an editor's buffer nor the lack of a change shows in the file.
  private static func write(_ text: Rope, madeFrom base: Rope?, encoding: FileEncoding? = nil, to file: JournalFile)
    throws -> Int32
  {
    let (outcome, hasChanged) = try file.write(text, madeFrom: base, encoding: encoding)
    let status = try FileCommands.report(outcome, of: file.live(), file.invocation)
    guard !file.invocation.has(.json) else { return status }
    let news =
      switch (hasChanged, outcome.isSaved) {
      case (true, true): "Changed \(file.name)."
      case (true, false): "Changed \(file.name) in its editor only: the file on disk is as it was."
      case (false, true): "Nothing changed in \(file.name), and its editor's text is saved."
      case (false, false): "Nothing changed in \(file.name)."
      }
    try Console.print(Style.harmless(news))
    return status
  }
}
