extension TextChange {
  /// A selection over more blocks than this is judged by the ones at its ends, so that no mapping is quadratic.
  private static let mostBlocksWeighed = 256

  /// A selection shrinks to the text of it that survives, and keeps its direction. If a move parts its ends, it
  /// keeps the larger part. If nothing survives it becomes a caret after the replacement. Then a word, a statement
  /// or a block is given its shape back.
  package func land(_ selection: Selection) -> Landing {
    if selection.isEmpty { return land(caret: selection.active) }
    let range = selection.range
    if range.count == before.count && map.hasMoves {
      return Landing(selection: selection.covering(0..<after.count), isIntact: true)
    }
    let first = map.segments[map.segmentIndex(at: range.lowerBound)]
    if first.old < range.lowerBound && range.upperBound < first.oldEnd {
      return Landing(selection: selection.covering(range.shifted(by: first.new - first.old)), isIntact: true)
    }
    let landing = landSurvivors(of: selection)
    guard let shaped = shape(of: range, keptAs: landing.selection.range) else { return landing }
    return Landing(selection: selection.covering(shaped), isIntact: landing.isIntact)
  }

  private func landSurvivors(of selection: Selection) -> Landing {
    let range = selection.range
    let parts = parts(of: range)
    guard !parts.isEmpty else {
      return Landing(selection: Selection(caret: replacementEnd(around: range.lowerBound)), isIntact: false)
    }
    let kept = keptParts(parts)
    let start = kept.lazy.map(\.new.lowerBound).min() ?? 0
    let end = kept.lazy.map(\.new.upperBound).max() ?? 0
    let isIntact = kept.count == parts.count && map.survives(range.lowerBound) && map.survives(range.upperBound - 1)
    return Landing(selection: selection.covering(start..<end), isIntact: isIntact)
  }

  package func carry(_ selection: Selection) -> Selection { land(selection).selection }

  /// What one block holds of a range.
  private struct Part {
    var block: PositionMap.Block
    var new: Range<Int>
    var isWholeBlock: Bool
  }

  private func parts(of range: Range<Int>) -> [Part] {
    let first = map.segments.partitionPoint { $0.oldEnd > range.lowerBound }
    let end = map.segments.partitionPoint { $0.old >= range.upperBound }
    guard first < end else { return [] }
    let covered = map.blockIndex(ofSegment: first)..<map.blockIndex(ofSegment: end - 1) + 1
    let half = Self.mostBlocksWeighed / 2
    let weighed = covered.count > 2 * half ? Array(covered.prefix(half)) + covered.suffix(half) : Array(covered)
    return weighed.compactMap { index in
      let block = map.blocks[index]
      let inside = map.segments[block.segments.clamped(to: first..<end)]
      guard let head = inside.first(where: { $0.length > 0 }), let tail = inside.last(where: { $0.length > 0 }) else {
        return nil
      }
      let start = head.new + max(0, range.lowerBound - head.old)
      let stop = tail.newEnd - max(0, tail.oldEnd - range.upperBound)
      let isWhole =
        range.lowerBound <= map.segments[block.segments.lowerBound].old
        && map.segments[block.segments.upperBound - 1].oldEnd <= range.upperBound
      return Part(block: block, new: start..<stop, isWholeBlock: isWhole)
    }
  }

  private func keptParts(_ parts: [Part]) -> [Part] {
    let staying = parts.filter { !$0.block.hasMoved }
    if parts.count == 1 || staying.count == parts.count || areOnlyReordered(parts) { return parts }
    let size = { (group: [Part]) in group.reduce(0) { $0 + $1.new.count } }
    return ([staying] + parts.filter(\.block.hasMoved).map { [$0] }).max { size($0) < size($1) } ?? parts
  }

  /// Whether the parts still lie together, with no text from outside the selection between them.
  private func areOnlyReordered(_ parts: [Part]) -> Bool {
    let ranks = parts.map(\.block.rank)
    guard let low = ranks.min(), let high = ranks.max(), let first = parts.first, let last = parts.last else {
      return false
    }
    return high - low + 1 == parts.count && (first.isWholeBlock || first.block.rank == low)
      && (last.isWholeBlock || last.block.rank == high)
  }
}
