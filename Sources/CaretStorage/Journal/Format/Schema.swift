/// The journal's tables. A change to them, or to `Packing`, needs a new `version` and a way up from each older one.
///
/// A file's history is a row of chains. Each stands alone, so the oldest can go without touching the rest:
///
///     snapshot ─edits─▶ entry 7 ─edits─▶ entry 9        snapshot ─edits─▶ entry 12
///                          └─base_edits─▶ the file's text, if entry 9 is unsaved
///
/// Paths are bytes, and times are milliseconds since 1970.
enum Schema {
  /// Kept as SQLite's `user_version`.
  static let version = upgrades.count
  /// What leads from each format to the next, from an empty database on. Only the daemon that records takes these steps.
  static let upgrades = [first, second]

  private static let first = """
    CREATE TABLE chains (
      id INTEGER PRIMARY KEY AUTOINCREMENT, path BLOB NOT NULL, time INTEGER NOT NULL, snapshot BLOB NOT NULL);
    CREATE INDEX chains_by_path ON chains (path);

    CREATE TABLE entries (
      id INTEGER PRIMARY KEY AUTOINCREMENT, chain INTEGER NOT NULL REFERENCES chains ON DELETE CASCADE,
      time INTEGER NOT NULL, kind TEXT NOT NULL, source TEXT NOT NULL, author TEXT,
      added INTEGER NOT NULL, removed INTEGER NOT NULL, edits BLOB NOT NULL);
    CREATE INDEX entries_by_chain ON entries (chain);

    -- The text of `entry` was not saved. A `base_entry` of 0 is the chain's snapshot.
    -- Since format 2, an `is_open` of 2 is a text that an editor left with: it is not offered, and only tells its base.
    CREATE TABLE unsaved (
      id INTEGER PRIMARY KEY AUTOINCREMENT, chain INTEGER NOT NULL REFERENCES chains ON DELETE CASCADE,
      entry INTEGER NOT NULL, is_open INTEGER NOT NULL, base_entry INTEGER NOT NULL, base_edits BLOB NOT NULL);

    -- How each file was last stored, to bring it back if it is deleted.
    CREATE TABLE forms (
      path BLOB PRIMARY KEY, charset TEXT NOT NULL, byte_order_mark BLOB NOT NULL, permissions INTEGER NOT NULL);

    CREATE TABLE reviews (id INTEGER PRIMARY KEY, path BLOB NOT NULL UNIQUE, time INTEGER NOT NULL, text BLOB NOT NULL);
    CREATE TABLE hunks (
      review INTEGER NOT NULL REFERENCES reviews ON DELETE CASCADE, kind TEXT NOT NULL, source TEXT NOT NULL,
      start INTEGER NOT NULL, length INTEGER NOT NULL, other BLOB NOT NULL);
    CREATE INDEX hunks_by_review ON hunks (review);
    """

  private static let second = """
    -- The session that made an entry, and whether that change has been saved since.
    CREATE TABLE authors (
      entry INTEGER PRIMARY KEY REFERENCES entries ON DELETE CASCADE, session TEXT NOT NULL, is_saved INTEGER NOT NULL);
    CREATE INDEX unsaved_authors ON authors (entry) WHERE NOT is_saved;
    CREATE INDEX unsaved_by_chain ON unsaved (chain);

    -- `mode:group` in decimal for the file and each folder above it, with blanks between.
    ALTER TABLE forms ADD COLUMN rights TEXT;

    -- What the file was in at the time of an entry.
    CREATE TABLE encodings (
      entry INTEGER PRIMARY KEY REFERENCES entries ON DELETE CASCADE, charset TEXT NOT NULL, byte_order_mark BLOB NOT NULL);

    CREATE TABLE projects (id INTEGER PRIMARY KEY AUTOINCREMENT, root BLOB NOT NULL UNIQUE, time INTEGER NOT NULL);

    -- Whole files, by git's name for their bytes. One that is not here may be in the project's repository.
    CREATE TABLE contents (id BLOB NOT NULL UNIQUE, bytes BLOB NOT NULL);

    -- Each file and folder as it was last seen, from the project's root. A version takes three columns: the mode as in
    -- `stat`, or NULL for nothing; the content's id; and why the content was left out. Here NULL is an ignored entry.
    CREATE TABLE files (
      project INTEGER NOT NULL REFERENCES projects ON DELETE CASCADE, path BLOB NOT NULL,
      mode INTEGER, content BLOB, omission TEXT, size INTEGER NOT NULL, identity INTEGER NOT NULL, changed INTEGER NOT NULL,
      PRIMARY KEY (project, path)) WITHOUT ROWID;

    -- A turn takes its session's steps until the time that it `ends`. It `is_running` while a command of it is.
    CREATE TABLE turns (
      id INTEGER PRIMARY KEY AUTOINCREMENT, project INTEGER NOT NULL REFERENCES projects ON DELETE CASCADE,
      session TEXT NOT NULL, source TEXT NOT NULL, label TEXT NOT NULL, time INTEGER NOT NULL,
      patience INTEGER NOT NULL, ends INTEGER NOT NULL, undoes INTEGER, is_running INTEGER NOT NULL);
    CREATE INDEX turns_by_session ON turns (project, session, ends);

    -- One change of one file. Steps and entries share their ids. A step `has_entry` if an open document recorded it too.
    CREATE TABLE steps (
      id INTEGER PRIMARY KEY, project INTEGER NOT NULL REFERENCES projects ON DELETE CASCADE, path BLOB NOT NULL,
      time INTEGER NOT NULL, added INTEGER NOT NULL, removed INTEGER NOT NULL,
      has_entry INTEGER NOT NULL, is_seen INTEGER NOT NULL,
      before_mode INTEGER, before_content BLOB, before_omission TEXT,
      after_mode INTEGER, after_content BLOB, after_omission TEXT);
    CREATE INDEX steps_by_path ON steps (path, id);
    CREATE INDEX unseen_steps ON steps (path) WHERE NOT is_seen;

    -- An editor's save has no turn. A step with several has an uncertain writer.
    CREATE TABLE writers (
      step INTEGER NOT NULL REFERENCES steps ON DELETE CASCADE, turn INTEGER NOT NULL REFERENCES turns ON DELETE CASCADE,
      PRIMARY KEY (step, turn)) WITHOUT ROWID;
    CREATE INDEX writers_by_turn ON writers (turn);

    """
}
