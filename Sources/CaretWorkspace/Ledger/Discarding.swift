import CaretEditing
import CaretRebase

/// The document without the layers that one author has never saved.
struct Discarding {
  let merge: Merge
  /// The layers that stay unsaved, as they are without the others.
  let rest: [Ledger.Layer]
  /// What tools did inside the text that goes.
  private(set) var kept: [KeptHunks] = []

  init(_ author: Session, in past: Past) throws(WorkspaceError) {
    let unsaved = past.ledger.unsaved
    guard !unsaved.contains(where: { $0.authors.count > 1 && $0.authors.contains(author) }) else {
      throw .changesForgotten
    }
    rest = past.removing(from: unsaved, conflicts: &kept) { $0.authors == [author] && !$0.wasSaved }
    merge = past.merge(past.steps(rest), onto: past.file.bytes[...])
  }
}

extension Past {
  /// Saved layers that the file lacks, as `undone` hunks of its text.
  func leftOut(_ layers: [Ledger.Layer]) -> [KeptHunks] {
    guard let complete = carry(steps(layers), onto: file.bytes[...])?.change.after else { return [] }
    let change = TextChange(from: complete, to: file.bytes[...])
    let items = Passage.all(of: change).filter { !$0.isLayout }.map {
      KeptHunks.Item(
        kind: .undone, source: Cause.disk.label, range: $0.newLines, other: complete.bytes(in: $0.lines)[...])
    }
    return [KeptHunks(items, in: file)]
  }

  /// The layers that stay, each as it would be had those before it that go never been.
  fileprivate func removing(
    from layers: [Ledger.Layer], conflicts: inout [KeptHunks], where goes: (Ledger.Layer) -> Bool
  )
    -> [Ledger.Layer]
  {
    guard !layers.allSatisfy(goes) else { return [] }
    var rest: [Ledger.Layer] = []
    // The text so far without the layers that go, and the edits that lead there from the text with them.
    var (text, back) = (Rope(), EditList())
    for (index, layer) in layers.enumerated() {
      if index == 0 || !layers[index - 1].leads(to: layer) { (text, back) = (layer.before.text, EditList()) }
      let edits = edits(of: Step(before: layer.before, after: layer.after))
      guard !goes(layer) else {
        back = edits.inverted(in: layer.before.text).composed(with: back)
        continue
      }
      var rewritten = layer
      defer {
        rest.append(rewritten)
        text = rewritten.after.text
      }
      guard !back.isEmpty else { continue }
      rewritten.before = Snapshot(text: text)
      if layer.isTyped && back.takeFooting(of: edits, in: layer.before.text) {
        // Typing in a line that goes keeps its line, as under any other change.
        let merge = Merge(
          TextChange(from: layer.before.text, to: text.bytes[...]), into: layer.after.text, editedBy: edits)
        (rewritten.after, back) = (Snapshot(text: merge.change.after), merge.change.edits)
        conflicts.append(KeptHunks(conflictsOf: merge, source: Cause.discard.label))
        continue
      }
      // Keys are transformed. A tool's change, and text that may have moved, are merged.
      let isKeys = layer.isTyped && (edits.allSatisfy(\.range.isEmpty) || edits.allSatisfy(\.text.isEmpty))
      let merge =
        isKeys
        ? nil : Merge(TextChange(from: layer.before.text, to: layer.after.text.bytes[...]), into: text, editedBy: back)
      if let merge, merge.conflicts.isEmpty || !layer.isTyped {
        rewritten.after = Snapshot(text: merge.change.after)
        back = merge.adjustments.narrowingLines(of: layer.after.text)
        conflicts.append(KeptHunks(conflictsOf: merge, source: Cause.discard.label))
      } else {
        rewritten.after = Snapshot(text: text.applying(edits.transformed(over: back, .right)))
        back = back.transformed(over: edits, .left)
      }
    }
    return rest
  }
}

extension EditList {
  /// Whether they remove the line in which some of `typing` stands, or replace the text that it touches. Typed lines stand on
  /// their whole block.
  fileprivate func takeFooting(of typing: EditList, in text: Rope) -> Bool {
    let insertions = typing.filter { !$0.text.isEmpty }.map(\.range)
    if typing.contains(where: { $0.text.contains(where: \.isLineBreak) }) { return true }
    return contains {
      !$0.range.isEmpty && insertions.touch($0.range)
        && (!$0.text.isEmpty || text.line(at: $0.range.lowerBound) != text.line(at: $0.range.upperBound))
    }
  }
}

extension Document {
  /// Whether another client that has the document open has unsaved changes in it.
  package func hasTyping(ofOthersThan client: Client) -> Bool {
    let others = buffers.lazy.map(\.client.session).filter { $0 != client.session }
    return !others.isEmpty && state.ledger.unsaved.contains { $0.authors.contains(where: others.contains) }
  }

  /// Whether a client has changes in it that are unsaved, or were saved a short while ago.
  package func wasChanged(by client: Client) -> Bool {
    state.ledger.layers.contains { $0.authors.contains(client.session) }
  }

  /// Takes back an author's changes since the last save, and keeps everybody else's.
  package func discard(by author: Author) throws(WorkspaceError) -> [Event] {
    let discarding = try Discarding(author.session, in: past)
    let change = discarding.merge.change
    let events = try commit(
      Transaction(change: change, author: author, cause: .discard, recall: Recall(remembered, after: change)))
    return events + finish(discarding, by: author)
  }

  /// Follows the commit that made the text what `discarding` gives.
  func finish(_ discarding: Discarding, by author: Author) -> [Event] {
    let generation = review.generation
    let (earlier, conflicts) = (state.ledger.newest?.conflicts ?? [], discarding.merge.conflicts)
    let keys = Set(conflicts.map(\.key))
    state.ledger.replaceUnsaved(with: discarding.rest, document: snapshot, conflicts: keys)
    review.endConflicts(earlier.subtracting(keys))
    for kept in discarding.kept { review.adopt(kept.carried(onto: text).hunks) }
    reopenHunks { $0.author == author.session || !hasUnsavedChanges }
    let events = report(conflicts.filter { !earlier.contains($0.key) }, cause: .disk)
    return events.isEmpty && review.generation != generation ? [.reviewed(original)] : events
  }
}
