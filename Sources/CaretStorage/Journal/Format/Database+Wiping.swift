import CSQLite

/// SQLite zeroes a row that is deleted, but not the copies that it left in a page's unused middle when rows moved.
///
///     │ header │ cell pointers │ unused │ cells │
///
/// `VACUUM` would end those too, but nothing can be recorded while it copies the whole database.
extension Database {
  private static let pagesAtOnce = 512
  /// By the first byte of a page that holds rows or index entries. Overflow and free pages start with 0.
  private static let headerSizes: [UInt8: Int] = [2: 12, 5: 12, 10: 8, 13: 8]

  /// Zeroes those places, and empties the log. `between` may write after each few pages.
  func wipeUnusedSpace(between: () throws -> Void) throws {
    let size = try integer("PRAGMA page_size")
    var next = try integer("PRAGMA page_count")
    while next > 1 {
      let version = try integer("PRAGMA data_version")
      guard try integer("PRAGMA wal_checkpoint(TRUNCATE)") == 0 else {
        throw JournalError.failed("another program is reading it, so erased bytes remain; forget the file again")
      }
      // With the log empty and the lock held, the file has every page and nobody changes one.
      try transaction(writing: true) {
        guard try integer("PRAGMA data_version") == version else { return }
        next = min(next, try integer("PRAGMA page_count"))
        let first = max(2, next - Self.pagesAtOnce)
        // The pages that map the others to their parents lie at fixed places, and have no header.
        for page in stride(from: next, through: first, by: -1) where (page - 2) % (size / 5 + 1) != 0 {
          try wipe(page: page, size: size)
        }
        next = first - 1
      }
      try execute("PRAGMA shrink_memory")
      if next > 1 { try between() }
    }
    try check(caret_sqlite_sync(handle))
  }

  private func wipe(page: Int, size: Int) throws {
    var bytes = [UInt8](repeating: 0, count: size)
    let start = (page - 1) * size
    try check(caret_sqlite_read(handle, &bytes, Int32(size), Int64(start)))
    guard let header = Self.headerSizes[bytes[0]] else { return }
    let number = { (offset: Int) in Int(bytes[offset]) << 8 | Int(bytes[offset + 1]) }
    let (lower, upper) = (header + 2 * number(3), number(5))
    guard lower < upper, upper <= size, bytes[lower..<upper].contains(where: { $0 != 0 }) else { return }
    try check(
      caret_sqlite_write(
        handle, [UInt8](repeating: 0, count: upper - lower), Int32(upper - lower), Int64(start + lower)))
  }
}
