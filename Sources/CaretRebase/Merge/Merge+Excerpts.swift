import CaretText

/// A merge that reads only the lines around the typing, so that a typist in a large text need not wait for all of it.
///
///     base      ────────┃── typing ──┃──────────┃─ typing ─┃────      Each excerpt is merged by the usual rules.
///     incoming  ──────────┃───────────────┃────────┃──────────┃──     The rest is the replacement's.
extension Merge {
  /// A shorter text is merged whole, in some tens of milliseconds.
  private static let shortestExcerpted = 512 << 10

  /// As `init(_:into:editedBy:)`, for a few seconds of typing. Its checks do not see what lies hundreds of lines away.
  package init(_ incoming: TextChange, into live: Rope, editedJustNowBy edits: EditList) {
    let excerpted =
      live.count < Self.shortestExcerpted ? nil : Merge(inExcerptsOf: incoming, into: live, editedBy: edits)
    self = excerpted ?? Merge(incoming, into: live, editedBy: edits)
  }

  /// Each excerpt has at least `context` lines on either side of its typing. Nil if the whole text is needed.
  package init?(
    inExcerptsOf incoming: TextChange, into live: Rope, editedBy edits: EditList, context: Int = Lines.reach
  ) {
    guard let excerpts = Excerpt.around(edits, in: incoming, context: context) else { return nil }
    var adjustments = EditList()
    var typed: [Segment] = []
    var conflicts: [Conflict] = []
    for excerpt in excerpts.sorted(by: { $0.incoming.lowerBound < $1.incoming.lowerBound }) {
      let merge = excerpt.merge(of: incoming)
      let start = excerpt.incoming.lowerBound + adjustments.growth
      typed += merge.change.map.segments.map {
        Segment(old: $0.old + excerpt.liveStart, new: $0.new + start, length: $0.length)
      }
      // Whether a name is gone everywhere cannot be told from an excerpt.
      conflicts += merge.conflicts.filter { !$0.isRename }.map {
        Conflict(range: $0.range.shifted(by: start), base: $0.base, incoming: $0.incoming)
      }
      for edit in merge.adjustments {
        adjustments.append(edit.range.shifted(by: excerpt.incoming.lowerBound), text: edit.text)
      }
    }
    self.init(
      typing: TextChange(edits, in: incoming.before, after: live), incoming: incoming,
      adjusted: TextChange(adjustments, in: incoming.after), typed: typed, conflicts: conflicts)
  }
}

/// Whole lines of the base with some typing in them, and the lines that the replacement made of them.
private struct Excerpt {
  var base: Range<Int>
  var incoming: Range<Int>
  let liveStart: Int
  /// Measured in the whole base.
  var typing: [Edit]

  /// Nil if the replacement has scattered some excerpt's lines.
  static func around(_ edits: EditList, in change: TextChange, context: Int) -> [Excerpt]? {
    let text = change.before
    var excerpts: [Excerpt] = []
    var growth = 0
    for edit in edits {
      guard let start = change.cut(near: text.line(at: edit.range.lowerBound) - context, step: -1),
        let end = change.cut(near: text.line(at: edit.range.upperBound) + context, step: 1)
      else { return nil }
      var excerpt = Excerpt(
        base: start.old..<start.old, incoming: start.new..<start.new, liveStart: start.old + growth, typing: [])
      if excerpts.last?.base.upperBound ?? -1 >= start.old { excerpt = excerpts.removeLast() }
      guard excerpt.incoming.lowerBound <= end.new else { return nil }
      excerpt.base = excerpt.base.lowerBound..<end.old
      excerpt.incoming = excerpt.incoming.lowerBound..<end.new
      excerpt.typing.append(edit)
      excerpts.append(excerpt)
      growth += edit.text.count - edit.range.count
    }
    let places = excerpts.map(\.incoming).sorted { $0.lowerBound < $1.lowerBound }
    guard zip(places, places.dropFirst()).allSatisfy({ $0.upperBound < $1.lowerBound }),
      excerpts.allSatisfy({ excerpt in
        change.map.parts(of: excerpt.base).allSatisfy { excerpt.incoming.encloses($0.new..<$0.newEnd) }
      })
    else { return nil }
    return excerpts
  }

  func merge(of change: TextChange) -> Merge {
    let parts = change.map.parts(of: base).map {
      Segment(old: $0.old - base.lowerBound, new: $0.new - incoming.lowerBound, length: $0.length)
    }
    let before = Rope(change.before.bytes(in: base)[...])
    let after = Rope(change.after.bytes(in: incoming)[...])
    let map = PositionMap(keeping: parts, oldLength: base.count, newLength: incoming.count)
    let edits = EditList(typing.map { $0.shifted(by: -base.lowerBound) })
    return Merge(TextChange(map: map, from: before, to: after), into: before.applying(edits), editedBy: edits)
  }
}

extension TextChange {
  /// The first start of a line, from `line` on in that direction, whose first token also starts a line afterwards.
  fileprivate func cut(near line: Int, step: Int) -> (old: Int, new: Int)? {
    for line in stride(from: line, to: line + step * Lines.reach, by: step) {
      if line <= 0 { return (0, 0) }
      if line >= before.lineCount { return (before.count, after.count) }
      let old = before.lineStart(line)
      guard let token = before.firstVisible(onLineFrom: old).flatMap(map.image) else { continue }
      let new = after.lineRange(at: token).lowerBound
      if after.firstVisible(onLineFrom: new) == token { return (old, new) }
    }
    return nil
  }
}

extension Rope {
  private static let deepestIndentation = 256

  /// Nil for a line that is blank, or indented beyond all reason.
  fileprivate func firstVisible(onLineFrom start: Int) -> Int? {
    let head = bytes(in: start..<Swift.min(count, start + Self.deepestIndentation))
    return head.firstIndex { !$0.isSpaceOrTab }.flatMap { head[$0].isLineBreak ? nil : start + $0 }
  }
}
