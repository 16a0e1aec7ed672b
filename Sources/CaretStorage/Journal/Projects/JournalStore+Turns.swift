import CaretSystem

/// Turns and their steps.
extension JournalStore {
  /// The writer's turn, which begins now unless one is going on.
  package func turn(of writer: Writer, in project: Int, now: Int) throws -> Int {
    let open = try database.rows(
      "UPDATE turns SET ends = ?3 + patience WHERE project = ?1 AND session = ?2 AND ends > ?3 RETURNING id",
      [.integer(project), .text(writer.session), .integer(now)]
    ) { $0.integer(0) }
    return try open.first
      ?? database.insert(
        "INSERT INTO turns VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, 0)",
        [
          .integer(project), .text(writer.session), .text(writer.source), .text(writer.label), .integer(now),
          .integer(writer.patience), .integer(now + writer.patience), writer.undoes.map { .integer($0) } ?? .null,
        ])
  }

  /// Gives its id. A turn that changed nothing leaves no trace.
  @discardableResult package func endTurn(of session: String, in project: Int, now: Int) throws -> Int? {
    let (open, values) = (
      "project = ?1 AND session = ?2 AND ends > ?3", [Database.Value.integer(project), .text(session), .integer(now)]
    )
    _ = try database.rows(
      "DELETE FROM turns WHERE \(open) AND NOT EXISTS (SELECT 1 FROM writers WHERE turn = id)", values
    ) { _ in }
    return try database.rows("UPDATE turns SET ends = min(time, ?3) WHERE \(open) RETURNING id", values) {
      $0.integer(0)
    }.first
  }

  package func setRunning(_ isRunning: Bool, session: String, in project: Int) throws {
    try database.run(
      "UPDATE turns SET is_running = ? WHERE id = (SELECT max(id) FROM turns WHERE project = ? AND session = ?)",
      .flag(isRunning), .integer(project), .text(session))
  }

  /// Those whose command was running when their daemon ended. They are given only once.
  package func takeRunningWriters(in project: Int, now: Int) throws -> [Writer] {
    try database.rows(
      "UPDATE turns SET is_running = 0 WHERE project = ? AND ends > ? AND is_running RETURNING session, source, patience",
      [.integer(project), .integer(now)]
    ) { Writer(session: $0.text(0) ?? "", source: $0.text(1) ?? "", patience: $0.integer(2)) }
  }

  /// The turn that the session was taking back when its daemon died.
  package func turnBeingUndone(by session: String, in project: Int, now: Int) throws -> Int? {
    try database.rows(
      "SELECT undoes FROM turns WHERE project = ? AND session = ? AND ends > ? AND undoes IS NOT NULL",
      [.integer(project), .text(session), .integer(now)]
    ) { $0.integer(0) }.first
  }

  /// Those that have steps, newest first.
  package func turns(of project: Int, limit: Int) throws -> [Turn] {
    try turns(
      where: "project = ? AND EXISTS (SELECT 1 FROM writers WHERE turn = id) ORDER BY id DESC LIMIT ?",
      [.integer(project), .integer(limit)])
  }

  /// With a `project`, only one of its own.
  package func turn(_ id: Int, of project: Int? = nil) throws -> Turn? {
    try turns(
      where: "id = ? AND project = coalesce(?, project)", [.integer(id), project.map { .integer($0) } ?? .null]
    ).first
  }

  /// Gives it the next id.
  package func add(_ step: Step, to project: Int) throws {
    let next = "UPDATE sqlite_sequence SET seq = seq + 1 WHERE name = 'entries' RETURNING seq"
    var id = try database.integer(next)
    if id == 0 {
      try database.run("INSERT INTO sqlite_sequence VALUES ('entries', 1)")
      id = 1
    }
    _ = try database.insert(
      "INSERT INTO steps VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
      [
        .integer(id), .integer(project), .path(step.path), .integer(step.time), .integer(step.added),
        .integer(step.removed), .flag(step.hasEntry), .flag(step.isSeen),
      ] + step.before.values + step.after.values)
    for turn in step.turns { try database.run("INSERT INTO writers VALUES (?, ?)", .integer(id), .integer(turn)) }
    bytesWritten += 2 * (Self.rowBytes + step.path.bytes.count)
  }

