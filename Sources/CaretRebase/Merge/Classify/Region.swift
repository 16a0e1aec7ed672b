import CaretText

/// Whole lines that either side changed, as they stand in each of the three texts.
struct Region {
  /// What one side did in a region, from the least to the most.
  enum Change: Comparable {
    case none
    /// Every line survives.
    case edit
    /// Lines were added, removed or rewritten.
    case rewrite
  }

  var base: Range<Int>
  var live: Range<Int>
  var incoming: Range<Int>
  var typed = Change.none
  var replaced = Change.none
  /// The move that takes this region's typing elsewhere.
  var carrier: Int?

  subscript(side: Versions.Side) -> Range<Int> { side == .live ? live : incoming }
  func change(_ side: Versions.Side) -> Change { side == .live ? typed : replaced }

  /// Both regions, and the lines between them.
  func joined(with next: Region) -> Region {
    Region(
      base: base.hull(next.base), live: live.hull(next.live), incoming: incoming.hull(next.incoming),
      typed: max(typed, next.typed), replaced: max(replaced, next.replaced), carrier: carrier ?? next.carrier)
  }

  /// One region for each run of changes that overlap in the base, or that insert at one place.
  ///
  /// - Parameter start: where the three texts begin, as a region with no lines.
  static func all(typed: [LineChange], replaced: [LineChange], from start: Region) -> [Region] {
    var regions: [Region] = []
    var (typed, replaced) = (typed[...], replaced[...])
    var last = start
    let order = { (change: LineChange?) in (change?.base.lowerBound ?? .max, change?.base.upperBound ?? .max) }
    while let line = [typed.first, replaced.first].lazy.compactMap({ $0?.base.lowerBound }).min() {
      let skipped = line - last.base.upperBound
      var region = Region(
        base: line..<line, live: last.live.end(plus: skipped), incoming: last.incoming.end(plus: skipped))
      var growth = (live: 0, incoming: 0)
      var isFirst = true
      while true {
        let isTyped = order(typed.first) <= order(replaced.first)
        guard let change = isTyped ? typed.first : replaced.first,
          isFirst || change.base.cuts(region.base) || change.base == region.base
        else { break }
        isFirst = false
        region.base = region.base.hull(change.base)
        if isTyped {
          typed.removeFirst()
          growth.live += change.side.count - change.base.count
          region.typed = max(region.typed, change.isEdit ? .edit : .rewrite)
        } else {
          replaced.removeFirst()
          growth.incoming += change.side.count - change.base.count
          region.replaced = max(region.replaced, change.isEdit ? .edit : .rewrite)
        }
      }
      region.live = region.live.lowerBound..<region.live.lowerBound + region.base.count + growth.live
      region.incoming = region.incoming.lowerBound..<region.incoming.lowerBound + region.base.count + growth.incoming
      regions.append(region)
      last = region
    }
    return regions
  }
}

extension Range<Int> {
  /// The empty range that far past the end of this one.
  func end(plus distance: Int = 0) -> Range { upperBound + distance..<upperBound + distance }
}
