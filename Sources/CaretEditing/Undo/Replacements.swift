import CaretRebase
import CaretText

/// The last replacements that a view has seen, for `revertReplacement`.
struct Replacements: Sendable {
  /// Beyond either limit the oldest go. The newest always stays, however large.
  static let countLimit = 32
  static let byteLimit = 32 << 20

  private struct Entry {
    let id: Int
    let before: Rope
    let after: Rope
    var isReverted = false
    /// Whether a revert has found nothing of it to take back, as when later typing lay on it.
    var wasInVain = false
  }

  private var entries: [Entry] = []

  mutating func note(_ change: TextChange) {
    entries.append(Entry(id: (entries.last?.id ?? 0) + 1, before: change.before, after: change.after))
    var bytes = entries.reduce(0) { $0 + $1.before.count + $1.after.count }
    while entries.count > Self.countLimit || (entries.count > 1 && bytes > Self.byteLimit) {
      let oldest = entries.removeFirst()
      bytes -= oldest.before.count + oldest.after.count
    }
  }

  /// The change of `text` that takes back the newest `count` that still stand, and keeps every other edit since.
  ///
  /// One with nothing to take back counts the first time. After that it is passed over, until it has something again.
  mutating func reversal(count: Int, in text: Rope) -> (change: TextChange, ids: [Int])? {
    var total: TextChange?
    var ids: [Int] = []
    var remaining = count
    for (index, entry) in entries.enumerated().reversed() where remaining > 0 && !entry.isReverted {
      let live = total?.after ?? text
      let since = TextChange(from: entry.after, to: live.bytes[...]).edits
      let back = TextChange(from: since.isEmpty ? live : entry.after, to: entry.before.bytes[...])
      let change = Merge(back, into: live, editedBy: since).change
      entries[index].wasInVain = change.changesNothing
      if !(change.changesNothing && entry.wasInVain) { remaining -= 1 }
      if change.changesNothing { continue }
      total = total?.composed(with: change) ?? change
      ids.append(entry.id)
    }
    return total.map { ($0, ids) }
  }

  /// Each id is that of a replacement which was just reverted, or whose revert was just undone or redone.
  mutating func toggle(_ ids: [Int]) {
    for id in ids {
      if let index = entries.firstIndex(where: { $0.id == id }) { entries[index].isReverted.toggle() }
    }
  }
}

extension EditingState {
  mutating func revertReplacements(count: Int, in context: EditingContext) throws(EditingError) -> Outcome {
    var tried = replacements
    guard let (change, ids) = tried.reversal(count: count, in: context.text) else {
      replacements = tried
      return conclude(draft(context))
    }
    let outcome = try perform(change, in: context)
    replacements = tried
    replacements.toggle(ids)
    if outcome.change != nil { undoHistory.markNewest(asReverting: ids) }
    return outcome
  }
}
