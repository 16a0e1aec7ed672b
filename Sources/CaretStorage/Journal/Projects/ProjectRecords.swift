import CaretSystem

/// What stood at a path at one time.
package struct FileVersion: Hashable, Sendable {
  /// The values are those of `stat`.
  package enum Kind: Int, Sendable {
    case file = 0o100000
    case link = 0o120000
    case folder = 0o40000
  }

  /// Why the journal does not have a file's bytes.
  package enum Omission: String, Sendable {
    case secret, tooLarge, unreadable
    /// Git ignored it until then.
    case ignored
    /// Too much changed at once for the journal's bound.
    case noRoom
    /// Git no longer had them, or they were erased.
    case lost
  }

  package var kind: Kind
  package var permissions: UInt32
  /// Git's id for the bytes, or for a link's target. With an `omission` it only tells this file from others.
  package var content: [UInt8]
  package var omission: Omission?

  package init(_ kind: Kind, permissions: UInt32, content: [UInt8] = [], omission: Omission? = nil) {
    self.kind = kind
    self.permissions = permissions
    self.content = content
    self.omission = omission
  }

  /// Whether its bytes can be asked for.
  package var hasContent: Bool { kind != .folder && omission == nil }
}

/// A file or a folder as it was last seen.
package struct KnownFile: Equatable, Sendable {
  /// Nil if git ignores it.
  package var version: FileVersion?
  package var size = 0
  /// Made of its inode, size and time of writing, which a rename leaves alone.
  package var identity = 0
  /// Its change time in nanoseconds; 0 if it was so young that it may have changed again within the clock's tick.
  package var changed = 0

  package init(_ version: FileVersion?) { self.version = version }
}

/// One change of one file of a project.
package struct Step: Sendable {
  package var id = 0
  package var path: FilePath
  package var time = 0
  /// Nil where nothing stood.
  package var before: FileVersion?
  package var after: FileVersion?
  /// Counts of lines.
  package var added = 0
  package var removed = 0
  /// None for an editor's save, and several if the writer is uncertain.
  package var turns: [Int] = []
  /// Whether an open document has recorded it too.
  package var hasEntry = false
  /// Whether its hunks have been in a document.
  package var isSeen = false

  package init(_ path: FilePath, from before: FileVersion?, to after: FileVersion?) {
    self.path = path
    self.before = before
    self.after = after
  }
}

/// What one writer did at one go.
package struct Turn: Equatable, Sendable {
  package let id: Int
  package let source: String
  package let label: String
  /// When it began.
  package let time: Int
}

/// Somebody whose changes go into one turn.
package struct Writer: Hashable, Sendable {
  package var session: String
  package var source: String
  /// For the turn, if it has yet to begin.
  package var label: String
  /// Its turn ends after this many milliseconds with no word from it.
  package var patience: Int
  /// The turn that it takes back.
  package var undoes: Int?

  package init(session: String, source: String, label: String = "", patience: Int) {
    self.session = session
    self.source = source
    self.label = label
    self.patience = patience
  }
}
