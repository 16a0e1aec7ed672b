/// Selections that keep their shape, where keeping only what survives would leave a scrap.
///
///     f(⟦getName⟧)         →  f(⟦fetchName⟧)       not  f(fetch⟦Name⟧)
///     ⟦int sum = 0;⟧       →  ⟦long sum = 0;⟧      not  long⟦ sum = 0;⟧
///     ⟦f(a)⟧ + b           →  ⟦f(g(a))⟧ + b        not  ⟦f(g(a)⟧) + b
extension TextChange {
  /// A longer word is treated as any other text.
  static let longestWord = 256
  /// So is a longer statement, so that no mapping reads much.
  static let longestStatement = 16 << 10

  /// What a selection of `old` should cover, given that `kept` is what survives of it; nil if it has no shape to keep.
  func shape(of old: Range<Int>, keptAs kept: Range<Int>) -> Range<Int>? {
    guard old.count <= Self.longestStatement, kept.count <= Self.longestStatement else { return nil }
    if before.word(startingAt: old.lowerBound) == old {
      return respelled(old) ?? renamed(old) ?? resembling(old, near: kept)
    }
    let text = before.bytes(in: old)
    guard !kept.isEmpty else { return nil }
    if before.statementEnd(from: old.lowerBound) == old.upperBound,
      text.last == UInt8(ascii: ";") || text.last == UInt8(ascii: "}"),
      let start = head(of: old, keptAs: kept), let end = after.statementEnd(from: start)
    {
      return start..<end
    }
    guard text.areBracketsBalanced else { return nil }
    guard before.blanks(from: old.lowerBound, step: -1) != nil, before.blanks(from: old.upperBound, step: 1) != nil
    else { return text.contains { $0.nesting != 0 } ? balanced(kept) : nil }
    return lines(old, keptAs: kept)
  }

  /// Where a statement now starts. It goes with its first line, or else with the block that its body is in.
  private func head(of old: Range<Int>, keptAs kept: Range<Int>) -> Int? {
    let line = before.lineRange(at: old.lowerBound).clamped(to: old)
    let parts = map.parts(of: line).filter { !before.bytes(in: $0.old..<$0.oldEnd).allSatisfy(\.isWhitespace) }
    let place = { (part: PositionMap.Segment) in after.line(at: part.new) }
    if let first = parts.first, let largest = parts.max(by: { $0.length < $1.length }) {
      // A first word that is a mark or two may have been matched by chance.
      let isSure = first.old == old.lowerBound && (first.length > 8 || abs(place(first) - place(largest)) <= 1)
      guard let part = isSure ? first : parts.first(where: { place($0) == place(largest) }) else { return nil }
      let startsLine = before.blanks(from: old.lowerBound, step: -1) != nil
      guard !(isSure && (!startsLine || before.characterClass(at: old.lowerBound).isWhitespace)) else {
        return part.new
      }
      return lineEdge(from: part.new, segment: map.segmentIndex(at: part.old), step: -1) ?? (isSure ? part.new : nil)
    }
    let above = after.line(at: kept.lowerBound + 1) - (after.characterClass(at: kept.lowerBound) == .lineBreak ? 0 : 1)
    guard above >= 0, line.upperBound < old.upperBound, after.byte(at: after.lineEnd(above) - 1)?.nesting == 1,
      case let text = after.bytes(in: (after.lineStart(above)..<after.lineEnd(above)).prefix(Self.longestStatement))
    else { return nil }
    return text.firstIndex { !$0.isWhitespace }.map { after.lineStart(above) + $0 }
  }

  /// For a selection of whole lines: from the start of the first to the end of the last, where what lies there is new.
  private func lines(_ old: Range<Int>, keptAs kept: Range<Int>) -> Range<Int>? {
    let parts = map.parts(of: old)
    let inside = parts.filter { kept.contains($0.new) }
    guard let head = inside.min(by: { $0.new < $1.new }), let tail = inside.max(by: { $0.new < $1.new }) else {
      return nil
    }
    var (start, end) = (kept.lowerBound, kept.upperBound)
    if before.characterClass(at: old.lowerBound).isWhitespace == false {
      start = lineEdge(from: start, segment: map.segmentIndex(at: head.old), step: -1) ?? start
    }
    if !map.survives(old.upperBound - 1) && !before.characterClass(before: old.upperBound).isWhitespace {
      end = lineEdge(from: end, segment: map.segmentIndex(at: tail.old), step: 1) ?? end
    }
    return start < end ? balanced(start..<end) : nil
  }

  /// The first or last character of the line, if all between that and `offset` is new.
  private func lineEdge(from offset: Int, segment index: Int, step: Int) -> Int? {
    let line = after.lineRange(at: offset)
    guard line.count <= Self.longestStatement else { return nil }
    let text = after.bytes(in: line)
    guard let first = text.firstIndex(where: { !$0.isWhitespace }),
      let last = text.lastIndex(where: { !$0.isWhitespace })
    else { return nil }
    let edge = line.lowerBound + (step < 0 ? first : last + 1)
    let between = min(edge, offset)..<max(edge, offset)
    if (edge - offset) * step <= 0 { return edge }
    var next: Int? = index
    while let index = next, case let segment = map.segments[index], segment.new <= between.upperBound,
      segment.newEnd >= between.lowerBound
    {
      if between.overlaps(segment.new..<segment.newEnd) { return nil }
      next = map.segmentIndex(beside: index, step: step)
    }
    return edge
  }

  /// `range` up to the bracket that closes what it opens, and short of any that closes what it did not open.
  private func balanced(_ range: Range<Int>) -> Range<Int>? {
    if after.bytes(in: range).areBracketsBalanced { return range }
    let text = after.bytes(in: range.lowerBound..<min(after.count, range.upperBound + Self.longestStatement))
    var depth = 0
    for (index, byte) in text.enumerated() {
      depth += byte.nesting
      if depth < 0 {
        return text[..<index].lastIndex { !$0.isWhitespace }.map { range.lowerBound..<range.lowerBound + $0 + 1 }
      }
      guard depth == 0 && index + 1 >= range.count else { continue }
      let endsStatement = index + 1 < text.count && text[index + 1] == UInt8(ascii: ";")
      return range.lowerBound..<range.lowerBound + index + (endsStatement ? 2 : 1)
    }
    return nil
  }
}

extension [UInt8] {
  fileprivate var areBracketsBalanced: Bool {
    var depth = 0
    for byte in self {
      depth += byte.nesting
      if depth < 0 { return false }
    }
    return depth == 0
  }
}
