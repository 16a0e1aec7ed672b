import CaretRebase

/// Where a change can be cut: in text that survives, and never between moved text and its new place.
extension TextChange {
  /// Maps that, laid end to end, are this one's. Each is measured from its own start.
  ///
  /// - Parameter weight: about how many small edits make a section. 256 bytes count as one.
  func sections(ofWeight weight: Int) -> [PositionMap] {
    let segments = map.segments
    var result: [PositionMap] = []
    var start = (index: 0, offset: 0)
    func endSection(in index: Int, at offset: Int) {
      let (old, new) = (segments[start.index].old + start.offset, segments[start.index].new + start.offset)
      var own = segments[start.index...index].map {
        PositionMap.Segment(old: $0.old - old, new: $0.new - new, length: $0.length)
      }
      own[own.count - 1].length = offset
      own[0] = PositionMap.Segment(old: 0, new: 0, length: own[0].oldEnd)
      result.append(PositionMap(own))
      start = (index, offset)
    }
    for index in closedSegments {
      let gathered = index - start.index + (segments[index].new - segments[start.index].new) / 256
      guard gathered >= weight, let offset = cut(in: segments[index], urgency: gathered / weight) else { continue }
      endSection(in: index, at: offset)
    }
    endSection(in: segments.count - 1, at: segments[segments.count - 1].length)
    return result
  }

  /// The best place is before a line with no indentation, which leaves no block indented in two ways. As a section grows
  /// long, any line will do, and then any place.
  private func cut(in segment: PositionMap.Segment, urgency: Int) -> Int? {
    let bytes = before.bytes(in: (segment.old..<segment.oldEnd).prefix(4096))
    let isBetweenBlocks = { bytes[$0] == .lf && $0 + 1 < bytes.count && !bytes[$0 + 1].isWhitespace }
    let lineEnd = bytes.indices.first(where: isBetweenBlocks) ?? (urgency >= 2 ? bytes.firstIndex(of: .lf) : nil)
    return lineEnd.map { $0 + 1 } ?? (urgency >= 4 ? 0 : nil)
  }

  /// The indices of those that nothing moves across, and that are too long for a CRLF to form around them.
  private var closedSegments: [Int] {
    var (passed, result) = (0, [Int]())
    for block in map.blocks.indices {
      if map.blocks[block].rank == block && passed == block {
        result += map.blocks[block].segments.filter { map.segments[$0].length > 1 }
      }
      passed = max(passed, map.blocks[block].rank + 1)
    }
    return result
  }
}
