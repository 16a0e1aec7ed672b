import CaretRebase

/// A document's hunks, in a form that outlasts it.
package struct KeptHunks: Sendable {
  package struct Item: Equatable, Sendable {
    package var kind: Hunk.Kind
    package var source: String
    package var range: Range<Int>
    package var other: ArraySlice<UInt8>
    /// An unsaved change has ended it. It is kept for a text that lacks that change.
    package var isEnded = false

    package init(kind: Hunk.Kind, source: String, range: Range<Int>, other: ArraySlice<UInt8>) {
      self.kind = kind
      self.source = source
      self.range = range
      self.other = other
    }

    fileprivate func isSameHunk(as item: Item) -> Bool {
      kind == item.kind && source == item.source && range == item.range && other == item.other
    }
  }

  /// Hand it to `Document.restore`.
  package struct Carried: Sendable {
    let review: Review
    /// Those whose other side the new text has already, or that its unsaved changes have ended.
    let ended: KeptHunks

    /// They have no ids yet.
    package var hunks: [Hunk] { review.hunks }
  }

  package let items: [Item]
  /// The text that their ranges lie in.
  package let text: Rope

  package init(_ items: [Item], in text: Rope) {
    self.items = items
    self.text = text
  }

  /// Taking back one that was typed in would now take the typing too, so it is a conflict.
  package init(keeping hunks: [Hunk], in text: Rope) {
    self.text = text
    items = hunks.map {
      Item(
        kind: $0.untyped == nil ? $0.kind : .conflict, source: $0.source ?? "", range: $0.range(in: text),
        other: $0.other(in: text))
    }
  }

  /// The conflicts of a merge, in its result.
  package init(conflictsOf merge: Merge, source: String) {
    self.init(
      merge.conflicts.map { Item(kind: .conflict, source: source, range: $0.range, other: $0.incoming) },
      in: merge.change.after)
  }

  /// Lasting hunks of `text`, for `init(joining:)`. One that has lost its lines is kept where it had them.
  static func all(_ hunks: [Hunk], in text: Rope) -> [KeptHunks] {
    let away = hunks.compactMap { hunk in
      hunk.home.map { KeptHunks(keeping: [Hunk(kind: hunk.kind, source: hunk.source, pieces: $0.pieces)], in: $0.text) }
    }
    return away + [KeptHunks(keeping: hunks.filter { $0.home == nil }, in: text)]
  }

  /// Puts the hunks of several texts, oldest first, into one. That is the last text, but where only an earlier one
  /// has a hunk. Any thread may do it.
  package init(joining parts: [KeptHunks]) {
    self = parts.dropLast().reversed().reduce(parts.last ?? KeptHunks([], in: Rope())) { later, earlier in
      let edits = TextChange(from: earlier.text, to: later.text.bytes[...]).edits
      var shift = 0
      let elsewhere = edits.filter { edit in
        let written = (0..<edit.text.count).shifted(by: edit.range.lowerBound + shift)
        shift += edit.text.count - edit.range.count
        return !earlier.items.contains { $0.range.touches(edit.range) }
          || later.items.contains { $0.range.touches(written) }
      }
      return earlier.joined(with: later, in: earlier.text.applying(EditList(elsewhere)))
    }
  }

  /// The hunks of both, carried onto `text`.
  package func joined(with other: KeptHunks, in text: Rope) -> KeptHunks {
    let others = other.items(in: text)
    return KeptHunks(items(in: text).filter { own in !others.contains(where: own.isSameHunk) } + others, in: text)
  }

  /// Finds their places in another text. Any thread may do it.
  ///
  /// - Parameter saved: the file's text, if `new` may have unsaved changes.
  package func carried(onto new: Rope, saved: Rope? = nil) -> Carried {
    var review = arriving(in: new, saved: saved)
    let arrived = Set(review.hunks.map(\.id))
    for index in review.hunks.indices { review.hunks[index].id = 0 }
    let ended = items.indices.filter { !arrived.contains($0) }.map { items[$0] }
    return Carried(review: review, ended: KeptHunks(ended, in: text))
  }

  /// The hunks after a change of the closed file, as an open document would have them.
  ///
  /// - Parameter source: who made it; nil for one that is nothing to review, as git's is.
  package func following(_ change: TextChange, source: String?) -> KeptHunks {
    let (earlier, ended) = (carried(onto: change.before).review, KeptHunks(items.filter(\.isEnded), in: text))
    var hunks = Reviewing(review: earlier, hunks: source == nil ? .none : .changes).after(change).hunks
    for index in hunks.indices where hunks[index].source == nil { hunks[index].source = source }
    let result = KeptHunks(keeping: hunks, in: change.after)
    return ended.items.isEmpty ? result : result.joined(with: ended, in: change.after)
  }

  /// Without the changes that are chosen by their ranges in `text`.
  package func keepingChanges(where isKept: (Range<Int>) -> Bool) -> KeptHunks {
    KeptHunks(items.filter { $0.kind != .change || !isKept($0.range) }, in: text)
  }

  /// Without the changes whose lines are the same in `committed`, the file as git's `HEAD` has it.
  package func endingChanges(in committed: ArraySlice<UInt8>) -> KeptHunks {
    let uncommitted = text.ranges(differingFrom: committed)
    return keepingChanges { !uncommitted.touch($0.isEmpty ? $0 : $0.dropLast()) }
  }

  /// The same hunks, as ones that an unsaved change has ended.
  var asEnded: KeptHunks {
    var items = items
    for index in items.indices { items[index].isEnded = true }
    return KeptHunks(items, in: text)
  }

  private func items(in new: Rope) -> [Item] {
    arriving(in: new, saved: nil).hunks.map { hunk in
      var item = items[hunk.id]
      item.range = hunk.range(in: new)
      item.other = hunk.other(in: new)
      return item
    }
  }

  /// Those that have a place in `new`. Each one's id is the index of its item.
  private func arriving(in new: Rope, saved: Rope?) -> Review {
    var review = Review()
    review.hunks = items.indices.compactMap(hunk).sorted { $0.start < $1.start }
    guard !items.isEmpty, text != new else { return review }
    let change = TextChange(from: text, to: new.bytes[...])
    let repeats = Set(review.hunks.filter { $0.isSpelledOut(in: text) }.map(\.id))
    let ended = review.hunks.filter { items[$0.id].isEnded }
    let earlier = review.hunks
    review = review.following(change)
    review.findHomes(after: change, of: earlier)
    let stillEnded = change.stillEnding(ended, arrivingAs: review.hunks, saved: saved)
    review.hunks.removeAll { stillEnded.contains($0.id) || ($0.isSpelledOut(in: new) && !repeats.contains($0.id)) }
    return review
  }

  private func hunk(at index: Int) -> Hunk? {
    let item = items[index]
    let pieces =
      item.kind == .conflict
      ? [Edit(item.range, text: item.other)]
      : TextChange(from: Rope(text.bytes(in: item.range)[...]), to: item.other).edits.map {
        $0.shifted(by: item.range.lowerBound)
      }
    guard !pieces.isEmpty else { return nil }
    var hunk = Hunk(kind: item.kind, source: item.source, pieces: pieces)
    hunk.id = index
    return hunk
  }
}

extension Hunk {
  /// Whether it is a conflict whose text makes its other text, together with what stands beside it.
  fileprivate func isSpelledOut(in text: Rope) -> Bool {
    guard kind == .conflict, case let other = other(in: text), other.count > span.count else { return false }
    return [span.lowerBound, span.upperBound - other.count].contains { start in
      start >= 0 && start + other.count <= text.count && text.bytes(in: start..<start + other.count)[...] == other
    }
  }
}

extension Rope {
  /// Git may store other line ends than the file has.
  func ranges(differingFrom committed: ArraySlice<UInt8>) -> [Range<Int>] {
    TextChange(from: self, to: usualLineEnding?.applied(to: committed, madeFrom: self) ?? committed).edits.map(\.range)
  }
}
