import CaretText
import CaretWorkspace

/// What the daemon remembers for agents, whose hooks are processes that last a moment. It holds texts, never documents,
/// so a note keeps no document open and outlives a closed one.
final class AgentNotes {
  struct Key: Hashable {
    let session: String
    let location: Location
  }

  /// What one agent knows of one file.
  struct Note {
    /// The file as it last read or wrote it.
    var known: Rope?
    /// The file as it was before the tool that is running.
    var before: Rope?

    fileprivate var size: Int { (known?.count ?? 0) + (before?.count ?? 0) }
  }

  /// Beyond this many notes, or this many bytes of their texts, the oldest are forgotten.
  private static let noteLimit = 1000
  private static let byteLimit = 64 << 20

  /// Oldest first.
  private var notes: [(key: Key, note: Note)] = []

  subscript(key: Key) -> Note {
    get { notes.last { $0.key == key }?.note ?? Note() }
    set {
      notes.removeAll { $0.key == key }
      var size = notes.reduce(newValue.size) { $0 + $1.note.size }
      while !notes.isEmpty && (notes.count >= Self.noteLimit || size > Self.byteLimit) {
        size -= notes.removeFirst().note.size
      }
      notes.append((key, newValue))
    }
  }
}
