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

  /// Does nothing if no daemon runs.
  static func tellDaemon(_ method: String, _ params: JSON, _ invocation: Invocation) throws {
    guard let daemon = try DaemonClient.shared(at: invocation[.socket]) else { return }
    try daemon.initialize(name: invocation.command.title)
    try daemon.request(method, params)
  }

  /// What the entry that a word names did.
  func change(_ word: Argument) throws -> TextChange {
    guard let id = Int(word.description), let store else { throw unknown(word) }
    do { return try store.change(id, of: path) } catch JournalError.unknownEntry { throw unknown(word) }
  }

  /// The file as it is now, read in the encoding that its last opener named, if that was one that needs naming.
  func live() throws -> LiveFile {
    let charset = try store?.namedCharset(of: path)
    return LiveFile(path, socket: invocation[.socket], source: invocation.command.rawValue, charset: charset)
  }

  /// Nil if the file is neither open nor on disk.
  func readIfPresent(_ file: inout LiveFile) throws -> LiveFile.Reading? {
    do { return try file.read() } catch let error as FileError where error.isMissingFile { return nil }
  }

  private static let workingFolder = FilePath(".").canonical.appending("")

  private func unknown(_ word: Argument) -> Failure {
    Failure("\(name) has no entry \(RPCError.quoted(word.description)); caretd log lists its entries")
  }
}
