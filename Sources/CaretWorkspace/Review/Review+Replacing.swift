import CaretRebase

/// How a replacement makes hunks, and joins them with those that are there.
///
///     earliest ──earlier changes──▶ before ──this change──▶ after
///        ▲                                                    │
///        └──────────── one hunk for each place ───────────────┘
extension Review {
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
  func replacing(by change: TextChange, over typing: SavedTyping?) -> Review {
    let passages = Passage.all(of: change)
    let worded = passages.filter { !$0.changesOnlyWhitespace }
    guard !hunks.isEmpty || !worded.isEmpty else { return self }
    let typed = worded.isEmpty ? [] : typing?.undoings(in: change.before, touching: worded) ?? []
    var untouched = hunks.filter { $0.kind == .conflict }
    var made: [Hunk] = []
    for place in places(of: passages, in: change.before) {
      if place.passages.allSatisfy(\.changesOnlyWhitespace) {
        untouched += place.hunks
      } else {
        made += Self.hunks(at: place, in: change, typed: typed)
      }
    }
    untouched.sort { $0.start < $1.start }
    var all = Self.following(untouched, through: change, by: change.edits) + made
    if !hunks.isEmpty && Self.cancel(all.filter { $0.kind != .conflict }, in: change.after) {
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

  private static func hunks(at place: Place, in change: TextChange, typed: [EditList]) -> [Hunk] {
    let passages = place.passages.filter { !$0.changesOnlyWhitespace }
    var made = place.hunks.isEmpty ? passages.map { $0.hunk(in: change) } : rejoined(place, in: change)
    // Each takes after the earlier hunks, and the taking back of typing, whose text it now holds.
    let undoing = passages.filter { passage in typed.contains { passage.takesBack($0, in: change) } }.map(\.newLines)
    var earlier = place.hunks.map { (lines: place.newRange(around: $0.lines(in: change.before)), hunk: $0) }
    for index in made.indices where !undoing.isEmpty || !place.hunks.isEmpty {
      let lines = made[index].lines(in: change.after)
      let isUndoing = undoing.touch(lines)
      let forebears = earlier.indices.filter { earlier[$0].lines.touches(lines) }
      if isUndoing || forebears.contains(where: { earlier[$0].hunk.kind == .undone }) { made[index].kind = .undone }
      guard let first = forebears.first(where: { earlier[$0].hunk.id != 0 }) else { continue }
      made[index].id = exchange(&earlier[first].hunk.id, with: 0)
    }
    return made
  }

  /// The differences between a place's earliest text and its newest.
  private static func rejoined(_ place: Place, in change: TextChange) -> [Hunk] {
    let earliest = change.before.bytes(in: place.lines, applying: place.hunks.sortedPieces)
    let lines = place.newRange(around: place.lines)
    let total = TextChange(from: Rope(earliest), to: change.after.bytes(in: lines)[...])
    return Passage.all(of: total).filter { !$0.changesOnlyWhitespace }.map { passage in
      var hunk = passage.hunk(in: total)
      hunk.start += lines.lowerBound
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
