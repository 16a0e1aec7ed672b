import CaretText

/// Turns paired tokens into the bytes that survive, whitespace and parts of words included.
struct SegmentBuilder {
  /// Comparing this many bytes at once is quicker than comparing their tokens one by one.
  private static var readAhead: Int { 256 }

  private let old: ByteView
  private let new: ByteView
  private var finished: [Segment] = []
  private var last = Segment(old: 0, new: 0, length: 0)

  init(old: ByteView, new: ByteView) { (self.old, self.new) = (old, new) }

  mutating func segments(of matching: Matching) -> [Segment] {
    var previous: Matching.Pair = (-1, -1)
    // How many bytes after the last segment are known to be the same in both texts.
    var known = 0
    for i in 0..<matching.old.count where matching.forward[i] >= 0 {
      let j = Int(matching.forward[i])
      defer { previous = (i, j) }
      let (oldToken, newToken) = (matching.old.extents[i], matching.new.extents[j])
      let length = oldToken.end &- last.oldEnd
      let isStretch = oldToken.length > Self.readAhead && matching.areTwinStretches(i, j)
      if j == previous.new &+ 1 && newToken.end &- last.newEnd == length && !isStretch {
        if known < length { known = sameBytesAfterLast(upTo: length + Self.readAhead) }
        if known >= length {
          last.length &+= length
          known &-= length
          continue
        }
      }
      known = 0
      if isStretch || ByteScan.equal(old.view(oldToken.range), new.view(newToken.range)) {
        bridge(from: previous, to: (i, j), at: (oldToken.start, newToken.start), matching)
        keep(oldToken.start, newToken.start, oldToken.length)
      } else {
        // The same token, spelled another way. Its edges are pinned.
        bridge(from: previous, to: (i, j), at: (oldToken.start, newToken.start), matching)
        keep(oldToken.start, newToken.start, 0)
        keepEnds(oldToken.range, newToken.range)
        keep(oldToken.end, newToken.end, 0)
      }
    }
    bridge(from: previous, to: (matching.old.count, matching.new.count), at: (old.count, new.count), matching)
    keep(old.count, new.count, 0)
    finished.append(last)
    return finished
  }

  /// The same for two texts that have the same tokens in the same order, without cutting any. Nil for most others.
  mutating func segmentsIfRespaced() -> [Segment]? {
    while true {
      var same = sameBytesAfterLast(upTo: old.count)
      let isEnd = last.oldEnd + same == old.count && last.newEnd + same == new.count
      while !isEnd && same > 0 && old[last.oldEnd &+ same &- 1].isWhitespace { same &-= 1 }
      last.length += same
      if isEnd { return finished + [last] }
      let (a, b) = (Self.gap(in: old, from: last.oldEnd), Self.gap(in: new, from: last.newEnd))
      guard !a.isEmpty && !b.isEmpty || (a.count != b.count && Self.partsTokens(a, in: old)) else {
        return nil
      }
      keepWhitespace(a, b)
      keep(a.upperBound, b.upperBound, 0)
    }
  }

  private static func gap(in text: ByteView, from start: Int) -> Range<Int> {
    var end = start
    while end < text.count && text[end].isWhitespace { end &+= 1 }
    return start..<end
  }

  /// Whether a token ends before a gap and another starts after it, however wide the gap is.
  private static func partsTokens(_ gap: Range<Int>, in text: ByteView) -> Bool {
    guard gap.lowerBound > 0 && gap.upperBound < text.count else { return true }
    let (before, after) = (text[gap.lowerBound - 1], text[gap.upperBound])
    return before | after < 0x80 && !(before.isWordByte && after.isWordByte)
  }

  private func sameBytesAfterLast(upTo limit: Int) -> Int {
    ByteScan.commonPrefix(
      old.view(last.oldEnd..<min(old.count, last.oldEnd + limit)), new.view(last.newEnd..<new.count))
  }

  private mutating func keep(_ oldStart: Int, _ newStart: Int, _ length: Int) {
    if oldStart == last.oldEnd && newStart == last.newEnd {
      last.length += length
    } else {
      finished.append(last)
      last = Segment(old: oldStart, new: newStart, length: length)
    }
  }

