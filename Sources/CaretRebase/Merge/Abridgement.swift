import CaretText

/// The three texts of a merge without their long stretches that need no merging, so that it costs what changed.
///
///     base       ────┃ class A: ┃──────┃── typing ──┃────────┃ an edit ┃──      The kept parts are merged as one text.
///     incoming   ──────┃ class A: ┃─────────┃──────────────┃─────┃ the edit ┃──    The rest is the replacement's.
///
/// It keeps the lines near typing, those that the replacement reworded, and the heads of the blocks that these lie in.
struct Abridgement {
  /// How much is kept.
  struct Reach {
    /// Lines on either side of typing. No rule that reads neighbouring lines looks further.
    var typing = 44
    /// The same where the replacement changed only blanks in those lines.
    var typingAmongBlanks = 4
    /// The same for the replacement's rewordings, which the rules about names need. Nil leaves those out.
    var rewording: Int? = 2
    /// A shorter text is merged whole, and a shorter stretch is kept.
    var shortestText = 256 << 10
    var shortestStretch = 256
  }

  /// Whole lines of the base with no typing, and all that the replacement made of them.
  private struct Stretch {
    let base: Range<Int>
    let incoming: Range<Int>
  }

  /// How far above a kept line its heads are looked for, in bytes.
  private static let headReach = 32 << 10
  private static let mostAttempts = 4

  private let typing: TextChange
  private let incoming: TextChange
  private let reach: Reach
  /// In the order of the base.
  private var stretches: [Stretch] = []

  /// Nil if nothing can be left out.
  init?(typing: TextChange, incoming: TextChange, reach: Reach) {
    guard typing.before.count >= reach.shortestText else { return nil }
    (self.typing, self.incoming, self.reach) = (typing, incoming, reach)
    let base = incoming.before
    let around = { (range: Range<Int>, lines: Int) in
      base.line(at: range.lowerBound) - lines..<base.line(at: range.upperBound) + lines + 1
    }
    let reworded = reach.rewording.map { lines in incoming.rewordings.map { around($0, lines) } }
    let typed = typing.edits.map { edit in
      let wide = around(edit.range, reach.typing)
      return reworded?.touch(wide) == false ? around(edit.range, min(reach.typing, reach.typingAmongBlanks)) : wide
    }
    let kept = [around(0..<0, reach.typing)] + typed + (reworded ?? [])
    let origins = incoming.map.hasMoves ? incoming.map.reversed : nil
    var next = 0
    for lines in kept.sorted(by: { $0.lowerBound < $1.lowerBound }) + [base.lineCount..<base.lineCount] {
      if next < lines.lowerBound {
        for head in Self.heads(above: lines.lowerBound, from: next, in: base).reversed() + [lines.lowerBound] {
          leaveOut(next..<head, origins: origins)
          next = head + 1
        }
      }
      next = max(next, lines.upperBound)
    }
    let places = stretches.map(\.incoming).sorted { $0.lowerBound < $1.lowerBound }
    guard !places.isEmpty, zip(places, places.dropFirst()).allSatisfy({ $0.upperBound <= $1.lowerBound }) else {
      return nil
    }
  }

  /// Where it would change or report something at a stretch that was left out, that is put back, and it merges again.
  /// Nil if that goes on for too long.
  mutating func merge() -> Merge? {
    for _ in 0..<Self.mostAttempts where !stretches.isEmpty {
      var needed: [Range<Int>] = []
      if let merge = attempt(needing: &needed) { return merge }
      let starts = Set(needed.map(\.lowerBound))
      stretches.removeAll { starts.contains($0.incoming.lowerBound) }
    }
    return nil
  }

  /// - Parameter needed: if it fails, the stretches that it touched, as they lie in the replacement.
  private func attempt(needing needed: inout [Range<Int>]) -> Merge? {
    let (old, new) = (
      Omissions(stretches.map(\.base), of: incoming.before), Omissions(stretches.map(\.incoming), of: incoming.after)
    )
    let edits = EditList(typing.edits.map { $0.shifted(by: -old.count(before: $0.range.lowerBound)) })
    let short = TextChange(edits, in: old.rest)
    let map = old.map.reversed.composed(with: incoming.map).composed(with: new.map)
    let merge = Merge(
      typing: short, incoming: TextChange(map: map, from: old.rest, to: new.rest), leftOut: usesLeftOut,
      rules: { $0.settle($1) })

    needed = merge.adjustments.flatMap { new.ranges[new.indices(touchedBy: new.rest.overWhitespace($0.range))] }
    guard needed.isEmpty else { return nil }
    let adjusted = TextChange(
      EditList(merge.adjustments.map { $0.shifted(by: new.count(beforeKept: $0.range.lowerBound)) }), in: incoming.after
    )
    let result = Omissions(
      new.ranges.map { $0.shifted(by: adjusted.map.map($0.lowerBound, sticking: .right) - $0.lowerBound) },
      length: adjusted.after.count)
    let live = Omissions(
      old.ranges.map { $0.shifted(by: typing.map.map($0.lowerBound, sticking: .right) - $0.lowerBound) },
      length: typing.after.count)
    needed = merge.conflicts.flatMap {
      new.ranges[result.indices(touchedBy: merge.change.after.overWhitespace($0.range))]
    }
    guard needed.isEmpty else { return nil }
    var conflicts = merge.conflicts
    for index in conflicts.indices {
      conflicts[index].range = conflicts[index].range.shifted(
        by: result.count(beforeKept: conflicts[index].range.lowerBound))
    }
    return Merge(
      typing: typing, incoming: incoming, adjusted: adjusted,
      typed: live.map.composed(with: merge.change.map).composed(with: result.map.reversed).segments,
      conflicts: conflicts)
  }

