import CaretRebase

/// How a document's hunks begin and end.
extension Document {
  /// Which of a hunk's texts is to stay.
  package enum Choice: String, CaseIterable, Sendable {
    case current, other
  }

  /// Ends the chosen hunks. Swapping their texts makes no new ones.
  package func resolve(using choice: Choice, by author: Author, where isChosen: (Hunk) -> Bool)
    throws(WorkspaceError) -> [Event]
  {
    let chosen = review.hunks.filter(isChosen)
    let ids = Set(chosen.map(\.id))
    var rest = review
    var total: TextChange?
    var conflicts: [KeptHunks] = []
    // Hunks that overlap take turns: changes first, since each holds the live side of the conflicts in it.
    while choice == .other, case let turn = rest.hunks.filter({ ids.contains($0.id) }).apart, !turn.isEmpty {
      let since = total == nil ? turn.filter { $0.kind != .conflict }.map(\.revision).min() : nil
      let merge = turn.swapping(in: total?.after ?? text, typed: since.map(past.untyping) ?? [])
      let change = merge.change
      conflicts.append(KeptHunks(conflictsOf: merge, source: Cause.review.label))
      let taken = Set(turn.map(\.id))
      rest.remove { taken.contains($0.id) }
      rest = rest.following(change)
      total = total?.composed(with: change) ?? change
    }
    rest.remove { ids.contains($0.id) }
    let events = try commit(
      Transaction(
        change: total ?? TextChange(EditList(), in: text), author: author, cause: .review,
        review: review.leaving(rest, of: text)))
    if events.isEmpty { review.remove { ids.contains($0.id) } }
    if choice == .other && chosen.contains(where: { $0.kind == .conflict }) { state.ledger.agree(snapshot) }
    for kept in conflicts { review.adopt(kept.carried(onto: text).hunks) }
    return events + [.reviewed(original)]
  }

  /// Makes hunks of conflicts, and tells every client of them.
  package func report(_ conflicts: [Merge.Conflict], cause: Cause, by author: Author? = nil) -> [Event] {
    guard !conflicts.isEmpty else { return [] }
    review.add(conflicts, source: cause.label(of: author), in: text, areOfFile: cause == .disk)
    return buffers.flatMap { $0.report(conflicts) } + [.reviewed(original)]
  }

  /// Makes a conflict wherever `other` differs, for when it is not known which of the two texts was meant.
  package func offer(_ other: Rope, onlyWhereItHasMore: Bool) -> [Event] {
    let open = review.hunks.filter { $0.kind == .conflict }.map(\.span)
    let offers = Merge(change: TextChange(EditList(), in: text)).offering(other, onlyWhereItHasMore: onlyWhereItHasMore)
    return report(offers.conflicts.filter { !open.touch($0.range) }, cause: .opening)
  }

  /// The text with every hunk's other text. A conflict inside another hunk goes with that.
  package var otherText: Rope { text.applying(EditList(review.hunks.flatMap(\.pieces).apart)) }

  /// Ends the change hunks whose lines are the same in `committed`, the file as the user has just committed it.
  package func endChanges(in committed: ArraySlice<UInt8>) -> [Event] {
    let uncommitted = text.ranges(differingFrom: committed)
    let generation = review.generation
    review.remove { [text] hunk in
      guard hunk.kind == .change, case let lines = hunk.lines(in: text) else { return false }
      return !uncommitted.touch(lines.isEmpty ? lines : lines.dropLast())
    }
    return review.generation == generation ? [] : [.reviewed(original)]
  }

  /// The hunks after `merge`, which is the prepared one with what was typed meanwhile.
  func review(after merge: Merge, of prepared: Replacement.Prepared, source: String) -> Review {
    var result: Review
    if let ready = prepared.review, ready.generation == review.generation {
      result = ready.result
      if prepared.live.revision != revision {
        result = result.following(TextChange(merge.adjustments, in: prepared.merge.change.after))
      }
    } else {
      var hunks = prepared.hunks
      if case .undoings = hunks { hunks = .undoings(past) }
      result = Reviewing(review: review, hunks: hunks).after(merge.change)
    }
    for index in result.hunks.indices where result.hunks[index].source == nil {
      (result.hunks[index].source, result.hunks[index].revision) = (source, revision)
    }
    return result
  }
}

/// What a replacement needs to make its hunks on any thread.
struct Reviewing: Sendable {
  /// Which it makes.
  enum Hunks {
    case none, changes
    /// Changes, and `undone` ones where it takes back what was saved.
    case undoings(Past)
  }

  let review: Review
  let hunks: Hunks

  func after(_ change: TextChange) -> Review {
    var result = review
    switch hunks {
    case .none:
      let edited = review.hunks.isEmpty ? [] : change.edits.map(\.range)
      result.remove { $0.kind == .change && edited.touch($0.span) }
      result = result.following(change)
    case .changes: result = review.replacing(by: change, over: nil)
    case .undoings(let past): result = review.replacing(by: change, over: past)
    }
    result.findHomes(after: change, of: review.hunks)
    return result
  }
}

extension [Hunk] {
  /// Puts their other texts in place, as a tool would that had not seen what was typed since they came.
  ///
  /// - Parameter typed: the edits that take that typing out, as far as the ledger knows it.
  fileprivate func swapping(in text: Rope, typed: [Edit]) -> Merge {
    let swap = TextChange(EditList(sortedPieces), in: text)
    let inside = compactMap { hunk in hunk.untyped.map { Edit(hunk.span, text: $0) } }
    let taken = (inside + swap.edits.filter { !$0.range.isEmpty }).map(\.range)
    // What was erased and put back is not typed.
    let beside = EditList(typed.apart).narrowed(in: text) { !$0.range.isEmpty && !$0.text.isEmpty }.filter { edit in
      // An erasure at a hunk's edge may have begun inside it.
      !taken.contains { edit.range.isEmpty ? $0.touches(edit.range) : $0.overlaps(edit.range) }
    }
    guard case let untyping = EditList((inside + beside).apart), !untyping.isEmpty else { return Merge(change: swap) }
    let base = text.applying(untyping)
    let other = swap.after.applying(EditList(beside.apart).transformed(over: swap.edits, .left))
    let typing = untyping.inverted(in: text).narrowed(in: base) { _ in true }
    let merge = Merge(TextChange(from: base, to: other.bytes[...]), into: text, editedBy: typing)
    guard inside.isEmpty && merge.conflicts.isEmpty && merge.change.after != swap.after else { return merge }
    // Typing may go with its block, but the words are those that the hunks showed.
    let words = [merge.change.after, swap.after].map {
      $0.bytes.split(whereSeparator: \.isWhitespace).map(\.hashValue).sorted()
    }
    return words[0] == words[1] ? merge : Merge(change: swap)
  }

  /// As many as do not overlap, and conflicts only if there is nothing else.
  fileprivate var apart: [Hunk] {
    let changes = filter { $0.kind != .conflict }
    var result: [Hunk] = []
    for hunk in changes.isEmpty ? self : changes where hunk.start >= result.last?.span.upperBound ?? 0 {
      result.append(hunk)
    }
    return result
  }
}

extension [Edit] {
  /// In order, without those that overlap an earlier one.
  fileprivate var apart: [Edit] {
    sorted { ($0.range.lowerBound, $0.range.upperBound) < ($1.range.lowerBound, $1.range.upperBound) }.reduce(into: [])
    {
      if $1.range.lowerBound >= $0.last?.range.upperBound ?? 0 { $0.append($1) }
    }
  }
}
