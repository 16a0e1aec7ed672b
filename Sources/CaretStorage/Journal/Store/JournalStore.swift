import CaretSystem

/// The journal's database. Any number of processes may have it open; one thread may use it at a time.
package final class JournalStore {
  /// Roughly what a row takes besides its blob.
  static let rowBytes = 64
  /// Work on more bytes than this is long.
  static let mostQuickBytes = 1 << 20
  private static let fileName: FilePath = "journal.db"
  private static let asideMark = ".corrupt-"

  let folder: FilePath
  let database: Database
  /// As it was opened.
  let format: Int
  /// Roughly, by `insert`.
  var bytesWritten = 0
  /// Called again and again during long work, to store what other files have waiting.
  var meanwhile: (() throws -> Void)?

  /// Nil if there is no journal yet.
  package convenience init?(in folder: FilePath) throws {
    let path = folder.appending(Self.fileName)
    do { _ = try FileStatus(of: path) } catch {
      if error.isMissingFile { return nil }
      throw JournalError(error)
    }
    let database = try Database(at: path)
    guard try Self.format(of: database) > 0 else { return nil }
    try self.init(database, in: folder)
  }

  /// Makes the journal if there is none. Only the holder of the `RecordingLock` may.
  convenience init(creatingIn folder: FilePath, isRemote: Bool) throws {
    let path = folder.appending(Self.fileName)
    // SQLite would make it readable to all. The files beside it take its mode.
    if Disk.Stamp(path) == nil {
      try Descriptor(opening: path, for: .creating(permissions: 0o600), orFailTo: "create \(path)").close()
    }
    let database = try Database(at: path)
    let format = try Self.format(of: database)
    if format == 0 { try database.execute("PRAGMA auto_vacuum = INCREMENTAL; PRAGMA synchronous = NORMAL") }
    // A write-ahead log needs shared memory, which a network file system does not give.
    try database.execute("PRAGMA journal_mode = \(isRemote ? "DELETE" : "WAL")")
    if format < Schema.version {
      try database.transaction(writing: true) {
        try database.execute(Schema.upgrades[format...].joined() + "PRAGMA user_version = \(Schema.version)")
      }
    }
    try self.init(database, in: folder)
  }

  private init(_ database: Database, in folder: FilePath) throws {
    self.folder = folder
    self.database = database
    format = try Self.format(of: database)
    database.allowCheckpoints()
    // A commit outlasts its process at once, and reaches the disk with the next checkpoint: after 1 MiB at most.
    try database.execute(
      """
      PRAGMA synchronous = NORMAL; PRAGMA wal_autocheckpoint = 256; PRAGMA journal_size_limit = 1100000;
      PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON; PRAGMA temp_store = MEMORY; PRAGMA cache_size = -512
      """)
  }

  /// Adds a row whose last value is `packed`, and gives its id.
  func insert(_ sql: String, _ values: Database.Value..., packed: [UInt8]) throws -> Int {
    bytesWritten += packed.count + Self.rowBytes
    return try database.insert(sql, values + [.blob(packed)])
  }

  /// Does work on that many bytes. If it is long, a thread does it, and the database is free `meanwhile`.
  func aside<Value: Sendable>(_ bytes: Int, _ work: @escaping @Sendable () throws -> Value) throws -> Value {
    guard bytes > Self.mostQuickBytes, let meanwhile else { return try work() }
    let once = Once { Result(catching: work) }
    return try database.pausingTransaction {
      if Threads.start({ _ = once.value }) {
        while retrying(for: .milliseconds(20), { once.isDone ? () : nil }) == nil { try meanwhile() }
      }
      return try once.value.get()
    }
  }

  /// After a large row, a thread copies the log into the database and waits for the disk. The next commit would do that.
  func checkpoint(after bytes: Int) throws {
    guard bytes > Self.mostQuickBytes, meanwhile != nil else { return }
    let pages = try database.integer("PRAGMA wal_autocheckpoint")
    try database.execute("PRAGMA wal_autocheckpoint = 0")
    try aside(bytes) { [path = folder.appending(Self.fileName)] in
      try Database(at: path).execute("PRAGMA user_version; PRAGMA wal_checkpoint(PASSIVE)")
    }
    try database.execute("PRAGMA wal_autocheckpoint = \(pages)")
  }

  /// 0 for an empty database.
  static func format(of database: Database) throws -> Int {
    let version = try database.integer("PRAGMA user_version")
    guard version <= Schema.version else { throw JournalError.laterFormat(version) }
    guard version >= 0 else { throw JournalError.corrupt("its format is \(version)") }
    return version
  }

  /// Gives a corrupt journal, which must be closed, a name of its own, and returns that.
  static func setAside(in folder: FilePath) throws -> FilePath {
    let path = folder.appending(fileName)
    var number = 1
    while Disk.Stamp(path.adding(suffix: "\(asideMark)\(number)")) != nil { number += 1 }
    let aside = path.adding(suffix: "\(asideMark)\(number)")
    for suffix in Database.suffixes where Disk.Stamp(path.adding(suffix: suffix)) != nil {
      try FileSystem.rename(path.adding(suffix: suffix), to: aside.adding(suffix: suffix))
    }
    return aside
  }

  /// The files of the journals that were set aside.
  package static func filesSetAside(in folder: FilePath) -> [FilePath] {
    FileSystem.names(in: folder).filter { $0.bytes.starts(with: fileName.adding(suffix: asideMark).bytes) }
      .map(folder.appending)
  }
}
