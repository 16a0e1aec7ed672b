import CaretSystem
import CaretText

/// Each file's lasting hunks.
extension JournalStore {
  package func pathsWithHunks() throws -> [FilePath] {
    try database.rows("SELECT path FROM reviews ORDER BY path") { $0.path(0) }
  }

  /// Nil if it has none. Every range lies in the text, between scalars.
  package func hunks(of path: FilePath) throws -> StoredHunks? {
    try database.transaction(writing: false) {
      try database.rows("SELECT id, text FROM reviews WHERE path = ?", [.path(path)]) { review in
        let text = try Packing.text(from: review.blob(1))
        let hunks = try database.rows(
          "SELECT kind, source, start, length, other FROM hunks WHERE review = ? ORDER BY rowid",
          [.integer(review.integer(0))]
        ) { try hunk(from: $0, in: text) }
        return StoredHunks(hunks, in: text)
      }.first
    }
  }

  /// For a file that no daemon has open.
  package func replaceHunks(of path: FilePath, with stored: StoredHunks) throws {
    try database.transaction(writing: true) { try store(stored, of: path, time: Dates.now) }
  }

  /// Takes the place of what was stored.
  func store(_ stored: StoredHunks, of path: FilePath, time: Int) throws {
    let packed = try stored.hunks.isEmpty ? [] : aside(stored.text.count) { try Packing.pack(stored.text) }
    try database.run("DELETE FROM reviews WHERE path = ?", .path(path))
    guard !stored.hunks.isEmpty else { return }
    let review = try insert(
      "INSERT INTO reviews (path, time, text) VALUES (?, ?, ?)", .path(path), .integer(time),
      packed: packed)
    for hunk in stored.hunks {
      _ = try insert(
        "INSERT INTO hunks VALUES (?, ?, ?, ?, ?, ?)", .integer(review), .text(hunk.kind), .text(hunk.source),
        .integer(hunk.range.lowerBound), .integer(hunk.range.count), packed: Packing.compress(Array(hunk.other)))
    }
  }

  private func hunk(from row: Database.Row, in text: Rope) throws -> StoredHunks.Hunk {
    let start = row.integer(2)
    let length = row.integer(3)
    guard [start, length].allSatisfy((0...text.count).contains), text.holds(start..<start + length) else {
      throw JournalError.corrupt("a stored hunk does not fit its text")
    }
    return StoredHunks.Hunk(
      kind: row.text(0) ?? "", source: row.text(1) ?? "", range: start..<start + length,
      other: try Packing.text(from: row.blob(4)).bytes[...])
  }
}
