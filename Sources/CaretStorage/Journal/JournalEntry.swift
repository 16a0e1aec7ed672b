import CaretRebase
import CaretSystem
import CaretText

/// One step in a file's history.
package struct JournalEntry: Equatable, Sendable {
  package enum Kind: String, Sendable {
    /// The text as opened. Its edits are what changed while the file was closed.
    case opened
    /// A run of keys and commands.
    case typing
    case replacement
    case disk
  }

  /// Who made a change, how, and when.
  package struct Origin: Equatable, Sendable {
    package var kind: Kind
    /// The word that clients were told.
    package var source: String
    /// What the client called itself.
    package var author: String?
    /// Who made it, if that author can outlast the daemon.
    package var session: String?
    /// Milliseconds since 1970.
    package var time: Int
    /// The file's at that time. It is stored, but only `JournalStore.encoding` reads it.
    package var encoding: FileEncoding?

    package init(_ kind: Kind, source: String, author: String?, time: Int) {
      self.kind = kind
      self.source = source
      self.author = author
      self.time = time
    }

    /// Tells two sessions of one program apart.
    package var sessionLabel: String? {
      session.map { String(String($0.utf8.stableHash | 1 << 63, radix: 16).suffix(6)) }
    }

    package static func opening(by author: String?, time: Int) -> Origin {
      Origin(.opened, source: "open", author: author, time: time)
    }
  }

  package let id: Int
  package let path: FilePath
  package let origin: Origin
  /// Counts of lines.
  package let added: Int
  package let removed: Int
}

/// Text that was never saved, because its editor or the daemon died.
package struct UnsavedText: Sendable {
  package let id: Int
  /// The last change that it had.
  package let entry: JournalEntry
  package let text: Rope
  /// What the file held then.
  package let base: Rope

  /// This text with all that changed in the file since. Where the two disagree, this one stays.
  ///
  /// An empty file says nothing: it may be half of a write, or a shell has just emptied it to put this text there.
  package func recovered(over present: Rope?) -> Merge {
    Merge(present.flatMap { $0.isEmpty ? nil : $0 } ?? base, into: text, from: base)
  }

  /// Whether `present` has all that was unsaved, so that there is nothing to recover.
  package func isHeld(by present: Rope) -> Bool {
    guard text != present else { return true }
    // An empty file may be half of a write.
    guard base != present && !present.isEmpty else { return false }
    let isPresent = { (merge: Merge) in merge.conflicts.isEmpty && merge.change.after == present }
    return isPresent(recovered(over: present)) || isPresent(Merge(text, into: present, from: base))
  }
}

/// What people and agents did to a file lately, oldest first.
package struct RecentChanges: Sendable {
  package typealias Change = (author: String, time: Int, before: Rope, after: Rope)

  /// Those of which nobody need say who made them.
  package var saved: [Change] = []
  package var unsaved: [Change] = []
  /// The text after the file's last entry.
  package var last = Rope()

  package init() {}
}

/// The hunks of a file that outlast its document.
package struct StoredHunks: Equatable, Sendable {
  package struct Hunk: Equatable, Sendable {
    package var kind: String
    package var source: String
    package var range: Range<Int>
    package var other: ArraySlice<UInt8>

    package init(kind: String, source: String, range: Range<Int>, other: ArraySlice<UInt8>) {
      self.kind = kind
      self.source = source
      self.range = range
      self.other = other
    }
  }

  package var hunks: [Hunk]
  /// The text that their ranges lie in.
  package var text: Rope

  package init(_ hunks: [Hunk], in text: Rope) {
    self.hunks = hunks
    self.text = text
  }
}

extension Merge {
  /// Of two texts that were both made from `base`. Where they disagree, `live` stays.
  package init(_ incoming: Rope, into live: Rope, from base: Rope) {
    self.init(TextChange(from: base, to: incoming.bytes[...]), into: live, editedBy: EditList(from: base, to: live))
  }
}

extension EditList {
  /// Found by a diff, unless the texts are equal.
  init(from before: Rope, to after: Rope) {
    self = before == after ? EditList() : TextChange(from: before, to: after.bytes[...]).edits
  }
}
