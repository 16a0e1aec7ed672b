import CaretText

/// How to take back one change of a view's own.
///
///     earlier ──own change──▶ later ──drift──▶ current ──undo──▶ result
///
/// The undo removes what is left of the inserted text, wherever others have moved it, and puts the deleted text back.
/// Where nothing is left of a replacement, others have had the last word, and its deleted text stays away.
struct UndoStep: Sendable {
  /// An undo, made ready for the current text.
  struct Reversal {
    var edits: EditList
    /// In the result.
    var restored: Cursors
    /// Those that the change left, in the current text.
    var left: Cursors
    /// What others did, as it leads from the earlier text to the result; nil if they did nothing.
    var drift: PositionMap?
  }

  /// Selections that need not hold the invariants of a `SelectionSet`.
  struct Cursors: Sendable {
    var all: [Selection]
    var primary: Int

    init(_ set: SelectionSet) {
      all = set.all
      primary = set.primaryIndex
    }

    func map(_ transform: (Selection) -> Selection) -> Cursors {
      var result = self
      result.all = all.map(transform)
      return result
    }
  }

  /// From the later text to the earlier.
  private(set) var inverse: EditList
  /// For each of those edits, the neighbour that its text returns to.
  private var sides: [Side] = []
  private var before: Cursors
  private var after: Cursors
  /// Whether one undo takes back this step and the one before it.
  var joinsPrevious: Bool
  var drift = Drift()
  /// The ids of the `Replacements` that its change reverted, or brought back.
  var reverted: [Int] = []

  init(inverse: EditList, in later: Rope, before: Cursors, after: Cursors, joinsPrevious: Bool) {
    self.inverse = inverse
    self.before = before
    self.after = after
    self.joinsPrevious = joinsPrevious
    inverse.forEachEdit { range, text in sides.append(text.isEmpty ? .left : Self.side(of: range, in: later)) }
  }

  var footprint: Int {
    let selections = (before.all.count + after.all.count) * MemoryLayout<Selection>.stride
    return MemoryLayout<UndoStep>.stride + inverse.footprint + selections + drift.footprint
  }

  /// One step for this one and `next`, which must follow it with no drift between.
  func joined(with next: UndoStep, in later: Rope) -> UndoStep {
    UndoStep(
      inverse: next.inverse.composed(with: inverse), in: later, before: before, after: next.after,
      joinsPrevious: joinsPrevious)
  }

  func reversal() -> Reversal {
    guard let drift = drift.total else { return Reversal(edits: inverse, restored: before, left: after) }
    // An insertion sorts before a deletion at the same place.
    var actions: [(range: Range<Int>, insertion: Int?)] = []
    var overruled = Set<Int>()
    for (index, edit) in inverse.enumerated() {
      let parts = drift.parts(of: edit.range)
      if parts.isEmpty && !edit.range.isEmpty { overruled.insert(index) }
      let place = parts.first?.new ?? drift.follow(edit.range.lowerBound, sticking: sides[index])
      actions.append((place..<place, index))
      actions += parts.map { ($0.new..<$0.newEnd, nil) }
    }
    actions.sort { ($0.range.lowerBound, $0.insertion ?? .max) < ($1.range.lowerBound, $1.insertion ?? .max) }

    let kept = PositionMap(inverse, oldLength: drift.oldLength)
    var returned = inverse.indices.map {
      PositionMap.Segment(
        old: kept.segments[$0].newEnd, new: 0, length: overruled.contains($0) ? 0 : inverse[$0].text.count)
    }
    var edits = EditList()
    var done = 0
    for (range, insertion) in actions {
      let start = max(done, range.lowerBound)
      done = max(done, range.upperBound)
      if let insertion { returned[insertion].new = start + edits.growth }
      edits.append(start..<done, text: insertion.map { overruled.contains($0) ? [] : inverse[$0].text } ?? [])
    }
    let untouched = kept.reversed.composed(with: drift).composed(with: PositionMap(edits, oldLength: drift.newLength))
    let total = PositionMap(
      keeping: untouched.segments + returned, oldLength: untouched.oldLength, newLength: untouched.newLength)
    let restored = before.map { selection in
      let index = returned.partitionPoint { $0.oldEnd >= selection.active }
      guard selection.isEmpty, index < returned.count, returned[index].old <= selection.active else {
        return total.follow(selection)
      }
      return Selection(caret: returned[index].new + selection.active - returned[index].old)
    }
    return Reversal(edits: edits, restored: restored, left: after.map(drift.follow), drift: total)
  }

  /// Text returns to the line that it came from, and there to a word rather than a blank.
  private static func side(of range: Range<Int>, in text: Rope) -> Side {
    let (left, right) = (text.characterClass(before: range.lowerBound), text.characterClass(at: range.upperBound))
    return left == .lineBreak || (left == .blank && !right.isWhitespace) ? .right : .left
  }
}

extension PositionMap {
  /// Where `offset` goes with the byte on that `side`; failing that, with the other; failing that, it follows the last
  /// text before it that survives.
  fileprivate func follow(_ offset: Int, sticking side: Side) -> Int {
    let left = image(ofByte: offset - 1).map { $0 + 1 }
    let right = image(ofByte: offset)
    return (side == .left ? left ?? right : right ?? left) ?? segments[segmentIndex(at: offset)].newEnd
  }

  /// The ends of a selection stick inward.
  fileprivate func follow(_ selection: Selection) -> Selection {
    let end = follow(selection.end, sticking: .left)
    return selection.covering((selection.isEmpty ? end : min(end, follow(selection.start, sticking: .right)))..<end)
  }
}
