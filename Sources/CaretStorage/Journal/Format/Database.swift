import CSQLite
import CaretSystem

/// The one wrapper around SQLite. One thread may use it at a time.
final class Database {
  enum Value {
    case null
    case integer(Int)
    case text(String)
    case blob([UInt8])
  }

  /// One row of a result, good only during the call that it is given to.
  struct Row {
    fileprivate let statement: OpaquePointer?

    func isNull(_ column: Int32) -> Bool { sqlite3_column_type(statement, column) == SQLITE_NULL }
    func integer(_ column: Int32) -> Int { Int(sqlite3_column_int64(statement, column)) }
    func text(_ column: Int32) -> String? { isNull(column) ? nil : String(decoding: blob(column), as: UTF8.self) }
    func path(_ column: Int32) -> FilePath { FilePath(bytes: blob(column)) }

    func blob(_ column: Int32) -> [UInt8] {
      let start = sqlite3_column_blob(statement, column)
      return Array(UnsafeRawBufferPointer(start: start, count: Int(sqlite3_column_bytes(statement, column))))
    }
  }

  /// What SQLite adds to the name, for the files beside the database and for itself.
  static let suffixes = ["-wal", "-shm", "-journal", ""]
  /// How long it waits for another process that is writing, in milliseconds.
  private static let patience: Int32 = 5000

  private(set) var handle: OpaquePointer?
  private let reserved: ReservedFiles
  /// The statements that are not running, by their SQL. Preparing one costs more than running it.
  private var prepared: [String: OpaquePointer] = [:]

  /// The file must exist. Until `allowCheckpoints`, reading and closing leave it as it is.
  init(at path: FilePath) throws {
    reserved = ReservedFiles(Self.suffixes.map(path.adding(suffix:)))
    try check(sqlite3_open_v2(path.cString, &handle, SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX, nil))
    sqlite3_busy_timeout(handle, Self.patience)
    caret_sqlite_checkpoint_on_close(handle, 0)
  }

  deinit {
    for statement in prepared.values { sqlite3_finalize(statement) }
    sqlite3_close(handle)
  }

  func allowCheckpoints() { caret_sqlite_checkpoint_on_close(handle, 1) }

  /// Runs statements that take no values.
  func execute(_ script: String) throws { try check(sqlite3_exec(handle, script, nil, nil, nil)) }

  func run(_ sql: String, _ values: Value...) throws { _ = try rows(sql, values) { _ in } }

  /// Gives the new row's id.
  func insert(_ sql: String, _ values: [Value]) throws -> Int {
    _ = try rows(sql, values) { _ in }
    return Int(sqlite3_last_insert_rowid(handle))
  }

  /// The first column of the first row; 0 if there is none.
  func integer(_ sql: String, _ values: Value...) throws -> Int { try rows(sql, values) { $0.integer(0) }.first ?? 0 }

  func rows<Item>(_ sql: String, _ values: [Value] = [], read: (Row) throws -> Item) throws -> [Item] {
    var statement = prepared.removeValue(forKey: sql)
    if statement == nil { try check(sqlite3_prepare_v2(handle, sql, -1, &statement, nil)) }
    defer {
      if let statement {
        sqlite3_reset(statement)
        sqlite3_clear_bindings(statement)
        // `read` may have run the same SQL meanwhile.
        sqlite3_finalize(prepared.updateValue(statement, forKey: sql))
      }
    }
    for (index, value) in values.enumerated() { try check(bind(value, to: statement, at: Int32(index + 1))) }
    var items: [Item] = []
    while case let status = sqlite3_step(statement), status != SQLITE_DONE {
      if status != SQLITE_ROW { try check(status) }
      items.append(try read(Row(statement: statement)))
    }
    return items
  }

  /// All that `body` does happens at one instant, or not at all.
  func transaction<Value>(writing: Bool, _ body: () throws -> Value) throws -> Value {
    guard sqlite3_get_autocommit(handle) != 0 else { return try body() }
    try execute(writing ? "BEGIN IMMEDIATE" : "BEGIN")
    do {
      let value = try body()
      try execute("COMMIT")
      return value
    } catch {
      try? execute("ROLLBACK")
      throw error
    }
  }

  /// Commits what the transaction has done so far, and goes on in a new one after `body`.
  func pausingTransaction<Value>(_ body: () throws -> Value) throws -> Value {
    guard sqlite3_get_autocommit(handle) == 0 else { return try body() }
    try execute("COMMIT")
    let value = try body()
    try execute("BEGIN IMMEDIATE")
    return value
  }

  private func bind(_ value: Value, to statement: OpaquePointer?, at index: Int32) -> Int32 {
    switch value {
    case .null: sqlite3_bind_null(statement, index)
    case .integer(let number): sqlite3_bind_int64(statement, index, Int64(number))
    case .text(let text): sqlite3_bind_text(statement, index, text, Int32(text.utf8.count), caret_sqlite_copying())
    case .blob([]): sqlite3_bind_zeroblob(statement, index, 0)
    case .blob(let bytes): sqlite3_bind_blob(statement, index, bytes, Int32(bytes.count), caret_sqlite_copying())
    }
  }

  func check(_ status: Int32) throws(JournalError) {
    guard status != SQLITE_OK else { return }
    let cause = String(cString: sqlite3_errmsg(handle))
    // SQLite's own words for these two name no cause.
    if [SQLITE_IOERR, SQLITE_CANTOPEN].contains(status), case let code = sqlite3_system_errno(handle), code != 0 {
      throw .failed("\(cause) (\(SystemError.reason(for: code)))")
    }
    throw status == SQLITE_CORRUPT || status == SQLITE_NOTADB ? .corrupt(cause) : .failed(cause)
  }
}

extension Database.Value {
  static func path(_ path: FilePath) -> Self { .blob(path.bytes) }
  static func flag(_ isSet: Bool) -> Self { .integer(isSet ? 1 : 0) }
  static func optional(_ text: String?) -> Self { text.map(Self.text) ?? .null }
}
