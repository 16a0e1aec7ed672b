import CaretSystem
import CaretText

/// The texts that crashes left.
extension JournalStore {
  /// The files that have one, each once, the latest first.
  package func pathsWithUnsavedText() throws -> [FilePath] {
    try database.rows(
      """
      SELECT path FROM unsaved JOIN chains ON chains.id = chain WHERE is_open <= ?
      GROUP BY path ORDER BY max(entry) DESC
      """, [mayBeOpen]
    ) { $0.path(0) }
  }

  /// Newest first.
  package func unsavedTexts(of path: FilePath) throws -> [UnsavedText] {
    try database.transaction(writing: false) {
      try database.rows(
        """
        SELECT unsaved.id, chain, entry, base_entry, base_edits FROM unsaved JOIN chains ON chains.id = chain
        WHERE path = ? AND is_open <= ? ORDER BY entry DESC
        """, [.path(path), mayBeOpen]
      ) { row in
        guard let entry = try entries(where: "entries.id = ?", [.integer(row.integer(2))]).first else {
          throw JournalError.corrupt("an unsaved text has no entry")
        }
        let nearBase = try text(in: row.integer(1), after: row.integer(3))
        return UnsavedText(
          id: row.integer(0), entry: entry, text: try text(in: row.integer(1), after: entry.id),
          base: nearBase.applying(try Packing.edits(from: row.blob(4), of: nearBase)))
      }
    }
  }

  /// Those that a file with that text still lacks; all, if there is no file.
  package func unsavedTexts(of path: FilePath, missingFrom present: Rope?) throws -> [UnsavedText] {
    try unsavedTexts(of: path).filter { present.map($0.isHeld) != true }
  }

  package func unsavedText(_ id: Int, of path: FilePath) throws -> UnsavedText {
    guard let found = try unsavedTexts(of: path).first(where: { $0.id == id }) else {
      throw JournalError.unknownEntry(id)
    }
    return found
  }

  /// Offers it no more. Its text stays in the history, and ages like any other.
  package func dropUnsavedText(_ id: Int) throws { try database.run("DELETE FROM unsaved WHERE id = ?", .integer(id)) }

  /// Who changed a file since it was last saved, and how; oldest first.
  package func unsavedChanges(of path: FilePath) throws -> [AuthoredChange] {
    try database.transaction(writing: false) {
      guard try Self.format(of: database) >= 2 else { return [] }
      let chains = try database.rows(
        "SELECT DISTINCT chain FROM authors JOIN entries ON entries.id = entry JOIN chains ON chains.id = chain WHERE path = ? ORDER BY chain",
        [.path(path)]
      ) { $0.integer(0) }
      return try chains.flatMap { chain in
        var text = try text(in: chain, after: 0)
        return try database.rows(
          "SELECT edits, session FROM entries LEFT JOIN authors ON entry = id WHERE chain = ? ORDER BY id",
          [.integer(chain)]
        ) { row -> AuthoredChange? in
          let before = text
          text = text.applying(try Packing.edits(from: row.blob(0), of: text))
          return row.text(1).map { ($0, before, text) }
        }.compactMap(\.self)
      }
    }
  }

  func dropAuthors(of path: FilePath) throws {
    try database.run(
      "DELETE FROM authors WHERE (SELECT path FROM entries JOIN chains ON chains.id = chain WHERE entries.id = entry) = ?",
      .path(path))
  }

  /// A text that is marked open is in no danger while its daemon lives.
  private var mayBeOpen: Database.Value { .integer(RecordingLock.isHeld(in: folder) ? 0 : 1) }
}