  /// Keeps what it can of the text between the last pair and the `next`, which starts at `end`.
  private mutating func bridge(
    from previous: Matching.Pair, to next: Matching.Pair, at end: (old: Int, new: Int), _ matching: Matching
  ) {
    var following = previous.new + 1
    while following < matching.new.count && matching.backward[following] < 0 { following += 1 }
    if next.old == previous.old + 1 && next.new == previous.new + 1 {
      keepWhitespace(last.oldEnd..<end.old, last.newEnd..<end.new)
    } else if following == next.new {
      keepEnds(last.oldEnd..<end.old, last.newEnd..<end.new)
    } else {
      // The two have parted. The first takes its line end and the blank lines after it; the second, its indentation.
      let tails = (Self.lineEnds(in: old, from: last.oldEnd), Self.lineEnds(in: new, from: last.newEnd))
      if !tails.0.isEmpty && !tails.1.isEmpty { keepWhitespace(tails.0, tails.1) }
      if let a = Self.indentation(in: old, before: end.old), let b = Self.indentation(in: new, before: end.new) {
        keep(a.lowerBound, b.lowerBound, 0)
        keepEnds(a, b)
      }
    }
  }

  /// Pairs the lines of two stretches of whitespace, so that a caret on a blank line stays on it.
  private mutating func keepWhitespace(_ oldGap: Range<Int>, _ newGap: Range<Int>) {
    var (a, b) = (oldGap, newGap)
    while let x = Self.firstLineEnd(in: old, a), let y = Self.firstLineEnd(in: new, b) {
      keepEnds(a.lowerBound..<x.lowerBound, b.lowerBound..<y.lowerBound)
      keep(x.lowerBound, y.lowerBound, x.count == y.count && old[x.lowerBound] == new[y.lowerBound] ? x.count : 0)
      keep(x.upperBound, y.upperBound, 0)
      (a, b) = (x.upperBound..<a.upperBound, y.upperBound..<b.upperBound)
    }
    keepEnds(a, b)
  }

  /// Trims a gap to one span by its common prefix and suffix, never inside a grapheme. An insertion or a deletion
  /// that could lie in several places starts at the start of a line if it can.
  private mutating func keepEnds(_ a: Range<Int>, _ b: Range<Int>) {
    let shorter = min(a.count, b.count)
    guard shorter > 0 else { return }
    var prefix = ByteScan.commonPrefix(old.view(a), new.view(b))
    var suffix = ByteScan.commonSuffix(old.view(a), new.view(b))
    if prefix + suffix > shorter && a.count != b.count {
      let startsLine = { [old] (cut: Int) in a.lowerBound + cut == 0 || old[a.lowerBound + cut - 1].isLineBreak }
      prefix = (shorter - suffix...prefix).last(where: startsLine) ?? prefix
    }
    while prefix > 0 && !isBoundary(a.lowerBound + prefix, b.lowerBound + prefix) { prefix -= 1 }
    suffix = min(suffix, shorter - prefix)
    while suffix > 0 && !isBoundary(a.upperBound - suffix, b.upperBound - suffix) { suffix -= 1 }
    if prefix > 0 { keep(a.lowerBound, b.lowerBound, prefix) }
    if suffix > 0 { keep(a.upperBound - suffix, b.upperBound - suffix, suffix) }
  }

  private func isBoundary(_ oldOffset: Int, _ newOffset: Int) -> Bool {
    Graphemes.isBoundary(in: old, at: oldOffset) && Graphemes.isBoundary(in: new, at: newOffset)
  }

  private static func firstLineEnd(in text: ByteView, _ range: Range<Int>) -> Range<Int>? {
    guard let start = range.first(where: { text[$0].isLineBreak }) else { return nil }
    return start..<start + (text[start] == .cr && start + 1 < range.upperBound && text[start + 1] == .lf ? 2 : 1)
  }

  /// The whitespace from `start` through its last line break.
  private static func lineEnds(in text: ByteView, from start: Int) -> Range<Int> {
    start..<(text[start...].prefix(while: \.isWhitespace).lastIndex(where: \.isLineBreak).map { $0 + 1 } ?? start)
  }

  /// The blanks from the start of a line to `end`; nil if anything else stands there.
  private static func indentation(in text: ByteView, before end: Int) -> Range<Int>? {
    var start = end
    while start > 0 && text[start - 1].isSpaceOrTab { start -= 1 }
    return start == 0 || text[start - 1].isLineBreak ? start..<end : nil
  }
}
