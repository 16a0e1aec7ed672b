import CaretText

/// Indents one side's lines as the other side now indents the lines around them.
///
///     base        live        incoming      result
///     for x:      for x:      for x:        for x:
///       a(x)        a(x)          a(x)          a(x)
///                   b(x)                        b(x)      as deep as `a(x)`, since it was as deep as `a(x)`
struct Reindenter {
  private typealias Indentation = ArraySlice<UInt8>

  private let versions: Versions
  private let side: Versions.Side
  private let lines: Range<Int>
  private let move: Move?
  /// The lines so far that the next could lie under, outermost first: their indentation before and after.
  private var open: [(old: Indentation, new: Indentation)] = []

  /// Nil if the other side left the indentation alone in and around these lines of the base, which lie at `incoming`
  /// in the replacement.
  init?(_ side: Versions.Side, near lines: Range<Int>, _ incoming: Range<Int>, in versions: Versions) {
    let base = versions.base
    let move = versions.alignment(.incoming).move(of: lines, to: incoming)
    // Of a line that was wrapped or joined, only the first part has a counterpart.
    let above = (0..<lines.lowerBound).suffix(Lines.reach).last {
      !base.isBlank($0) && versions.indentation(of: $0, on: side.other, in: move) != nil
    }
    let neighbours = [base.firstWritten(in: lines), above, base.written(from: lines.upperBound)]
    guard neighbours.contains(where: { versions.isReindented($0, by: side.other, in: move) }) else { return nil }
    self.versions = versions
    self.side = side
    self.lines = lines
    self.move = move
  }

  /// For lines whose first goes from one indentation to another. Nil if that changes nothing.
  init?(
    _ side: Versions.Side, from old: ArraySlice<UInt8>, to new: ArraySlice<UInt8>, near lines: Range<Int>,
    in versions: Versions
  ) {
    guard old != new || versions.changesStep(side.other) else { return nil }
    (self.versions, self.side, self.lines, move) = (versions, side, lines, nil)
    open = [(old, new)]
  }

  /// Call it for each line in order.
  mutating func indentation(for old: ArraySlice<UInt8>) -> ArraySlice<UInt8> {
    while let last = open.last, !old.starts(with: last.old) { open.removeLast() }
    let above = open.last ?? reference(for: old)
    let new = above.new + rescaled(old.dropFirst(above.old.count))
    if open.last?.old != old { open.append((old, new)) }
    return new
  }

  /// A line of the base at the same depth in the same block; else the block's head.
  private func reference(for old: Indentation) -> (old: Indentation, new: Indentation) {
    func nearest(_ candidates: some Sequence<Int>) -> (old: Indentation, new: Indentation)? {
      for line in candidates.prefix(Lines.reach) where !versions.base.isBlank(line) {
        let was = versions.base.indentation(line)
        guard let own = versions.indentation(of: line, on: side, in: move) ?? (lines.contains(line) ? was : nil),
          own.count <= old.count
        else { continue }
        // A line that the other side removed is passed, since what lay under it may have moved up. So is one that each
        // side indented in its own way.
        guard let other = versions.indentation(of: line, on: side.other, in: move) else { continue }
        if other == was { return (own, own) }
        if own == was
          || (own == other && !lines.contains(line) && !versions.isAlikeByChance(line, on: side.other, in: move))
        {
          return (own, other)
        }
      }
      return nil
    }
    let (inside, above) = (nearest(lines), nearest((0..<lines.lowerBound).reversed()))
    if let sibling = [inside, above].compactMap({ $0 }).first(where: { $0.old == old }) { return sibling }
    let head = [inside, above].compactMap { $0 }.first { old.starts(with: $0.old) }
    let below = nearest(lines.upperBound..<versions.base.count)
    if let below, below.old == old, head.map({ below.new.count > $0.new.count }) ?? true { return below }
    return head ?? ([], [])
  }

  /// Indentation beyond a reference's, in the other side's steps.
  private func rescaled(_ extra: Indentation) -> Indentation {
    guard !extra.isEmpty else { return [] }
    let steps = versions.steps
    guard let old = steps.base ?? (side == .live ? steps.live : steps.incoming),
      let new = side == .live ? steps.incoming : steps.live, new != (side == .live ? steps.live : steps.incoming)
    else { return extra }
    var (rest, result) = (extra, Indentation())
    while rest.starts(with: old) {
      rest.removeFirst(old.count)
      result += new
    }
    return result + rest
  }
}

extension Lines {
  /// The commonest indentation that a line adds to that of the line above, among the first lines.
  var usualStep: ArraySlice<UInt8>? {
    let written = all.prefix(Self.longestBlock).filter { !isBlank($0) }.map(indentation)
    var counts: [ArraySlice<UInt8>: Int] = [:]
    for (above, line) in zip(written, written.dropFirst()) where line.count > above.count && line.starts(with: above) {
      counts[line.dropFirst(above.count), default: 0] += 1
    }
    return counts.max { ($0.value, -$0.key.count, $0.key.first ?? 0) < ($1.value, -$1.key.count, $1.key.first ?? 0) }?
      .key
  }
}
