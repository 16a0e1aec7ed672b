import CaretEditing
import CaretRebase

/// A whole text on its way into a document. It holds only values, so the diffing may be done on any thread.
package struct Replacement: Sendable {
  /// A replacement with its diffs done.
  package struct Prepared: Sendable {
    /// The text that came.
    package internal(set) var incoming: Rope
    let live: Snapshot
    let merge: Merge
    let recall: Recall
    let addressable: EditList
    /// The hunks afterwards, and the generation of those that they were made from.
    let review: (result: Review, generation: Int)?
    let hunks: Reviewing.Hunks

    init(incoming: Rope, live: Snapshot, merge: Merge, remembered: [Rope], reviewing: Reviewing? = nil) {
      self.incoming = incoming
      self.live = live
      self.merge = merge
      recall = Recall(remembered, after: merge.change)
      addressable = merge.change.addressableEdits
      hunks = reviewing?.hunks ?? .none
      review = reviewing.map { ($0.after(merge.change), $0.review.generation) }
    }
  }

  let live: Snapshot
  /// Finds the change from the base, or else from the live text.
  let change: @Sendable (Rope) -> TextChange
  /// Nil if the text is to take the place of the live one.
  let base: Rope?
  /// The changes from the base to the live text, where they are known.
  let typed: [EditList]?
  let remembered: [Rope]
  let reviewing: Reviewing

  /// A merge and its audit read each text several times.
  package static func cost(live: Int, text: Int, base: Int?) -> Int {
    base.map { 4 * (live + text + $0) } ?? live + text
  }

  package func prepared(makingHunks: Bool = true) -> Prepared {
    let incoming = change(base ?? live.text)
    let merge = Merge(
      incoming, into: live.text, editedBy: base.map { edits(from: $0, to: live.text, known: typed) } ?? EditList())
    return Prepared(
      incoming: incoming.after, live: live, merge: merge, remembered: remembered,
      reviewing: makingHunks ? reviewing : nil)
  }
}

func edits(from base: Rope, to live: Rope, known: [EditList]?) -> EditList {
  known.map { .composing($0[...]) } ?? TextChange(from: base, to: live).edits
}

extension Merge {
  /// This merge, with the conflicts of the `earlier` one whose result was its replacement.
  func keepingConflicts(of earlier: Merge) -> Merge {
    let shift = TextChange(adjustments, in: earlier.change.after)
    var carried = earlier.conflicts
    for index in carried.indices { carried[index].range = shift.carry(Selection(carried[index].range)).range }
    let all = (carried + conflicts).sorted { $0.range.lowerBound < $1.range.lowerBound }
    return Merge(change: change, conflicts: all, adjustments: adjustments)
  }
}

extension Document {
  /// With a `base`, what was typed since then is kept.
  package func replacement(with text: ArraySlice<UInt8>, from base: Snapshot? = nil) -> Replacement {
    replacement(from: base) { TextChange(from: $0, to: text) }
  }

  /// The same for a change of `base` that is known already.
  package func replacement(by change: TextChange, from base: Snapshot) -> Replacement {
    replacement(from: base) { _ in change }
  }

  private func replacement(from base: Snapshot?, _ change: @escaping @Sendable (Rope) -> TextChange) -> Replacement {
    Replacement(
      live: snapshot, change: change, base: base?.text, typed: base.flatMap(changes), remembered: remembered,
      reviewing: Reviewing(review: review, hunks: base == nil ? .undoings(past) : .changes))
  }

  /// Commits a replacement, keeping whatever was typed while it was being prepared.
  package func commit(_ prepared: Replacement.Prepared, by author: Author?, cause: Cause)
    throws(WorkspaceError) -> (conflicts: [Merge.Conflict], events: [Event])
  {
    var merge = prepared.merge
    let isCurrent = prepared.live.revision == revision
    if !isCurrent {
      let meanwhile = edits(from: prepared.live.text, to: text, known: changes(since: prepared.live))
      merge = Merge(merge.change, into: text, editedJustNowBy: meanwhile).keepingConflicts(of: merge)
    }
    let change = merge.change
    let conflicts = merge.conflicts
    let source = cause.label(of: author)
    let review = cause != .opening ? review(after: merge, of: prepared, source: source) : nil
    let events = try commit(
      Transaction(
        change: change, author: author, cause: cause, recall: isCurrent ? prepared.recall : Recall(),
        addressable: isCurrent ? prepared.addressable : nil, review: review))
    return (conflicts, events + report(conflicts, cause: cause, by: author))
  }

  /// A text that has no base in common with this one, as a single conflict; none if they are equal.
  package func conflicts(with other: ArraySlice<UInt8>) -> [Merge.Conflict] {
    let edits = TextChange(from: text, to: other).edits
    guard let start = edits.first?.range.lowerBound, let end = edits.last?.range.upperBound else { return [] }
    return [Merge.Conflict(range: start..<end, base: [], incoming: other.dropFirst(start).dropLast(text.count - end))]
  }

  /// The earlier texts to which some selection or mark could still return.
  var remembered: [Rope] {
    var texts: [Rope] = []
    for view in views {
      for text in view.editor.rememberedTexts where !texts.contains(where: text.isIdentical) {
        texts.append(text)
        if texts.count == Recall.mostTexts { return texts }
      }
    }
    return texts
  }
}
