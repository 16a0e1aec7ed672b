import CaretSystem

/// Projects, their files as last seen, and the bytes of those.
extension JournalStore {
  package func projectRoots() throws -> [FilePath] {
    format < 2 ? [] : try database.rows("SELECT root FROM projects") { $0.path(0) }
  }

  /// Nil if the journal has no such project. Asking counts as using it.
  package func project(at root: FilePath, now: Int) throws -> Int? {
    try database.rows("UPDATE projects SET time = ? WHERE root = ? RETURNING id", [.integer(now), .path(root)]) {
      $0.integer(0)
    }.first
  }

  package func addProject(at root: FilePath, now: Int) throws -> Int {
    try database.insert("INSERT INTO projects (root, time) VALUES (?, ?)", [.path(root), .integer(now)])
  }

  /// The paths start at the project's root.
  package func forEachFile(of project: Int, _ body: (FilePath, KnownFile) -> Void) throws {
    _ = try database.rows(
      "SELECT path, mode, content, omission, size, identity, changed FROM files WHERE project = ?", [.integer(project)]
    ) { row in
      var file = KnownFile(row.version(1))
      (file.size, file.identity, file.changed) = (row.integer(4), row.integer(5), row.integer(6))
      body(row.path(0), file)
    }
  }

  package func set(_ file: KnownFile?, at path: FilePath, of project: Int) throws {
    guard let file else {
      return try database.run("DELETE FROM files WHERE project = ? AND path = ?", .integer(project), .path(path))
    }
    _ = try database.insert(
      "INSERT OR REPLACE INTO files VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
      [.integer(project), .path(path)] + file.version.values
        + [.integer(file.size), .integer(file.identity), .integer(file.changed)])
  }

  package func content(_ id: [UInt8]) throws -> [UInt8]? {
    try database.rows("SELECT bytes FROM contents WHERE id = ?", [.blob(id)]) { try Packing.decompress($0.blob(0)) }
      .first
  }

  /// `packed` is from `Packing.compress`.
  package func addContent(_ id: [UInt8], packed: [UInt8]) throws {
    _ = try insert("INSERT OR IGNORE INTO contents VALUES (?, ?)", .blob(id), packed: packed)
  }

  /// Removes what is older than that, and the contents that nothing needs any more.
  func pruneProjects(before time: Int) throws {
    guard format >= 2 else { return }
    try database.run(
      "DELETE FROM projects WHERE time < ?1 AND id NOT IN (SELECT project FROM steps WHERE time >= ?1)", .integer(time))
    try removeSteps(before: time)
  }

  /// A turn goes whole, since half of one would be taken back wrongly. One that is going on stays, for its label.
  func removeSteps(before time: Int) throws {
    try database.run(
      """
      DELETE FROM steps WHERE time < ?1
      OR id IN (SELECT step FROM writers WHERE turn IN (SELECT turn FROM writers JOIN steps ON id = step WHERE time < ?1))
      """, .integer(time))
    try database.run("DELETE FROM turns WHERE ends < ? AND id NOT IN (SELECT turn FROM writers)", .integer(time))
    try removeUnusedContents()
  }

  /// The times by which the steps fall into that many like parts, oldest first.
  func timesOfSteps(parts: Int) throws -> [Int] {
    guard format >= 2 else { return [] }
    return try database.rows(
      "SELECT max(time) + 1 FROM (SELECT time, ntile(?) OVER (ORDER BY time) AS part FROM steps) GROUP BY part",
      [.integer(parts)]
    ) { $0.integer(0) }
  }

  /// The last resort. False if there is no project.
  func removeLeastUsedProject() throws -> Bool {
    guard try !projectRoots().isEmpty else { return false }
    try database.run("DELETE FROM projects WHERE id = (SELECT id FROM projects ORDER BY time LIMIT 1)")
    try removeUnusedContents()
    return true
  }

  func forgetSteps(of path: FilePath) throws {
    guard format >= 2 else { return }
    // A rename is a deletion and a creation of the same bytes in one turn.
    try database.run(
      """
      WITH RECURSIVE names (path, last) AS (
        SELECT ?, 1 << 62 UNION
        SELECT gone.path, gone.id FROM names JOIN steps AS come ON come.path = names.path AND come.before_mode IS NULL
        JOIN writers AS own ON own.step = come.id JOIN writers AS same ON same.turn = own.turn
        JOIN steps AS gone ON gone.id = same.step AND gone.after_mode IS NULL AND gone.before_content = come.after_content)
      DELETE FROM steps WHERE id IN (SELECT id FROM steps JOIN names USING (path) WHERE id <= last)
      """, .path(path))
    for root in try projectRoots() where path.isInside(root) {
      try database.run(
        """
        UPDATE files SET content = x'', omission = 'lost'
        WHERE path = ? AND mode IS NOT NULL AND project = (SELECT id FROM projects WHERE root = ?)
        """, .path(path.relative(to: root)), .path(root))
    }
    try removeUnusedContents()
  }

  private func removeUnusedContents() throws {
    try database.run(
      """
      DELETE FROM contents WHERE id IN (SELECT id FROM contents EXCEPT SELECT content FROM files
      EXCEPT SELECT before_content FROM steps EXCEPT SELECT after_content FROM steps)
      """)
  }
}

extension FileVersion? {
  /// Its three columns.
  var values: [Database.Value] {
    guard let self else { return [.null, .null, .null] }
    return [
      .integer(self.kind.rawValue | Int(self.permissions)), .blob(self.content), .optional(self.omission?.rawValue),
    ]
  }
}

extension Database.Row {
  /// From the three columns that start there.
  func version(_ column: Int32) -> FileVersion? {
    FileVersion.Kind(rawValue: integer(column) & ~0o7777).map { kind in
      FileVersion(
        kind, permissions: UInt32(integer(column) & 0o7777), content: blob(column + 1),
        omission: text(column + 2).map { FileVersion.Omission(rawValue: $0) ?? .lost })
    }
  }
}
