import CaretSystem

/// Gives what is stored of a file to another name. Every call needs a transaction.
extension JournalStore {
  /// Oldest first.
  func chains(of path: FilePath) throws -> [Int] {
    try database.rows("SELECT id FROM chains WHERE path = ? ORDER BY id", [.path(path)]) { $0.integer(0) }
  }

  func rename(_ path: FilePath, to newPath: FilePath) throws {
    for table in ["chains", "forms", "reviews"] {
      try database.run("UPDATE OR REPLACE \(table) SET path = ? WHERE path = ?", .path(newPath), .path(path))
    }
  }

  /// The copies of its entries have new ids.
  func copy(_ chain: Int, to path: FilePath) throws {
    let copy = try database.insert(
      "INSERT INTO chains (path, time, snapshot) SELECT ?, time, snapshot FROM chains WHERE id = ?",
      [.path(path), .integer(chain)])
    for entry in try database.rows(
      "SELECT id FROM entries WHERE chain = ? ORDER BY id", [.integer(chain)], read: { $0.integer(0) })
    {
      let new = try database.insert(
        "INSERT INTO entries SELECT NULL, ?, time, kind, source, author, added, removed, edits FROM entries WHERE id = ?",
        [.integer(copy), .integer(entry)])
      try encoding(at: entry).map { try storeEncoding($0, at: new) }
    }
  }
}
