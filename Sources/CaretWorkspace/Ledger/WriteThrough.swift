import CaretRebase

/// A replacement that goes to the file as well, without the unsaved typing. It holds only values, so the merging may be
/// done on any thread.
///
///     document   saved + typing ──▶ saved + typing + change
///     file       saved          ──▶ saved          + change
package struct WriteThrough: Sendable {
  package struct Prepared: Sendable {
    /// For a commit that leaves the file alone.
    package let replacement: Replacement.Prepared
    /// What the file is to hold; nil if the change cannot stand without the typing.
    package let fileText: Rope?

    let holds: Set<Int>

    /// What it does to the document.
    package var change: TextChange { replacement.merge.change }

    /// For a commit once the file holds `text`.
    package func fileChange(to text: Rope, by author: Author) -> FileChange.Prepared {
      var written = replacement
      written.incoming = text
      return FileChange.Prepared(replacement: written, author: author, holds: holds)
    }
  }

  private let replacement: Replacement
  private let saved: Rope
  private let holds: Set<Int>

  package init(_ replacement: Replacement, toFileOf document: Document) {
    self.replacement = replacement
    saved = document.saved?.text ?? Rope()
    holds = document.state.ledger.newest?.holds ?? []
  }

  package func prepared() -> Prepared {
    let prepared = replacement.prepared()
    return Prepared(replacement: prepared, fileText: withoutTyping(prepared.merge.change), holds: holds)
  }

  /// Merges the change with the taking back of the typing. A merge may let one side stand for both, so the outcome
  /// counts only if the file gains and loses just what the document does.
  private func withoutTyping(_ change: TextChange) -> Rope? {
    if change.before == saved { return change.after }
    if change.changesNothing || change.after == saved { return saved }
    let untyping = TextChange(from: change.before, to: saved).edits
    let merge = Merge(change, into: saved, editedBy: untyping)
    if merge.conflicts.allSatisfy(\.isRename) && !merge.change.changesNothing && merge.change.balance == change.balance
    {
      return merge.change.after
    }
    return change.insertions(aheadOf: untyping).map { saved.applying($0.transformed(over: untyping, .left)) }
  }
}

extension TextChange {
  /// This change as insertions of lines just before typed ones, if it can be read so. A new function that starts as the
  /// next one does seems to lie inside that one.
  fileprivate func insertions(aheadOf untyping: EditList) -> EditList? {
    var slid = EditList()
    var done = 0
    for edit in edits {
      let place = edit.range.lowerBound
      let index = untyping.partitionPoint { $0.range.upperBound > place }
      guard edit.range.isEmpty, index < untyping.count else { return nil }
      let start = untyping[index].range.lowerBound
      guard done <= start, start <= place, start == 0 || before.byte(at: start - 1) == .lf else { return nil }
      let inserted = start + slid.growth..<start + slid.growth + edit.text.count
      guard
        after.bytes(in: inserted.upperBound..<inserted.upperBound + place - start) == before.bytes(in: start..<place),
        after.byte(at: inserted.upperBound - 1) == .lf
      else { return nil }
      slid.append(start..<start, copying: inserted, of: after)
      done = place + 1
    }
    return slid
  }

  /// For each value of a byte, how many more the text has afterwards. A merge adapts blanks and commas, so those are
  /// not counted.
  fileprivate var balance: [Int] {
    var counts = [Int](repeating: 0, count: 256)
    edits.forEachEdit { range, inserted in
      for byte in inserted { counts[Int(byte)] += 1 }
      before.forEachChunk(in: range) { for byte in $0 { counts[Int(byte)] -= 1 } }
    }
    for byte in " \t\r\n,".utf8 { counts[Int(byte)] = 0 }
    return counts
  }
}
