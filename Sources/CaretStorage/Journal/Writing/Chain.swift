import CaretRebase
import CaretSystem
import CaretText

/// A snapshot and the entries after it, as their writer knows them.
struct Chain {
  /// An entry on its way in.
  struct Draft: Sendable {
    var origin: JournalEntry.Origin
    let before: Rope
    var edits: EditList
    var after: Rope
  }

  /// Past these, replaying a chain would be slow, so the next entry starts another.
  private static let mostEntries = 500
  private static let mostBytesOfShortText = 64 << 10

  let id: Int
  /// Its last entry; 0 if it has none yet.
  private(set) var head = 0
  private let time: Int
  private var entryCount = 0
  private var bytes = 0
  private var bytesOfHead = 0

  /// Starts one.
  init(of path: FilePath, snapshot: Rope, time: Int, in store: JournalStore) throws {
    self.time = time
    let packed = try store.aside(snapshot.count) { try Packing.pack(snapshot) }
    id = try store.insert(
      "INSERT INTO chains (path, time, snapshot) VALUES (?, ?, ?)", .path(path), .integer(time), packed: packed)
    try store.checkpoint(after: packed.count)
  }

  /// The one with the file's newest entry.
  static func latest(of path: FilePath, in store: JournalStore) throws -> Chain? {
    try store.database.rows(
      """
      SELECT chain, max(entries.id) AS head, chains.time, count(*), sum(length(edits))
      FROM entries JOIN chains ON chains.id = chain WHERE path = ? GROUP BY chain ORDER BY head DESC LIMIT 1
      """, [.path(path)], read: Chain.init
    ).first
  }

  private init(_ row: Database.Row) {
    id = row.integer(0)
    head = row.integer(1)
    time = row.integer(2)
    entryCount = row.integer(3)
    bytes = row.integer(4)
  }

  /// A chain also ends after a day, since it is pruned as a whole.
  func hasRoom(for text: Rope, at now: Int) -> Bool {
    entryCount < Self.mostEntries && bytes < max(Self.mostBytesOfShortText, text.count / 4) && time > now - Dates.day
  }

  /// False once it has been pruned or forgotten, or somebody else has added to it.
  func isIntact(in store: JournalStore) throws -> Bool {
    try store.database.integer("SELECT max(id) FROM entries WHERE chain = ?", .integer(id)) == head
  }

  /// Adds an entry, or with `replacingHead` lets the last one grow.
  mutating func write(_ draft: Draft, replacingHead: Bool, in store: JournalStore) throws {
    let (lines, packed) = try store.aside(
      draft.edits.reduce(0) { $0 + $1.range.count + $1.text.count + JournalStore.rowBytes }
    ) {
      let lines = LineDiff(draft.edits, from: draft.before, to: draft.after)
      return ((added: lines.addedCount, removed: lines.removedCount), try Packing.pack(draft.edits))
    }
    let origin = draft.origin
    head = try store.insert(
      "INSERT OR REPLACE INTO entries VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", replacingHead ? .integer(head) : .null,
      .integer(id), .integer(origin.time), .text(origin.kind.rawValue), .text(origin.source), .optional(origin.author),
      .integer(lines.added), .integer(lines.removed), packed: packed)
    if let session = origin.session {
      try store.database.run(
        "INSERT OR REPLACE INTO authors VALUES (?, ?, ?)", .integer(head), .text(session),
        .integer(origin.kind == .disk ? 1 : 0))
    }
    try origin.encoding.map { try store.storeEncoding($0, at: head) }
    entryCount += replacingHead ? 0 : 1
    bytes += packed.count - (replacingHead ? bytesOfHead : 0)
    bytesOfHead = packed.count
  }
}
