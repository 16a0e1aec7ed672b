import CaretClient
import CaretRPC
import CaretStorage
import CaretSystem
import CaretText

/// `caretd text`, `replace` and `filter`.
enum FileCommands {
  private static let byteOrderMark = Array("\u{FEFF}".utf8)

  static func text(_ invocation: Invocation) throws -> Int32 {
    if let id = invocation[.at] { return try HistoryCommands.text(at: id, invocation) }
    var file = try liveFile(invocation)
    let reading = try file.read()
    if invocation.has(.json) {
      try Console.print(json: identity(of: file, at: reading.revision).adding(["text": .text(reading.text)]))
    } else {
      try Console.print(text: Array(reading.text))
    }
    return ExitStatus.success
  }

  static func replace(_ invocation: Invocation) throws -> Int32 {
    guard invocation[.base] != "-" else { throw Failure("--base needs a file: standard input holds the new text") }
    var file = try liveFile(invocation)
    // Read before the input is, so that what is typed while the writer upstream works is kept.
    let atStart = try file.read()
    let text = try Console.readText("-", in: file.charset.map { _ in .utf8 })
    let base = try invocation[.base].map { try readBase($0, of: file) } ?? atStart
    if !invocation.has(.force) {
      try Failure.naming("\(file.path) is unchanged") {
        guard !text.isEmpty || base.text.isEmpty else { throw Failure("standard input is empty; --force empties it") }
        if base.revision != nil { try requireTyping(of: base.text, at: file, in: text) }
      }
    }
    return try merge(text, madeFrom: base, into: &file, invocation)
  }

  static func filter(_ invocation: Invocation) throws -> Int32 {
    var file = try liveFile(invocation)
    let command = Array(invocation.operands.dropFirst())
    let base = try file.read()
    let text = try Failure.naming("\(file.path) is unchanged: \(command[0])") {
      var output = try Formatter.output(of: command, input: base.text)[...]
      if output.starts(with: byteOrderMark) && !base.text.starts(with: byteOrderMark) {
        output.removeFirst(byteOrderMark.count)
      }
      guard !output.isEmpty || base.text.isEmpty else { throw Failure("printed nothing") }
      // It was given UTF-8. Reading anything else as Windows-1252 would garble every accent for one broken byte.
      guard String(utf8: output).utf8.elementsEqual(output) else { throw Failure("printed bytes that are not UTF-8") }
      guard !output.contains(0) || base.text.contains(0) else { throw Failure("printed binary data") }
      return output
    }
    return try merge(text, madeFrom: base, into: &file, invocation)
  }

  private static func liveFile(_ invocation: Invocation) throws -> LiveFile {
    LiveFile(
      invocation.operands[0], socket: invocation[.socket], source: invocation.command.rawValue,
      charset: try invocation.charset())
  }

  /// `--encoding` speaks of the file alone. Any other text is in UTF-8 then, as `caretd text` prints it.
  private static func readBase(_ path: FilePath, of file: LiveFile) throws -> LiveFile.Reading {
    let charset = file.charset.map { path.canonical == file.path.canonical ? $0 : .utf8 }
    return LiveFile.Reading(text: try Console.readText(path, in: charset))
  }

  /// With no base given, a text that lacks what was typed may be a rewrite of the saved file, or may be meant.
  private static func requireTyping(of live: ArraySlice<UInt8>, at file: LiveFile, in text: ArraySlice<UInt8>) throws {
    let saved = (try? file.readDisk()) ?? []
    guard let word = UnsavedTyping.word(in: live, since: saved, missingFrom: text) else { return }
    throw Failure(
      """
      the new text lacks unsaved typing, such as \(RPCError.quoted(word)).
      To keep both, give --base the text that you started from (the file itself, if you read that). \
      --force drops the typing.
      """)
  }

  private static func merge(
    _ text: ArraySlice<UInt8>, madeFrom base: LiveFile.Reading, into file: inout LiveFile, _ invocation: Invocation
  ) throws -> Int32 {
    try report(file.replace(with: text, madeFrom: base, saving: invocation.has(.save)), of: file, invocation)
  }

  /// Prints what came of a change, and gives the exit status.
  static func report(_ outcome: LiveFile.Outcome, of file: LiveFile, _ invocation: Invocation) throws -> Int32 {
    if invocation.has(.json) {
      let details: JSON = ["saved": .bool(outcome.isSaved), "conflicts": .array(outcome.conflicts)]
      try Console.print(json: identity(of: file, at: outcome.revision).adding(details))
    } else {
      for conflict in outcome.conflicts { Console.complain("\(file.path):\(try describe(Field(conflict)))") }
    }
    return outcome.conflicts.isEmpty ? ExitStatus.success : ExitStatus.mismatch
  }

  private static func identity(of file: LiveFile, at revision: Int?) -> JSON {
    ["uri": .string(file.uri), "open": .bool(revision != nil), "revision": revision.map(JSON.int) ?? .null]
  }

  private static func describe(_ conflict: Field) throws -> String {
    let start = conflict["range"]["start"]
    let place = "\(try start["line"].integer() + 1):\(try start["character"].integer() + 1)"
    let sides = try ["base", "incoming"].map { RPCError.quoted(String(utf8: try conflict[$0].text())) }
    return "\(place): conflict: kept the text here; not applied: \(sides[0]) -> \(sides[1])"
  }
}
