import CaretRebase

/// A document as it is at one moment, with what is known of how it came about. It holds only values, so any thread may
/// work on it.
struct Past: Sendable {
  /// Changes that follow one another, and are merged as one.
  struct Step: Sendable {
    var before: Snapshot
    var after: Snapshot
    /// Whether the file returns to a version from before this was typed. A deletion of text which that version lacks
    /// in part, such as a conflict's markers with one of its sides, then stays behind with its own version. What was typed in the place of such text is a conflict.
    var isCarriedBack = false
  }

  /// Beyond this many steps, the unsaved layers are carried from the newest version as one.
  private static let mostSteps = 8

  let ledger: Ledger
  let history: History
  let live: Snapshot
  let now: Int

  /// The file's text; for a document with no file, its own first text.
  var file: Rope { ledger.newest?.file.text ?? ledger.layers.first?.before.text ?? live.text }

  /// Those that were made, if the history still has them; else a diff's.
  func edits(of step: Step) -> EditList {
    guard !step.before.text.isIdentical(to: step.after.text) else { return EditList() }
    let known = step.before.revision.flatMap { first in
      step.after.revision.flatMap { first <= $0 ? history.last((live.revision ?? 0) - first)?.prefix($0 - first) : nil }
    }
    return CaretWorkspace.edits(from: step.before.text, to: step.after.text, known: known?.map(\.edits))
  }

  func steps(_ layers: some Sequence<Ledger.Layer>, after first: Step? = nil) -> [Step] {
    layers.reduce(into: first.map { [$0] } ?? []) { steps, layer in
      if let last = steps.last, last.after.text.isIdentical(to: layer.before.text),
        last.isCarriedBack == layer.isCarriedBack
      {
        steps[steps.count - 1].after = layer.after
      } else {
        steps.append(Step(before: layer.before, after: layer.after, isCarriedBack: layer.isCarriedBack))
      }
    }
  }

  /// Merges each step into `text` in turn, from its own base. The result has the last step's change, and the adjustments of
  /// all, which lead from `text`.
  func carry(_ steps: [Step], onto text: ArraySlice<UInt8>) -> Merge? {
    steps.reduce(nil) { earlier, step in
      let incoming = TextChange(from: step.before.text, to: earlier?.change.after.bytes[...] ?? text)
      let all = edits(of: step)
      let merging = { (own: EditList) in
        Merge(incoming, into: own.count == all.count ? step.after.text : step.before.text.applying(own), editedBy: own)
      }
      let whole = step.isCarriedBack ? EditList(all.filter { incoming.keeps($0.range) }) : all
      let own = step.isCarriedBack ? EditList(all.filter { !$0.text.isEmpty || incoming.keeps($0.range) }) : all
      let merge = own.count == whole.count ? merging(own) : merging(own).offering(merging(whole).change.after)
      guard let earlier else { return merge }
      return Merge(
        change: merge.change, conflicts: merge.keepingConflicts(of: earlier).conflicts,
        adjustments: earlier.adjustments.composed(with: merge.adjustments))
    }
  }

  /// The same, as a change of the document.
  func merge(_ steps: [Step], onto text: ArraySlice<UInt8>) -> Merge {
    let isWhole = steps.last.map { $0.after.text.isIdentical(to: live.text) && !$0.isCarriedBack } ?? false
    let merge = carry(steps + (isWhole ? [] : [Step(before: live, after: live)]), onto: text)
    return merge?.withoutEchoes(of: ledger.versions.suffix(Self.mostSteps).map(\.file.text))
      ?? Merge(change: TextChange(from: live.text, to: text))
  }

  /// The unsaved layers, in the fewest steps that bring no conflict of another version along. If the file returns to a
  /// version, they start there, so what stood on that version returns exactly.
  ///
  /// - Returns: also whether the newest version's conflicts are made anew by them, and the first layer that is carried back.
  func unsavedSteps(onto text: ArraySlice<UInt8>) -> (steps: [Step], redoesConflicts: Bool, backFrom: Int?) {
    guard let newest = ledger.newest else { return ([Step(before: Snapshot(text: Rope()), after: live)], false, nil) }
    let unsaved = ledger.unsaved
    let sinceSaving = ledger.versions[(ledger.versions.lastIndex(where: \.isAgreedTo) ?? 0)...].reversed().prefix {
      $0.holds.isSuperset(of: newest.holds) && $0.holds.isDisjoint(with: unsaved.lazy.map(\.id))
    }
    let known = unsaved.isEmpty ? nil : sinceSaving.firstIndex { $0.file.text.equals(text) }
    let direct = ([Step(before: newest.file, after: live)], false, Int?.none)
    guard known != nil || newest.document == nil else { return direct }
    let start = sinceSaving[(known ?? sinceSaving.startIndex)...].first { $0.document != nil }
    let first = start.flatMap { version in version.document.map { Step(before: version.file, after: $0) } }
    var carried = unsaved.filter { $0.id >= start?.nextLayer ?? 0 }
    let backFrom = known.flatMap { known in carried.first { $0.id >= sinceSaving[known].nextLayer }?.id }
    for index in carried.indices where carried[index].id >= backFrom ?? .max { carried[index].isCarriedBack = true }
    let steps = steps(carried, after: first)
    return known != nil || steps.count <= Self.mostSteps ? (steps, true, backFrom) : direct
  }
}

extension Merge.Conflict {
  /// The same whenever the same two changes meet.
  var key: Int {
    var hasher = Hasher()
    hasher.combine(base)
    hasher.combine(incoming)
    return hasher.finalize()
  }
}

extension TextChange {
  /// Whether all of some text is still there, but for its whitespace.
  fileprivate func keeps(_ range: Range<Int>) -> Bool {
    let written = { (range: Range<Int>) in before.bytes(in: range).count { !$0.isWhitespace } }
    return map.parts(of: range).reduce(0) { $0 + written($1.old..<$1.oldEnd) } == written(range)
  }
}
