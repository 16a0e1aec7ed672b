import CaretRebase
import CaretStorage
import CaretSystem
import CaretWorkspace

/// The hunks of a closed file are those that it had at its closing, and then one set for each step since.
package struct ClosedReview: Sendable {
  private let path: FilePath
  private let stored: StoredHunks?
  private let steps: [(before: TextFile, after: TextFile, source: String?)]

  /// Nil if there is nothing. It only reads the journal: the diffs wait for `hunks`.
  package init?(of path: FilePath, in store: JournalStore) throws {
    self.path = path
    var (name, unseen) = (path, try store.unseenSteps(of: path))
    var later: [Step] = []
    // Back through its renames, to the name under which it was last reviewed.
    while later.count < Self.mostSteps, let index = unseen.lastIndex(where: { $0.before == nil }),
      let deletion = try store.deletion(renamedBy: unseen[index])
    {
      later = unseen[index...] + later
      (name, unseen) = (deletion.path, try store.unseenSteps(of: deletion.path).filter { $0.id < deletion.id })
    }
    stored = try store.hunks(of: name)
    steps = try (unseen + later).suffix(Self.mostSteps).compactMap { step in
      guard let before = try store.text(of: step.before, at: path), let after = try store.text(of: step.after, at: path)
      else { return nil }
      let source = try store.source(of: step)
      return (before, after, ["git", "undo"].contains(source) ? nil : source)
    }
    if stored == nil && steps.allSatisfy({ $0.source == nil }) { return nil }
  }

  private static let mostSteps = 32

  /// What the user has committed since is reviewed.
  package func hunks() -> KeptHunks {
    let all = steps.reduce(stored.map(KeptHunks.init) ?? KeptHunks([], in: Rope())) {
      $0.following(TextChange(from: Rope($1.before.text), to: $1.after.text), source: $1.source)
    }
    guard all.items.contains(where: { $0.kind == .change }),
      let committed = Git.committedText(of: path, in: steps.last?.after.encoding ?? .utf8)
    else { return all }
    return all.endingChanges(in: committed)
  }
}

extension Journal {
  /// Ends some of the change hunks of a file that nobody has open, and gives their count.
  ///
  /// - Parameter choice: given the text that they lie in, it tells by their ranges which ones.
  package func keepChanges(of path: FilePath, where choice: (Rope) -> (Range<Int>) -> Bool) throws -> Int {
    guard let all = try (read { try ClosedReview(of: path, in: $0) } ?? nil)?.hunks() else { return 0 }
    let rest = all.keepingChanges(where: choice(all.text))
    try write {
      try $0.replaceHunks(of: path, with: StoredHunks(rest))
      try $0.markStepsSeen(of: path)
    }
    return all.items.count - rest.items.count
  }
}
