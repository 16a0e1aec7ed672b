import CaretText

/// A range of the base for which the result takes the live text: live hunks, and the incoming hunks that they displace.
struct LiveRegion {
  enum Outcome {
    case carried
    case conflict
    /// What the replacement inserted inside it stays.
    case transformed
    /// The replacement has this very text already, at that offset.
    case shared(at: Int)
  }

  /// How far apart the two sides may have placed one and the same change, beyond what sliding explains.
  private static let slack = 32

  private(set) var base: Range<Int>
  private(set) var live: Range<Int>
  /// The indices of the incoming hunks that it displaces.
  private(set) var gaps: Set<Int> = []
  private(set) var outcome = Outcome.carried
  /// For a region that is empty in the base.
  private(set) var side: Side

  /// Ascending regions that do not touch, and that hold every live edit.
  static func plan(_ edits: EditList, live: Rope, gaps: IncomingGaps) -> [LiveRegion] {
    let hunks = hunks(of: edits, live: live, gaps: gaps)
    let agreed = joined(hunks.map { LiveRegion($0, seekingTwinIn: gaps) }).compactMap { $0.ifAgreed(live, gaps) }
    var next = agreed.startIndex
    var regions: [LiveRegion] = []
    for hunk in hunks {
      if next < agreed.count && agreed[next].base.touches(hunk.old) {
        regions.append(agreed[next])
        next += 1
      } else if next == 0 || !agreed[next - 1].base.touches(hunk.old) {
        regions.append(LiveRegion(hunk, against: gaps))
      }
    }
    return joined(regions).map { region in
      guard case .conflict = region.outcome else { return region }
      return region.ifAgreed(live, gaps) ?? region
    }
  }

  /// The live edits, with those that add or remove whole lines from the end of the line above moved to a line's start
  /// where that matters.
  private static func hunks(of edits: EditList, live: Rope, gaps: IncomingGaps) -> [Hunk] {
    Hunk.all(of: edits, base: gaps.base, text: live).enumerated().map { index, hunk in
      let range = hunk.old
      guard !hunk.isAtLineStart, gaps.base.byte(at: range.upperBound)?.isLineBreak == true else { return hunk }
      let distance = gaps.base.splitsCRLF(at: range.upperBound + 1) ? 2 : 1
      let end = range.upperBound + distance
      guard index + 1 == edits.count || end < edits[index + 1].range.lowerBound, end <= hunk.slide.upperBound,
        hunk.isDeletion
          || gaps.touching(range).contains(where: { $0.hunk.old.cuts(range) && $0.hunk.old.upperBound == end })
      else { return hunk }
      return hunk.shifted(by: distance)
    }
  }

  init(transforming hunk: Hunk) { (base, live, side, outcome) = (hunk.old, hunk.new, hunk.side, .transformed) }

  /// What it takes the place of in the replacement.
  func images(in incoming: IncomingGaps) -> [Range<Int>] {
    if case .transformed = outcome { return incoming.images(of: base, edges: nil) }
    return incoming.images(of: base, edges: gaps)
  }

  /// A hunk with the incoming hunks near enough to be the same change.
  private init(_ hunk: Hunk, seekingTwinIn incoming: IncomingGaps) {
    (base, live, side) = (hunk.old, hunk.new, .left)
    let (slide, isBlank) = (hunk.slide, hunk.changesOnlyWhitespace)
    let near = incoming.touching(slide.lowerBound - Self.slack..<slide.upperBound + Self.slack)
    for (index, gap) in near where !isBlank && !gap.changesOnlyWhitespace { displace(index, gap.old) }
  }

