import CaretText

/// Lines that would end up in the wrong place, or in none.
extension Check {
  /// The moves that a conflict reports the arrival of, but not the departure.
  func heldBack() -> [Move] {
    let conflicts = patches.filter(\.isConflict)
    let covered = conflicts.map(\.base).sorted { $0.lowerBound < $1.lowerBound }
    return conflicts.flatMap { patch in
      versions.alignment(.incoming).moves(into: patch.incoming).filter { move in
        let next = covered.partitionPoint { $0.upperBound >= move.base.upperBound }
        let isInside = move.base.encloses(patch.base) && move.side.encloses(patch.incoming)
        return !isInside && !(next < covered.count && covered[next].encloses(move.base))
          && move.base.contains { versions.base.isTelling($0) && versions.alignment(.live).counterpart(of: $0) != nil }
      }
    }
  }

  /// From the head of a block that the replacement took the brace off, down to lines that were typed in that block.
  func openedBlocks() -> [Range<Int>] {
    let (base, changes) = (versions.base, versions.alignment(.incoming).changes)
    return patches.compactMap { patch in
      guard !patch.isConflict, patch.base.isEmpty, let typed = versions.live.firstWritten(in: patch.liveLines),
        case let depth = versions.live.depth(typed), depth > 0,
        let head = (0..<patch.base.lowerBound).suffix(Lines.reach).last(where: {
          !base.isBlank($0) && base.depth($0) < depth
        }),
        case let index = changes.partitionPoint(where: { $0.base.upperBound > head }), index < changes.count,
        case let change = changes[index], change.isEdit, change.base.contains(head),
        versions.incoming.nesting(change.side).total < base.nesting(change.base).total
      else { return nil }
      return head..<patch.base.lowerBound + 1
    }
  }

  /// Lines that typing put something around, such as braces, `/* */` or `#if`, and that lines were moved into or out of.
  func brokenEnclosures() -> [Range<Int>] {
    let (live, alignment) = (versions.live, versions.alignment(.incoming))
    guard !alignment.moves.isEmpty else { return [] }
    var open: [Int] = []
    var broken: [Range<Int>] = []
    for change in versions.alignment(.live).changes where change.base.isEmpty {
      let count = { (word: String) in live[change.side].ranges(of: word.utf8).count }
      let opened = live.nesting(change.side).total + count("/*") + count("#if") - count("*/") - count("#endif")
      if opened > 0 { open.append(change.base.lowerBound) }
      guard opened < 0, let start = open.popLast() else { continue }
      let lines = (start - 1..<change.base.lowerBound + 1).clamped(to: versions.base.all)
      let next = alignment.moves.partitionPoint { $0.base.upperBound > lines.lowerBound }
      let ends = [lines.lowerBound, lines.upperBound - 1].compactMap { alignment.counterpart(of: $0) }
      let isEntered = ends.count == 2 && !alignment.moves(into: ends[0]..<ends[1] + 1).isEmpty
      let isLeftBehind =
        next < alignment.moves.count && alignment.moves[next].base.overlaps(lines)
        && !alignment.moves[next].base.encloses(lines)
      if isLeftBehind || isEntered { broken.append(lines) }
    }
    return broken
  }
}
