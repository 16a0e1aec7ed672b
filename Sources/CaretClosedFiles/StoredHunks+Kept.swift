import CaretRebase
import CaretStorage
import CaretSystem
import CaretText
import CaretWorkspace

/// Stands before the stored kind of a hunk that an unsaved change has ended.
private let endedMark = "ended "

extension KeptHunks {
  /// A kind that only a later version knows is left out.
  package init(_ stored: StoredHunks) {
    let items = stored.hunks.compactMap { hunk -> Item? in
      let isEnded = hunk.kind.hasPrefix(endedMark)
      guard let kind = Hunk.Kind(rawValue: String(hunk.kind.dropFirst(isEnded ? endedMark.count : 0))) else {
        return nil
      }
      var item = Item(kind: kind, source: hunk.source, range: hunk.range, other: hunk.other)
      item.isEnded = isEnded
      return item
    }
    self.init(items, in: stored.text)
  }
}

extension StoredHunks {
  package init(_ kept: KeptHunks) {
    let hunks = kept.items.map {
      Hunk(kind: ($0.isEnded ? endedMark : "") + $0.kind.rawValue, source: $0.source, range: $0.range, other: $0.other)
    }
    self.init(hunks, in: kept.text)
  }
}

extension JournalStore {
  /// Adds to the hunks of a file that nobody has open the conflicts of a merge, whose result the file now holds.
  package func keepConflicts(of merge: Merge, source: String, in path: FilePath) throws {
    guard !merge.conflicts.isEmpty else { return }
    let text = merge.change.after
    let new = KeptHunks(conflictsOf: merge, source: source)
    let all = try hunks(of: path).map { KeptHunks($0).joined(with: new, in: text) } ?? new
    try replaceHunks(of: path, with: StoredHunks(all))
  }
}