  /// A hunk with the incoming hunks that the rules make it displace.
  private init(_ hunk: Hunk, against incoming: IncomingGaps) {
    (base, live, side) = (hunk.old, hunk.new, hunk.side)
    let text = incoming.base
    let word = text.widened(hunk.old, over: text.joinsWord)
    let blanks = text.widened(hunk.old) { text.byte(at: $0)?.isWhitespace == true }
    let slide = hunk.slide
    for (index, gap) in incoming.touching(word.hull(blanks).hull(slide)) {
      if gap.old.touches(slide) && !gap.changesOnlyWhitespace {
        var twin = LiveRegion(base: hunk.old, live: hunk.new, side: side)
        twin.displace(index, gap.old)
        if let agreed = twin.ifAgreed(hunk.text, incoming) {
          self = agreed
          return
        }
      }
      switch hunk.relation(to: gap) {
      case .independent: break
      case .overrides: displace(index, gap.old)
      case .clashes:
        displace(index, gap.old)
        outcome = .conflict
      }
    }
    guard case .conflict = outcome else { return }
    let words = text.widened(base, over: text.joinsWord)
    let start = text.joinsWord(at: base.lowerBound) || base.isEmpty ? words.lowerBound : base.lowerBound
    let end = text.joinsWord(at: base.upperBound - 1) || base.isEmpty ? words.upperBound : base.upperBound
    widen(to: start..<end)
  }

  private init(base: Range<Int>, live: Range<Int>, side: Side) {
    (self.base, self.live, self.side) = (base, live, side)
  }

  private mutating func displace(_ index: Int, _ range: Range<Int>) {
    gaps.insert(index)
    widen(to: range)
  }

  /// `live` is right again once the regions that this one comes to touch are joined with it.
  private mutating func widen(to range: Range<Int>) {
    let wider = base.hull(range)
    live = live.lowerBound - (base.lowerBound - wider.lowerBound)..<live.upperBound + wider.upperBound - base.upperBound
    base = wider
  }

  private static func joined(_ regions: [LiveRegion]) -> [LiveRegion] {
    var result: [LiveRegion] = []
    for var region in regions {
      while let last = result.last, last.base.upperBound >= region.base.lowerBound {
        var first = result.removeLast()
        let hull = first.base.hull(region.base)
        let start = first.live.lowerBound - (first.base.lowerBound - hull.lowerBound)
        let end = region.live.upperBound + (hull.upperBound - region.base.upperBound)
        (first.base, first.live) = (hull, start..<end)
        first.gaps.formUnion(region.gaps)
        switch (first.outcome, region.outcome) {
        case (.carried, .carried): break
        default: first.outcome = .conflict
        }
        region = first
      }
      result.append(region)
    }
    return result
  }

  /// This region with no conflict, if the two sides made the same change in it, or one only added to the other's.
  private func ifAgreed(_ text: Rope, _ incoming: IncomingGaps) -> LiveRegion? {
    guard !gaps.isEmpty, live.lowerBound >= 0, live.upperBound <= text.count else { return nil }
    let images = images(in: incoming)
    let (mine, theirs) = (text.bytes(in: live), images.flatMap(incoming.change.after.bytes))
    var agreed = self
    agreed.outcome = .carried
    if mine.lazy.filter({ !$0.isWhitespace }).elementsEqual(theirs.lazy.filter { !$0.isWhitespace }) { return agreed }
    // Of two insertions at one place, the longer may hold the shorter.
    guard gaps.count == 1, let gap = gaps.first.map({ incoming[$0] }), gap.isInsertion, base.count <= 2,
      mine.count > base.count, incoming.base.isWhitespace(in: base), let start = images.first?.lowerBound,
      images.last?.upperBound == start + theirs.count
    else { return nil }
    if mine.count > theirs.count { return Self.place(of: theirs, atAnEndOf: live, in: text) == nil ? nil : agreed }
    guard let place = Self.place(of: mine, atAnEndOf: start..<start + theirs.count, in: incoming.change.after) else {
      return nil
    }
    agreed.outcome = .shared(at: place)
    return agreed
  }

  /// Where `part` starts or ends `range`, as whole words.
  private static func place(of part: [UInt8], atAnEndOf range: Range<Int>, in text: Rope) -> Int? {
    guard !part.allSatisfy(\.isWhitespace) else { return nil }
    let places = [
      (range.lowerBound, range.lowerBound + part.count), (range.upperBound - part.count, range.upperBound - part.count),
    ]
    return places.first { start, cut in
      part.withUnsafeBufferPointer { text.matches($0, at: start) } && !text.splitsWord(at: cut)
    }?.0
  }
}
