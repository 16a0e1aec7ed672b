import CaretSystem
import CaretText

/// Reads a file's history. Every path is canonical.
extension JournalStore {
  /// Newest first. `path` is a file, or a folder for all files under it.
  package func entries(under path: FilePath, since time: Int = .min, limit: Int = .max) throws -> [JournalEntry] {
    // What starts with "a/" sorts from there to before "a0".
    let inside = path.appending("").bytes
    let condition = { (table: String) in
      "(path = ? OR (path >= ? AND path < ?)) AND \(table).time >= ? ORDER BY \(table).id DESC LIMIT ?"
    }
    let values: [Database.Value] = [
      .path(path), .blob(inside), .blob(inside.dropLast() + "0".utf8), .integer(time), .integer(limit),
    ]
    let all = try entries(where: condition("entries"), values) + entries(ofStepsWhere: condition("steps"), values)
    return Array(all.sorted { $0.id > $1.id }.prefix(limit))
  }

  /// What an entry of that file did.
  package func change(_ id: Int, of path: FilePath) throws -> TextChange {
    try database.transaction(writing: false) {
      let found = try database.rows(
        "SELECT chain, edits FROM entries JOIN chains ON chains.id = chain WHERE entries.id = ? AND path = ?",
        [.integer(id), .path(path)]
      ) { (chain: $0.integer(0), edits: $0.blob(1)) }
      guard let entry = found.first else {
        guard let step = try step(id, of: path) else { throw JournalError.unknownEntry(id) }
        guard let change = try change(by: step) else { throw FileError.notText(path.description) }
        return change
      }
      let before = try text(in: entry.chain, after: id - 1)
      return TextChange(try Packing.edits(from: entry.edits, of: before), in: before)
    }
  }

  func entries(where condition: String, _ values: [Database.Value]) throws -> [JournalEntry] {
    let session = format < 2 ? "NULL" : "(SELECT session FROM authors WHERE entry = entries.id)"
    return try database.rows(
      """
      SELECT entries.id, path, kind, source, author, entries.time, added, removed, \(session)
      FROM entries JOIN chains ON chains.id = chain WHERE \(condition)
      """, values
    ) { row in
      guard let kind = row.text(2).flatMap(JournalEntry.Kind.init) else {
        throw JournalError.corrupt("an entry is of no known kind")
      }
      var origin = JournalEntry.Origin(kind, source: row.text(3) ?? "", author: row.text(4), time: row.integer(5))
      origin.session = row.text(8)
      return JournalEntry(
        id: row.integer(0), path: row.path(1), origin: origin,
        added: Int(UInt32(clamping: row.integer(6))), removed: Int(UInt32(clamping: row.integer(7))))
    }
  }

  /// A chain's snapshot with its entries up to that id.
  func text(in chain: Int, after id: Int) throws -> Rope {
    let snapshots = try database.rows("SELECT snapshot FROM chains WHERE id = ?", [.integer(chain)]) { $0.blob(0) }
    var text = try Packing.text(from: snapshots.first ?? [])
    _ = try database.rows(
      "SELECT edits FROM entries WHERE chain = ? AND id <= ? ORDER BY id", [.integer(chain), .integer(id)]
    ) { text = text.applying(try Packing.edits(from: $0.blob(0), of: text)) }
    return text
  }
}
