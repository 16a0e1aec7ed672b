import CaretClient
import CaretRPC
import CaretStorage
import CaretSystem
import CaretText

/// A file that a command names, as the journal knows it. No daemon need run.
struct JournalFile {
  /// The path without links.
  let path: FilePath
  /// Nil if there is no journal yet.
  let store: JournalStore?
  let invocation: Invocation

  /// Has a running daemon store all that it has. No `path` is the root, under which all files lie.
  init(_ path: FilePath?, _ invocation: Invocation) throws {
    self.path = path?.absolute.canonical ?? .root
    self.invocation = invocation
    try Self.tellDaemon("caret/flushJournal", [:], invocation)
    store = try JournalStore(in: JournalSettings.usersFolder())
  }

  /// For a person: from the working folder, if the file lies under that.
  var name: FilePath { Self.name(of: path) }

  static func name(of path: FilePath) -> FilePath {
    let start = workingFolder.bytes
    return start.count > 1 && path.bytes.starts(with: start) ? FilePath(bytes: path.bytes.dropFirst(start.count)) : path
  }

  static func identity(of path: FilePath) -> JSON {
    ["uri": .string(FileURI.uri(forPath: path)), "path": .string(path.description)]
  }

  /// Does nothing if no daemon runs, or one from before the journal.
  static func tellDaemon(_ method: String, _ params: JSON, _ invocation: Invocation) throws {
    guard let daemon = try DaemonClient.shared(at: invocation[.socket]) else { return }
    try daemon.initialize(name: invocation.command.title)
    do { try daemon.request(method, params) } catch let error as RPCError
      where error.code == RPCError.methodNotFound(method).code
    {}
  }

  /// What the entry that a word names did.
  func change(_ word: Argument) throws -> TextChange {
    guard let id = Int(word.description), let store else { throw unknown(word) }
    do { return try store.change(id, of: path) } catch JournalError.unknownEntry { throw unknown(word) }
  }

  /// The file as it is now, read in the encoding that its last opener named, if that was one that needs naming.
  func live() throws -> LiveFile {
    let recognized: [FileEncoding?] = [.utf8, .utf8WithMark, .utf16LittleEndian, .utf16BigEndian, .windows1252]
    let encoding = try store?.form(of: path)?.encoding
    let charset = recognized.contains(encoding) ? nil : encoding?.charset
    return LiveFile(path, socket: invocation[.socket], source: invocation.command.rawValue, charset: charset)
  }

  /// Nil if the file is neither open nor on disk.
  func readIfPresent(_ file: inout LiveFile) throws -> LiveFile.Reading? {
    do { return try file.read() } catch let error as FileError where error.isMissingFile { return nil }
  }

  /// Merges `text` into the present text, or makes the file again if it is gone. With no `base`, `text` takes the
  /// present one's place. A change of a file that nobody has open is recorded first, so that it can be taken back.
  func write(_ text: Rope, madeFrom base: Rope?) throws -> Int32 {
    var file = try live()
    guard let present = try readIfPresent(&file) else {
      guard base == nil else { throw Failure("\(name) does not exist; caretd restore brings it back") }
      try create(with: text)
      return try FileCommands.report(.created, of: file, invocation)
    }
    let origin = JournalEntry.Origin(
      .replacement, source: invocation.command.rawValue, author: invocation.command.title, time: Dates.now)
    let settings = try JournalSettings.ofUser()
    let records = present.revision == nil && settings.isEnabled && !settings.secrets.contains(path)
    if records { try store?.record(Rope(present.text), becoming: nil, of: path, origin: origin) }
    let outcome = try file.replace(
      with: text.bytes[...], madeFrom: base.map { LiveFile.Reading(text: $0.bytes[...]) } ?? present,
      saving: invocation.has(.save))
    if records && outcome.revision == nil && outcome.isSaved {
      try store?.record(Rope(present.text), becoming: Rope(file.read().text), of: path, origin: origin)
    }
    return try FileCommands.report(outcome, of: file, invocation)
  }

  private static let workingFolder = FilePath(".").canonical.appending("")

  private func create(with text: Rope) throws {
    let form = try store?.form(of: path) ?? (.utf8, 0o666)
    let bytes = try form.encoding.bytes(of: text)
    try FileSystem.makeFolders(path.folder, permissions: 0o777)
    let file = try Descriptor(opening: path, for: .creating(permissions: form.permissions), orFailTo: "create \(name)")
    defer { file.close() }
    do {
      try file.writeAll(bytes)
      try file.sync()
    } catch {
      FileSystem.removeFile(path)
      throw error.reworded(as: "write \(name)")
    }
  }

  private func unknown(_ word: Argument) -> Failure {
    Failure("\(name) has no entry \(RPCError.quoted(word.description)); caretd log lists its entries")
  }
}
