import CaretRebase

/// How a replacement makes hunks, and joins them with those that are there.
///
///     earliest ──earlier changes──▶ before ──this change──▶ after
///        ▲                                                    │
///        └──────────── one hunk for each place ───────────────┘
extension Review {
  /// In bytes.
  private static let longestRediffed = 4 << 10

  /// Passages and earlier hunks whose lines touch.
  private struct Place {
    /// In the text before.
    var lines: Range<Int>
    var passages: [Passage] = []
    var hunks: [Hunk] = []

    /// Where some of its lines lie after the change, with all of each passage that they touch. It must have a passage.
    func newRange(around range: Range<Int>) -> Range<Int> {
      let first = passages.partitionPoint { $0.lines.upperBound >= range.lowerBound }
      let end = passages.partitionPoint { $0.lines.lowerBound > range.upperBound }
      let shift = { $0 < passages.count ? passages[$0].shift : passages[$0 - 1].shift + passages[$0 - 1].growth }
      let wide = passages[first..<end].reduce(range) { $0.hull($1.lines) }
      return wide.lowerBound + shift(first)..<wide.upperBound + shift(end)
    }
  }

  /// The hunks after a replacement. Those that it made or changed have no `source` yet.
  func replacing(by change: TextChange, over past: Past?) -> Review {
    let passages = Passage.all(of: change)
    let worded = passages.filter { !$0.isLayout }
    guard !hunks.isEmpty || !worded.isEmpty else { return self }
    let typed = worded.isEmpty ? [] : past?.undoings(by: change, in: worded) ?? []
    var untouched = hunks.filter { $0.kind == .conflict }
    var made: [Hunk] = []
    for place in places(of: hunks.isEmpty ? worded : passages, in: change.before) {
      let worded = place.passages.filter { !$0.isLayout }
      let isUndoing = worded.map { passage in typed.contains { passage.takesBack($0, in: change) } }
      if worded.isEmpty {
        untouched += place.hunks
      } else if isUndoing.contains(true) {
        // Their other text is what was there just now. An earlier lasting hunk has another, and so stays beside them.
        made += zip(worded, isUndoing).map { $0.hunk($1 ? .undone : .change, in: change) }
        for var hunk in place.hunks where hunk.kind.isLasting || !worded.map(\.lines).touch(hunk.span) {
          if worded.map(\.lines).touch(hunk.span) {
            hunk.pieces = [Edit(hunk.lines(in: change.before), text: hunk.other(in: change.before))]
            hunk.kind = .conflict
          }
          untouched.append(hunk)
        }
      } else {
        made += Self.hunks(at: place, in: change)
      }
    }
    // Deleted lines may return beyond lines that were typed at their place.
    let returned = Set(made.lazy.filter { $0.kind == .undone }.map { change.after.bytes(in: $0.span)[...] })
    untouched.removeAll { $0.kind == .change && $0.span.isEmpty && returned.contains($0.other(in: change.before)) }
    untouched.sort { $0.start < $1.start }
    var all = Self.following(untouched, through: change, by: change.edits) + made
    if !hunks.isEmpty && !made.contains(where: { $0.kind == .undone && $0.id == 0 })
      && Self.cancel(all.filter { $0.kind != .conflict }, in: change.after)
    {
      all.removeAll { $0.kind != .conflict }
    }
    var result = self
    result.replaceAll(with: all)
    return result
  }

  private func places(of passages: [Passage], in text: Rope) -> [Place] {
    let parts =
      passages.map { Place(lines: $0.lines, passages: [$0]) }
      + hunks.filter { $0.kind != .conflict }.map { Place(lines: $0.lines(in: text), hunks: [$0]) }
    var result: [Place] = []
    for part in hunks.isEmpty ? parts : parts.sorted(by: { $0.lines.lowerBound < $1.lines.lowerBound }) {
      guard let lines = result.last?.lines, lines.touches(part.lines) else {
        result.append(part)
        continue
      }
      result[result.count - 1].lines = lines.hull(part.lines)
      result[result.count - 1].passages += part.passages
      result[result.count - 1].hunks += part.hunks
    }
    return result
  }