  package func remove(_ step: Step) throws { try database.run("DELETE FROM steps WHERE id = ?", .integer(step.id)) }

  /// Oldest first.
  package func steps(ofTurn turn: Int) throws -> [Step] {
    try steps(where: "id IN (SELECT step FROM writers WHERE turn = ?) ORDER BY id", [.integer(turn)])
  }

  /// Newest first.
  package func steps(of path: FilePath, in project: Int, limit: Int = -1) throws -> [Step] {
    try steps(
      where: "path = ? AND project = ? ORDER BY id DESC LIMIT ?", [.path(path), .integer(project), .integer(limit)])
  }

  package func step(_ id: Int, of path: FilePath) throws -> Step? {
    try steps(where: "id = ? AND path = ?", [.integer(id), .path(path)]).first
  }

  /// Oldest first.
  package func unseenSteps(of path: FilePath) throws -> [Step] {
    try steps(where: "path = ? AND NOT is_seen ORDER BY id", [.path(path)])
  }

  /// The deletion of the file that a creation has the bytes of. The two steps of a rename are stored close together.
  package func deletion(renamedBy creation: Step) throws -> Step? {
    guard creation.before == nil, let content = creation.after?.content else { return nil }
    return try steps(
      where: "id BETWEEN ?1 - ?2 AND ?1 + ?2 AND before_content = ?3 AND path != ?4 ORDER BY abs(id - ?1)",
      [.integer(creation.id), .integer(Self.renameReach), .blob(content), .path(creation.path)]
    ).first { $0.after == nil }
  }

  private static let renameReach = 1024

  /// The mode that a file of a project had when it was last seen.
  package func lastPermissions(of path: FilePath) throws -> UInt32? {
    let last = try steps(where: "path = ? ORDER BY id DESC LIMIT 1", [.path(path)]).first
    return [last?.after, last?.before].first { $0?.kind == .file }??.permissions
  }

  /// Whether hunks are stored for it, or would come of its steps.
  package func awaitsReview(_ path: FilePath) throws -> Bool {
    try !unseenSteps(of: path).isEmpty
      || database.integer("SELECT count(*) FROM reviews WHERE path = ?", .path(path)) > 0
  }

  /// Those that changed last.
  package func pathsWithUnseenSteps(limit: Int) throws -> [FilePath] {
    guard format >= 2 else { return [] }
    return try database.rows(
      "SELECT path FROM steps WHERE NOT is_seen GROUP BY path ORDER BY max(id) DESC LIMIT ?", [.integer(limit)]
    ) { $0.path(0) }
  }

  package func markStepsSeen(of path: FilePath) throws {
    guard try !unseenSteps(of: path).isEmpty else { return }
    try database.run("UPDATE steps SET is_seen = 1 WHERE path = ? AND NOT is_seen", .path(path))
  }

  /// Of an entry or a step.
  package func newestID() throws -> Int {
    try database.integer("SELECT seq FROM sqlite_sequence WHERE name = 'entries'")
  }

  func steps(where condition: String, _ values: [Database.Value]) throws -> [Step] {
    guard format >= 2 else { return [] }
    return try database.rows(
      """
      SELECT id, path, time, added, removed, has_entry, is_seen, before_mode, before_content, before_omission,
      after_mode, after_content, after_omission, (SELECT group_concat(turn) FROM writers WHERE step = id)
      FROM steps WHERE \(condition)
      """, values
    ) { row in
      var step = Step(row.path(1), from: row.version(7), to: row.version(10))
      (step.id, step.time) = (row.integer(0), row.integer(2))
      (step.added, step.removed) = (Int(UInt32(clamping: row.integer(3))), Int(UInt32(clamping: row.integer(4))))
      (step.hasEntry, step.isSeen) = (row.integer(5) != 0, row.integer(6) != 0)
      step.turns = (row.text(13) ?? "").split(separator: ",").compactMap { Int($0) }.sorted()
      return step
    }
  }

  private func turns(where condition: String, _ values: [Database.Value]) throws -> [Turn] {
    try database.rows("SELECT id, source, label, time FROM turns WHERE \(condition)", values) {
      Turn(id: $0.integer(0), source: $0.text(1) ?? "", label: $0.text(2) ?? "", time: $0.integer(3))
    }
  }
}
