import CaretSystem

/// How each file was stored when it was last seen, to bring it back if it is deleted.
extension JournalStore {
  package func form(of path: FilePath) throws -> (encoding: FileEncoding, rights: Rights)? {
    let column = format < 2 ? "NULL" : "rights"
    return try database.rows(
      "SELECT charset, byte_order_mark, permissions, \(column) FROM forms WHERE path = ?", [.path(path)]
    ) { row -> (encoding: FileEncoding, rights: Rights) in
      let levels = (row.text(3) ?? "").split(separator: " ").map { level in
        let numbers = level.split(separator: ":").compactMap { UInt32($0) }
        return Rights.Level(permissions: (numbers.first ?? 0) & 0o3777, group: numbers.dropFirst().first)
      }
      let file = Rights.Level(permissions: UInt32(row.integer(2) & 0o777), group: levels.first?.group)
      return (
        FileEncoding(Charset(row.text(0) ?? ""), byteOrderMark: row.blob(1)),
        Rights(file: file, folders: Array(levels.dropFirst()))
      )
    }.first
  }

  /// The encoding that the file's last opener named, if that was one that needs naming.
  package func namedCharset(of path: FilePath) throws -> Charset? {
    try form(of: path)?.encoding.neededName
  }

  /// What the file was in at the time of that entry; nil for an entry of format 1.
  package func encoding(at entry: Int) throws -> FileEncoding? {
    guard format >= 2 else { return nil }
    if let step = try steps(where: "id = ?", [.integer(entry)]).first {
      return try text(of: step.after, at: step.path)?.encoding
    }
    return try database.rows("SELECT charset, byte_order_mark FROM encodings WHERE entry = ?", [.integer(entry)]) {
      FileEncoding(Charset($0.text(0) ?? ""), byteOrderMark: $0.blob(1))
    }.first
  }

  func storeEncoding(_ encoding: FileEncoding, at entry: Int) throws {
    guard format >= 2 else { return }
    try database.run(
      "INSERT OR REPLACE INTO encodings VALUES (?, ?, ?)", .integer(entry), .text(encoding.charset.name),
      .blob(encoding.byteOrderMark))
  }

  func storeForm(_ encoding: FileEncoding, _ rights: Rights, of path: FilePath) throws {
    let levels = ([rights.file] + rights.folders).map { "\($0.permissions):\($0.group.map(String.init) ?? "")" }
    try database.run(
      "INSERT OR REPLACE INTO forms VALUES (?, ?, ?, ?, ?)", .path(path), .text(encoding.charset.name),
      .blob(encoding.byteOrderMark), .integer(Int(rights.file.permissions)), .text(levels.joined(separator: " ")))
  }
}
