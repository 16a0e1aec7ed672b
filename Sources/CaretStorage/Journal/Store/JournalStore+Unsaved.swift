import CaretRebase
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
    try unsavedTexts(of: path, upTo: mayBeOpen, limit: -1)
  }

  /// What a text that an editor has restored from its own backup was typed on: the base of the likest unsaved text.
  package func base(ofRestored text: ArraySlice<UInt8>, of path: FilePath) throws -> Rope? {
    let plain = LineEnding.lf.applied(to: text)
    let distances = try unsavedTexts(of: path, upTo: .integer(2), limit: 8).map { known in
      let edits = TextChange(from: Rope(LineEnding.lf.applied(to: known.text.bytes[...])), to: plain).edits
      return (base: known.base, distance: edits.reduce(0) { $0 + $1.range.count + $1.text.count })
    }
    return distances.min { $0.distance < $1.distance }?.base
  }

  private func unsavedTexts(of path: FilePath, upTo isOpen: Database.Value, limit: Int) throws -> [UnsavedText] {
    try database.transaction(writing: false) {
      try database.rows(
        """
        SELECT unsaved.id, chain, entry, base_entry, base_edits FROM unsaved JOIN chains ON chains.id = chain
        WHERE path = ? AND is_open <= ? ORDER BY entry DESC LIMIT ?
        """, [.path(path), isOpen, .integer(limit)]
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

  /// The changes of a file that are unsaved, or were made after `time`.
  package func recentChanges(of path: FilePath, after time: Int) throws -> RecentChanges {
    let isRecent =
      "(is_saved IS 0 OR (entries.time > ?2 AND kind != 'opened' AND source != 'git' AND (kind != 'disk' OR author IS NOT NULL)))"
    let entries = "entries JOIN chains ON chains.id = chain LEFT JOIN authors ON entry = entries.id WHERE path = ?1"
    return try database.transaction(writing: false) {
      var recent = RecentChanges()
      guard format >= 2 else { return recent }
      let values: [Database.Value] = [.path(path), .integer(time)]
      var chain = 0
      _ = try database.rows(
        "SELECT chain, edits, \(isRecent), iif(is_saved, NULL, session), entries.time, source FROM \(entries) AND chain >= (SELECT min(chain) FROM \(entries) AND \(isRecent)) ORDER BY entries.id",
        values
      ) { row in
        if exchange(&chain, with: row.integer(0)) != chain { recent.last = try text(in: chain, after: 0) }
        let before = recent.last
        recent.last = before.applying(try Packing.edits(from: row.blob(1), of: before))
        guard row.integer(2) != 0 else { return }
        let change = (row.text(3) ?? "", row.integer(4), before, recent.last)
        // The other side of a conflict is in the file before anybody takes it, and no other entry has that text.
        if row.text(3) == nil || row.text(5) == "review" { recent.saved.append(change) }
        if row.text(3) != nil { recent.unsaved.append(change) }
      }
      return recent
    }
  }

  func markSaved(_ path: FilePath) throws {
    try database.run(
      """
      UPDATE authors SET is_saved = 1 WHERE NOT is_saved
      AND entry IN (SELECT entries.id FROM chains JOIN entries ON chains.id = chain WHERE path = ?)
      """,
      .path(path))
  }

  /// A text that is marked open is in no danger while its daemon lives.
  private var mayBeOpen: Database.Value { .integer(RecordingLock.isHeld(in: folder) ? 0 : 1) }
}
