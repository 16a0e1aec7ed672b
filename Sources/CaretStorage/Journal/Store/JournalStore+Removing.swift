import CaretSystem

/// Keeps the journal within its bounds, and erases.
extension JournalStore {
  /// A chain that no unsaved text needs.
  private struct Candidate {
    let id: Int
    let path: FilePath
    /// That of its last entry.
    let time: Int
    let bytes: Int
  }

  /// Removes whole chains, but none with unsaved text:
  ///
  /// 1. those that are too old;
  /// 2. the oldest of a file that has more than its share, down to its last;
  /// 3. while the journal is too large: those of such files that have been still for an hour, and then the oldest,
  ///    together with the turns of their time.
  package func prune(to settings: JournalSettings, now: Int) throws {
    let oldest = now - settings.days * Dates.day
    let share = settings.mostBytes / 8
    try database.transaction(writing: true) {
      var bytesOfFile: [FilePath: Int] = [:]
      var kept: [Candidate] = []
      for chain in try candidates() {
        let newer = bytesOfFile[chain.path, default: 0]
        bytesOfFile[chain.path] = newer + chain.bytes
        if chain.time < oldest || (newer > 0 && newer + chain.bytes > share) {
          try remove(chain)
        } else {
          kept.append(chain)
        }
      }
      try database.run("DELETE FROM reviews WHERE time < ?", .integer(oldest))

      try pruneProjects(before: oldest)

      // The margin is room for all that is written before the next pruning.
      let isTooLarge = { try self.usedBytes() > settings.mostBytes / 16 * 15 }
      var stepTimes = try isTooLarge() ? timesOfSteps(parts: 32)[...] : []
      let makeRoomInSteps = { (limit: Int) in
        while let time = stepTimes.first, time <= limit, try isTooLarge() {
          try self.removeSteps(before: stepTimes.removeFirst())
        }
      }
      let isIdleGiant = { (chain: Candidate) in chain.bytes > share && chain.time < now - Dates.hour }
      for chain in kept.filter(isIdleGiant) + kept.reversed().filter({ !isIdleGiant($0) }) {
        if !isIdleGiant(chain) { try makeRoomInSteps(chain.time) }
        guard try isTooLarge() else { break }
        try remove(chain)
        try database.run("DELETE FROM reviews WHERE time < ?", .integer(isIdleGiant(chain) ? oldest : chain.time))
      }
      // Other projects give way before the last hour's turns do.
      try makeRoomInSteps(now - Dates.hour)
      while try isTooLarge() && projectRoots().count > 1 && removeLeastUsedProject() {}
      try makeRoomInSteps(.max)
      try database.execute("DELETE FROM forms WHERE path NOT IN (SELECT path FROM chains); PRAGMA incremental_vacuum")
    }
  }

  /// Erases all that is stored of a file, and gives the number of its entries.
  @discardableResult package func forget(_ path: FilePath) throws -> Int {
    let count = try database.transaction(writing: true) {
      let count = try database.integer(
        "SELECT count(*) FROM entries JOIN chains ON chains.id = chain WHERE path = ?", .path(path))
      for table in ["chains", "forms", "reviews"] {
        try database.run("DELETE FROM \(table) WHERE path = ?", .path(path))
      }
      try forgetSteps(of: path)
      return count
    }
    try database.wipeUnusedSpace { try meanwhile?() }
    return count
  }

  /// Newest first.
  private func candidates() throws -> [Candidate] {
    try database.rows(
      """
      SELECT chains.id, path, max(entries.time) AS last, length(snapshot) + sum(length(edits) + \(Self.rowBytes))
      FROM chains JOIN entries ON chains.id = chain WHERE chains.id NOT IN (SELECT chain FROM unsaved WHERE is_open < 2)
      GROUP BY chains.id ORDER BY last DESC, chains.id DESC
      """
    ) { Candidate(id: $0.integer(0), path: $0.path(1), time: $0.integer(2), bytes: $0.integer(3)) }
  }

  private func remove(_ chain: Candidate) throws {
    try database.run("DELETE FROM chains WHERE id = ?", .integer(chain.id))
  }

  private func usedBytes() throws -> Int {
    try (database.integer("PRAGMA page_count") - database.integer("PRAGMA freelist_count"))
      * database.integer("PRAGMA page_size")
  }
}
