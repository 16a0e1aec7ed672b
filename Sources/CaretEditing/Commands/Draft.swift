import CaretText

/// A text and its selections while one command works on them. Nothing else changes until it is finished, so a
/// command may give up at any point.
struct Draft {
  /// In the units of `Tokenizer.work`. It lets a few seconds pass; then the command fails with `tooMuchWork`.
  static let workLimit = 60_000_000
  /// What a few look-ups in the rope cost.
  private static let stepCost = 64

  let context: EditingContext
  /// Over the text as it is now.
  private(set) var tokenizer: Tokenizer
  /// They may overlap or be out of order until `normalize`.
  var selections: [Selection]
  var primary: Int
  /// The row that a caret at a wrap belongs to.
  var side: Side
  /// In the text that the command began with. `EditingState.conclude` carries it to the new one.
  var mark: UndoStep.Cursors?
  /// The side that the mark stays with when text is put in at it.
  var markSide = Side.left
  private var changes: (first: TextChange?, later: [EditList]) = (nil, [])

  var text: Rope { tokenizer.text }
  var hasEdited: Bool { changes.first != nil }
  var profile: Profile { tokenizer.profile }
  var lineEnding: LineEnding { text.usualLineEnding ?? context.fallbackLineEnding }

  init(_ context: EditingContext, profile: Profile, side: Side) {
    self.context = context
    self.side = side
    tokenizer = Tokenizer(context.text, profile: profile, rows: context.rows)
    selections = context.selections.all
    primary = context.selections.primaryIndex
  }

  /// Accounts for `steps` small steps, and for `bytes` read or written in bulk.
  func charge(steps: Int = 1, bytes: Int = 0) throws(EditingError) {
    tokenizer.work += steps * Self.stepCost + bytes / 16 + tokenizer.placer.takeWork()
    if tokenizer.work > Self.workLimit || Cancellation.isRequested { throw .tooMuchWork }
  }

  /// Call it before building the text that is to be inserted.
  func checkSize(growth: Int) throws(EditingError) {
    if growth > 0 && text.count + growth > documentSizeLimit { throw .textTooLarge }
  }

  /// Where `step` leads from `offset` after `count` times, or sooner if it stays in place.
  func walk(from offset: Int, count: Int, _ step: (Int) -> Int) throws(EditingError) -> Int {
    var offset = offset
    for _ in 0..<count {
      try charge()
      let next = step(offset)
      if next == offset { break }
      offset = next
    }
    return offset
  }

  /// Runs `body` `count` times, or until it returns false.
  mutating func repeating(_ count: Int, _ body: (inout Draft) throws(EditingError) -> Bool) throws(EditingError) {
    for round in 0..<count {
      if round > 0 {
        try charge(steps: 4 * selections.count, bytes: 16 * (changes.later.last?.footprint ?? 0))
        normalize()
      }
      guard try body(&self) else { return }
    }
  }

  mutating func normalize() {
    let set = SelectionSet(selections, primary: primary, in: text)
    select(set.all, primary: set.primaryIndex)
  }

  mutating func select(_ selections: [Selection], primary: Int) {
    self.selections = selections
    self.primary = primary
  }

  mutating func select(only selection: Selection) { select([selection], primary: 0) }

  /// Puts the mark at the anchors. The text must not have changed yet.
  mutating func markAnchors() {
    mark = UndoStep.Cursors(SelectionSet(selections.map { Selection(caret: $0.anchor) }, primary: primary, in: text))
  }

  /// Puts the mark where the carets were when the command began.
  mutating func markCarets() { mark = UndoStep.Cursors(context.selections).map { Selection(caret: $0.active) } }

  /// Changes the text. The caller moves the selections.
  mutating func apply(_ edits: EditList) throws(EditingError) {
    guard !edits.isEmpty else { return }
    try checkSize(growth: edits.growth)
    if changes.first == nil {
      apply(TextChange(edits, in: text))
    } else {
      changes.later.append(edits)
      retokenize(text.applying(edits))
    }
  }

  /// Only for a draft that has not changed yet.
  mutating func apply(_ change: TextChange) {
    changes.first = change
    retokenize(change.after)
  }

  /// Replaces each of `ranges` with what `replacement` makes of its index and of the part of it that no range further
  /// left has taken. Returns where each replacement lies in the new text.
  mutating func replace(
    _ ranges: [Range<Int>], with replacement: (_ index: Int, _ range: Range<Int>) throws(EditingError) -> [UInt8]
  ) throws(EditingError) -> [Range<Int>] {
    var edits = EditList()
    var placed = ranges
    var done = 0
    let order = ranges.count == 1 ? [0] : ranges.indices.sorted { ranges[$0].lowerBound < ranges[$1].lowerBound }
    for index in order {
      let range = max(done, ranges[index].lowerBound)..<max(done, ranges[index].upperBound)
      let bytes = try replacement(index, range)
      placed[index] = range.lowerBound + edits.growth..<range.lowerBound + edits.growth + bytes.count
      edits.append(range, text: bytes[...])
      done = range.upperBound
    }
    try apply(edits)
    return placed
  }

  /// Deletes one range for each selection, and leaves carets there.
  mutating func delete(_ ranges: [Range<Int>]) throws(EditingError) {
    selections = try replace(ranges) { _, _ in [] }.map { Selection(caret: $0.lowerBound) }
  }

  func finish() -> Outcome {
    var change = changes.first
    if let first = change, !changes.later.isEmpty {
      change = TextChange(first.edits.composed(with: .composing(changes.later[...])), in: context.text)
    }
    if change.map(Self.isVoid) == true { change = nil }
    return Outcome(change: change, selections: SelectionSet(selections, primary: primary, in: text))
  }

  private mutating func retokenize(_ text: Rope) {
    let work = tokenizer.work
    tokenizer = Tokenizer(text, profile: profile, rows: context.rows)
    tokenizer.work = work
  }

  /// Whether the text comes out as it was, as when two equal letters are swapped.
  private static func isVoid(_ change: TextChange) -> Bool {
    guard change.edits.growth == 0 else { return false }
    var isSame = true
    var start: Int?
    var growth = 0
    // Wherever the growth is back at zero, the two texts are in step again.
    change.edits.forEachEdit { range, text in
      let first = start ?? range.lowerBound
      growth += text.count - range.count
      start = growth == 0 ? nil : first
      guard isSame && growth == 0 else { return }
      isSame = change.before.bytes(in: first..<range.upperBound) == change.after.bytes(in: first..<range.upperBound)
    }
    return isSame
  }
}