  /// Which of these names the replacement has in the stretches. Where it reworded those, any may be.
  private func usesLeftOut(_ names: Set<ArraySlice<UInt8>>) -> Set<ArraySlice<UInt8>> {
    guard reach.rewording != nil else { return names }
    var unseen = names
    for stretch in stretches where !unseen.isEmpty {
      unseen.subtract(incoming.after.bytes(in: stretch.incoming)[...].uses(of: unseen).keys)
    }
    return names.subtracting(unseen)
  }

  /// Unless text moves into those lines or out of them.
  private mutating func leaveOut(_ lines: Range<Int>, origins: PositionMap?) {
    guard lines.count > 1, let start = incoming.cut(from: lines.lowerBound, to: lines.upperBound),
      let end = incoming.cut(from: lines.upperBound, to: lines.lowerBound),
      end.old - start.old >= reach.shortestStretch, start.new < end.new
    else { return }
    let stretch = Stretch(base: start.old..<end.old, incoming: start.new..<end.new)
    let isClosed = origins.map { origins in
      incoming.map.parts(of: stretch.base).allSatisfy { stretch.incoming.encloses($0.new..<$0.newEnd) }
        && origins.parts(of: stretch.incoming).allSatisfy { stretch.base.encloses($0.new..<$0.newEnd) }
    }
    if isClosed != false { stretches.append(stretch) }
  }

  /// The lines from `first` on that `line` lies under, the nearest first: each less deep, and then a `[section]`.
  private static func heads(above line: Int, from first: Int, in text: Rope) -> [Int] {
    guard line < text.lineCount else { return [] }
    let end = text.lineStart(line)
    let start = text.lineStart(max(first, text.line(at: max(0, end - headReach))))
    let lines = Lines(endedLines: text.bytes(in: start..<end))
    var heads: [Int] = []
    var depth = Int.max
    for above in lines.all.reversed() {
      if depth == 0 {
        if lines.count - above > Lines.reach { break }
        guard lines.isSection(above) else { continue }
        return heads + [line - lines.count + above]
      }
      guard lines.depth(above) < depth && lines.isCode(above) else { continue }
      heads.append(line - lines.count + above)
      depth = lines.depth(above)
    }
    return heads
  }
}

/// A text without some ranges.
private struct Omissions {
  /// Ascending.
  let ranges: [Range<Int>]
  /// From the text to its rest.
  let map: PositionMap
  /// Where each was, in the rest.
  private var seams: [Range<Int>] = []
  private(set) var rest = Rope()
  private var counts = [0]

  init(_ ranges: [Range<Int>], length: Int) {
    self.ranges = ranges.sorted { $0.lowerBound < $1.lowerBound }
    map = PositionMap(EditList(self.ranges.map { Edit($0, text: []) }), oldLength: length)
    for range in self.ranges {
      seams.append(range.prefix(0).shifted(by: -counts[seams.count]))
      counts.append(counts[counts.count - 1] + range.count)
    }
  }

  init(_ ranges: [Range<Int>], of text: Rope) {
    self.init(ranges, length: text.count)
    var bytes: [UInt8] = []
    for segment in map.segments { text.forEachChunk(in: segment.old..<segment.oldEnd) { bytes += $0 } }
    rest = Rope(bytes[...])
  }

  /// Of those that a range of the rest touches.
  func indices(touchedBy range: Range<Int>) -> Range<Int> {
    seams.partitionPoint {
      $0.lowerBound >= range.lowerBound
    }..<seams.partitionPoint { $0.lowerBound > range.upperBound }
  }

  /// How many bytes are left out before an offset of the text.
  func count(before offset: Int) -> Int { counts[ranges.partitionPoint { $0.lowerBound >= offset }] }

  /// The same for an offset of the rest.
  func count(beforeKept offset: Int) -> Int { counts[seams.partitionPoint { $0.lowerBound >= offset }] }
}

extension TextChange {
  /// The ranges of the edits that change more than blanks.
  fileprivate var rewordings: [Range<Int>] {
    var ranges: [Range<Int>] = []
    var chunk: (start: Int, bytes: [UInt8]) = (0, [])
    edits.forEachEdit { range, text in
      let isBlank =
        text.allSatisfy(\.isWhitespace)
        && range.allSatisfy { offset in
          if offset >= chunk.start + chunk.bytes.count { chunk = before.chunk(at: offset) }
          return chunk.bytes[offset - chunk.start].isWhitespace
        }
      if !isBlank { ranges.append(range) }
    }
    return ranges
  }

  /// The first start of a line, from `line` toward `limit`, whose first token also starts a line afterwards.
  fileprivate func cut(from line: Int, to limit: Int) -> (old: Int, new: Int)? {
    for line in stride(from: line, to: limit, by: line < limit ? 1 : -1).prefix(Lines.reach) {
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

  /// With the whitespace on both sides. The rules pass blank lines on their way to a neighbour.
  fileprivate func overWhitespace(_ range: Range<Int>) -> Range<Int> {
    var (start, end) = (range.lowerBound, range.upperBound)
    while start > 0 && byte(at: start - 1)?.isWhitespace == true { start -= 1 }
    while byte(at: end)?.isWhitespace == true { end += 1 }
    return start..<end
  }

  /// Nil for a line that is blank, or indented beyond all reason.
  fileprivate func firstVisible(onLineFrom start: Int) -> Int? {
    let head = bytes(in: start..<Swift.min(count, start + Self.deepestIndentation))
    return head.firstIndex { !$0.isSpaceOrTab }.flatMap { head[$0].isLineBreak ? nil : start + $0 }
  }
}
