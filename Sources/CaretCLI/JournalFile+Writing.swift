import CaretClient
import CaretClosedFiles
import CaretRPC
import CaretRebase
import CaretStorage
import CaretSystem
import CaretText

/// How the journal's commands change a file.
extension JournalFile {
  /// Merges `text` into the present text, or makes the file again if it is gone. With no `base`, `text` takes the
  /// present one's place. A change of a file that nobody has open is recorded first, so that it can be taken back.
  func write(_ text: Rope, madeFrom base: Rope?, encoding: FileEncoding? = nil) throws -> (
    outcome: LiveFile.Outcome, hasChanged: Bool
  ) {
    var file = try live()
    guard let present = try readIfPresent(&file) else {
      guard base == nil else { throw Failure("\(name) does not exist; caretd restore brings it back") }
      try create(with: text, in: encoding)
      return (.created, hasChanged: true)
    }
    var origin = JournalEntry.Origin(
      .replacement, source: invocation.command.rawValue, author: invocation.command.title, time: Dates.now)
    let before = Rope(present.text)
    let records = try present.revision == nil && isRecorded()
    origin.encoding = records ? try file.onDisk().encoding : nil
    if records { try store?.record(before, becoming: nil, of: path, origin: origin) }
    let outcome = try file.replace(
      with: text.bytes[...], madeFrom: base.map { LiveFile.Reading(text: $0.bytes[...]) } ?? present,
      saving: invocation.has(.save), encoding: encoding)
    guard outcome.revision == nil else { return (outcome, hasChanged: outcome.revision != present.revision) }
    if records && outcome.isSaved {
      let after = try TextFile(
        reading: path, as: Decoding(named: encoding.map(\.neededName) ?? file.charset, like: text))
      origin.encoding = after.encoding
      try store?.record(before, becoming: Rope(after.text), of: path, origin: origin)
    }
    if let base, !outcome.conflicts.isEmpty { try keepConflicts(of: Merge(text, into: before, from: base)) }
    return (outcome, hasChanged: outcome.isSaved)
  }

  /// Makes them hunks for the next editor that opens the file.
  func keepConflicts(of merge: Merge) throws {
    if try isRecorded() { try store?.keepConflicts(of: merge, source: invocation.command.rawValue, in: path) }
  }

  private func isRecorded() throws -> Bool {
    let settings = try JournalSettings.ofUser()
    return settings.isEnabled && settings.secrecy(of: path) == nil
  }

  private func create(with text: Rope, in encoding: FileEncoding?) throws {
    let form = try store?.form(of: path)
    let bytes = try (encoding ?? form?.encoding ?? .utf8).bytes(of: text)
    let permissions = try store?.lastPermissions(of: path) ?? form?.rights.file.permissions ?? 0o600
    let level = Rights.Level(permissions: permissions, group: form?.rights.file.group)
    let file = try Rights(file: level, folders: form?.rights.folders ?? []).create(path)
    defer { file.close() }
    do {
      try file.writeAll(bytes)
      try file.sync()
    } catch {
      FileSystem.removeFile(path)
      throw error.reworded(as: "write \(name)")
    }
  }
}
