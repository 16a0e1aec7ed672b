import CaretText

/// Writes the live regions into the replacement, and works out where each live byte ends up without another diff.
struct MergeAssembly {
  /// An edit of the replacement: a deletion, or the insertion of a region's live text.
  private struct Patch {
    var range: Range<Int>
    var region: Int?
  }

  private let gaps: IncomingGaps
  private let live: Rope
  private let regions: [LiveRegion]
  private var edits = EditList()
  /// After each patch: where it ends in the replacement, and how far the text from there on has shifted.
  private var shifts: [(from: Int, by: Int)] = [(0, 0)]
  /// For each region, its live text in the result.
  private var placed: [[Segment]]
  private var conflicts: [Merge.Conflict] = []

  init(gaps: IncomingGaps, live: Rope, regions: [LiveRegion]) {
    (self.gaps, self.live, self.regions) = (gaps, live, regions)
    placed = Array(repeating: [], count: regions.count)
    // If the replacement changed the line ends, typed lines follow suit.
    let (was, now) = (gaps.base.usualLineEnding, gaps.change.after.usualLineEnding)
    let ending = was != nil && was != now && was == live.usualLineEnding ? now : nil
    for patch in patches() {
      let start = max(patch.range.lowerBound, shifts[shifts.count - 1].from)
      let end = max(patch.range.upperBound, start)
      edits.append(start..<end)
      if let index = patch.region { insert(index, at: end, ending: ending) }
      shifts.append((end, edits.growth))
    }
  }

  func merge() -> Merge {
    let result = gaps.change.after.applying(edits)
    let change = TextChange(map: PositionMap(segments(resultCount: result.count)), from: live, to: result)
    return Merge(change: change, conflicts: conflicts, adjustments: edits)
  }

  private func patches() -> [Patch] {
    var patches: [Patch] = []
    for (index, region) in regions.enumerated() {
      if case .shared = region.outcome { continue }
      let images = region.images(in: gaps)
      let place =
        images.first?.lowerBound ?? region.gaps.min().map { gaps[$0].new.lowerBound }
        ?? gaps.change.map.map(region.base.lowerBound, sticking: region.side)
      patches.append(Patch(range: place..<place, region: index))
      patches += images.map { Patch(range: $0) }
    }
    return patches.sorted { ($0.range.lowerBound, $0.range.upperBound) < ($1.range.lowerBound, $1.range.upperBound) }
  }

  private mutating func insert(_ index: Int, at place: Int, ending: LineEnding?) {
    let region = regions[index]
    let start = place + edits.growth
    var rest = region.live
    while true {
      let end =
        ending == nil
        ? rest.upperBound : max(rest.lowerBound, min(rest.upperBound, live.lineRange(at: rest.lowerBound).upperBound))
      placed[index].append(Segment(old: rest.lowerBound, new: place + edits.growth, length: end - rest.lowerBound))
      edits.append(place..<place, copying: rest.lowerBound..<end, of: live)
      guard let ending, end < rest.upperBound else { break }
      edits.append(place..<place, text: ending.bytes[...])
      rest = min(end + (live.splitsCRLF(at: end + 1) ? 2 : 1), rest.upperBound)..<rest.upperBound
    }
    guard case .conflict = region.outcome else { return }
    let incoming = region.images(in: gaps).flatMap(gaps.change.after.bytes)
    conflicts.append(
      Merge.Conflict(
        range: start..<place + edits.growth, base: gaps.base.bytes(in: region.base)[...], incoming: incoming[...]))
  }

  /// Where text that starts at `offset` in the replacement starts in the result.
  private func inResult(_ offset: Int) -> Int { offset + shifts[shifts.partitionPoint { $0.from > offset } - 1].by }

  private func segments(resultCount: Int) -> [Segment] {
    var segments = [Segment(old: 0, new: 0, length: 0)]
    segments.reserveCapacity(gaps.segments.count + 2 * regions.count + 1)
    func keep(_ segment: Segment) {
      let last = segments.count - 1
      if segments[last].oldEnd == segment.old && segments[last].newEnd == segment.new {
        segments[last].length += segment.length
      } else {
        segments.append(segment)
      }
    }
    // The base between two regions is live text, a fixed distance away.
    var (next, from, distance) = (0, 0, 0)
    let incoming = gaps.segments
    for index in 0...regions.count {
      let until = index < regions.count ? regions[index].base.lowerBound : gaps.base.count
      while next < incoming.count, incoming[next].old < until {
        let segment = incoming[next]
        let part = (segment.old..<segment.oldEnd).clamped(to: from..<until)
        if !part.isEmpty || segment.old > from {
          let new = inResult(segment.new + part.lowerBound - segment.old)
          keep(Segment(old: part.lowerBound + distance, new: new, length: part.count))
        }
        guard segment.oldEnd <= until else { break }
        next += 1
      }
      guard index < regions.count else { break }
      let region = regions[index]
      if case .shared(let place) = region.outcome {
        keep(Segment(old: region.live.lowerBound, new: inResult(place), length: region.live.count))
      }
      placed[index].forEach(keep)
      (from, distance) = (region.base.upperBound, region.live.upperBound - region.base.upperBound)
    }
    keep(Segment(old: live.count, new: resultCount, length: 0))
    return segments
  }
}
