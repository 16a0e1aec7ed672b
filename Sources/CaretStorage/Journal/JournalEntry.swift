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
    /// Milliseconds since 1970.
    package var time: Int

    package init(_ kind: Kind, source: String, author: String?, time: Int) {
      self.kind = kind
      self.source = source
      self.author = author
      self.time = time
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
  package func merged(with present: Rope) -> Merge { merge(present, into: text) }

  /// The other way round: where the two disagree, `present` stays.
  package func merged(into present: Rope) -> Merge { merge(text, into: present) }

  /// Whether `present` has all that was unsaved, so that there is nothing to recover.
  package func isHeld(by present: Rope) -> Bool {
    guard text != present else { return true }
    // An empty file may be half of a write.
    guard base != present && !present.isEmpty else { return false }
    let isPresent = { (merge: Merge) in merge.conflicts.isEmpty && merge.change.after == present }
    return isPresent(merged(with: present)) || isPresent(merged(into: present))
  }

  private func merge(_ incoming: Rope, into live: Rope) -> Merge {
    Merge(TextChange(from: base, to: incoming.bytes[...]), into: live, editedBy: EditList(from: base, to: live))
  }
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

extension EditList {
  /// Found by a diff, unless the texts are equal.
  init(from before: Rope, to after: Rope) {
    self = before == after ? EditList() : TextChange(from: before, to: after.bytes[...]).edits
  }
}
