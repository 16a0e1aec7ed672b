import CaretText

extension Versions {
  /// Lines that typing put something around, such as braces, `/* */` or `#if`, and that lines were moved into or out of.
  func brokenEnclosures() -> [Plan.Dispute] {
    let replacing = alignment(.incoming)
    guard !replacing.moves.isEmpty else { return [] }
    var open: [Int] = []
    var broken: [Range<Int>] = []
    for change in alignment(.live).changes where change.base.isEmpty {
      let count = { [live] (word: String) in live[change.side].ranges(of: word.utf8).count }
      let opened = live.nesting(change.side).total + count("/*") + count("#if") - count("*/") - count("#endif")
      if opened > 0 { open.append(change.base.lowerBound) }
      guard opened < 0, let start = open.popLast() else { continue }
      let lines = (start - 1..<change.base.lowerBound + 1).clamped(to: base.all)
      let next = replacing.moves.partitionPoint { $0.base.upperBound > lines.lowerBound }
      let ends = [lines.lowerBound, lines.upperBound - 1].compactMap { replacing.counterpart(of: $0) }
      let isEntered = ends.count == 2 && !replacing.moves(into: ends[0]..<ends[1] + 1).isEmpty
      let isLeftBehind =
        next < replacing.moves.count && replacing.moves[next].base.overlaps(lines)
        && !replacing.moves[next].base.encloses(lines)
      if isLeftBehind || isEntered { broken.append(lines) }
    }
    return broken.map { Plan.Dispute(version: .base, lines: $0) }
  }
}