  private static func hunks(at place: Place, in change: TextChange) -> [Hunk] {
    guard !place.hunks.isEmpty else {
      return place.passages.filter { !$0.isLayout }.map { $0.hunk(.change, in: change) }
    }
    var made = rejoined(place, in: change)
    // Each takes after the earlier hunks whose text it now holds.
    var earlier = place.hunks.map { (lines: place.newRange(around: $0.lines(in: change.before)), hunk: $0) }
    let untyping = place.hunks.untyping(carriedThrough: change)
    for index in made.indices {
      let (lines, span) = (made[index].lines(in: change.after), made[index].span)
      let typed = untyping.filter { span.encloses($0.range) }
      if !typed.isEmpty { made[index].untyped = change.after.bytes(in: span, applying: typed) }
      let forebears = earlier.indices.filter { earlier[$0].lines.touches(lines) }
      if forebears.contains(where: { earlier[$0].hunk.kind == .undone }) { made[index].kind = .undone }
      guard let first = forebears.first(where: { earlier[$0].hunk.id != 0 }) else { continue }
      made[index].id = exchange(&earlier[first].hunk.id, with: 0)
    }
    return made
  }

  /// The differences between a place's earliest text and its newest.
  private static func rejoined(_ place: Place, in change: TextChange) -> [Hunk] {
    let earliest = change.before.bytes(in: place.lines, applying: place.hunks.sortedPieces)
    let lines = place.newRange(around: place.lines)
    // Lines that are all new, as a log's are, need no diff however many they become.
    if earliest.isEmpty && lines.count > longestRediffed {
      return [Hunk(kind: .change, pieces: [Edit(lines, text: [])])]
    }
    // The line above tells whether a depth is content.
    let start = Whitespace.context(before: lines.lowerBound, in: change.after)
    let total = TextChange(
      from: Rope(change.after.bytes(in: start..<lines.lowerBound)[...] + earliest),
      to: change.after.bytes(in: start..<lines.upperBound)[...])
    return Passage.all(of: total).filter { !$0.isLayout }.map { passage in
      var hunk = passage.hunk(.change, in: total)
      hunk.start += start
      return hunk
    }
  }

  /// Whether taking all of them back would change nothing, as when a move and its return were seen differently.
  private static func cancel(_ hunks: [Hunk], in text: Rope) -> Bool {
    guard hunks.count > 1 else { return false }
    let pieces = hunks.sortedPieces
    guard pieces.reduce(0, { $0 + $1.text.count - $1.range.count }) == 0 else { return false }
    return TextChange(EditList(pieces), in: text).changesNothing
  }
}

extension [Hunk] {
  /// The edits that take what was typed in them out of the text after `change`. Typing of which nothing is left, in a line
  /// that the change rewords, is over: what it erased may be back, and would pile up.
  fileprivate func untyping(carriedThrough change: TextChange) -> EditList {
    let whole = filter { $0.untyped != nil }.map {
      Hunk(kind: .change, pieces: [Edit($0.span, text: $0.untyped ?? [])])
    }
    guard !whole.isEmpty else { return EditList() }
    let worded = EditList(change.edits.filter { !$0.isBlank(in: change.before) })
    let edits = EditList(
      EditList(whole.sortedPieces).narrowed(in: change.before) { _ in true }.filter {
        !change.map.parts(of: $0.range).isEmpty || !worded.meetsLines(of: $0.range, in: change.before)
      })
    return Merge(transforming: edits, over: change, live: change.before.applying(edits)).adjustments
  }

  /// The pieces of all, in order. Where a move has laid one hunk across another, the later piece is left out.
  var sortedPieces: [Edit] {
    var result: [Edit] = []
    for piece in sorted(by: { ($0.start, $0.span.count) < ($1.start, $1.span.count) }).flatMap(\.pieces)
    where piece.range.lowerBound >= result.last?.range.upperBound ?? 0 {
      result.append(piece)
    }
    return result
  }
}
