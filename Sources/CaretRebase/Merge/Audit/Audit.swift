import CaretText

/// Checks the result of a merge, and trusts none of the rules that made it.
///
///     base      a ┃ b ┃ c ┃ d   ┃      Around each typed edit, and wherever the result is not the replacement,
///     live      a ┃ B ┃ c ┃ d   ┃      the four texts are cut at the same lines into a `Place`. There the result
///     incoming  A ┃ b ┃ c ┃ d e ┃      must have each side's edit, unless that is reported or cosmetic.
///     result    A ┃ B ┃ c ┃ d e ┃      Everywhere else nothing was typed, and the result is the replacement.
package struct Audit {
  /// Bytes of one text that the audit cannot account for.
  struct Fault {
    var version: Version
    var range: Range<Int>
  }

  /// A place reaches this many lines with a word in them beyond its edits, so that each edit has its neighbours.
  private static let margin = 2

  /// Reading so many bytes between two edits is quicker than finding their lines.
  private static let shortestGap = 256

  private let texts: Four<Rope>
  private let base: Lines
  private let typing: TextChange
  private let incoming: TextChange
  /// From the base to each side, and from the replacement to the result.
  private let shifts: (live: Shifts, incoming: Shifts, result: Shifts)
  private let conflicts: [Four<Range<Int>>]

  /// - Parameters:
  ///   - adjusted: the change from the replacement to the result.
  ///   - conflicts: where each lies in the four texts.
  init(typing: TextChange, incoming: TextChange, adjusted: TextChange, conflicts: [Four<Range<Int>>]) {
    texts = Four(base: typing.before, live: typing.after, incoming: incoming.after, result: adjusted.after)
    base = Lines(typing.before)
    self.typing = typing
    self.incoming = incoming
    shifts = (Shifts(typing.edits), Shifts(incoming.edits), Shifts(adjusted.edits))
    self.conflicts = conflicts
  }

  /// Whether `result` would pass as a merge of the two changes that has no conflict.
  package static func accepts(_ result: ArraySlice<UInt8>, typing: TextChange, incoming: TextChange) -> Bool {
    Audit(typing: typing, incoming: incoming, adjusted: TextChange(from: incoming.after, to: result), conflicts: [])
      .faults().isEmpty
  }

  func faults() -> [Fault] {
    let reported = Four { version in conflicts.map { $0[version] }.sorted { $0.lowerBound < $1.lowerBound } }
    let places = cuts().map { ranges in
      let hasMoves = Four(
        base: false, live: typing.moves(ranges.base, within: ranges.live),
        incoming: incoming.moves(ranges.base, within: ranges.incoming), result: false)
      return Place(ranges, of: texts, shifts: (shifts.live, shifts.incoming), hasMoves: hasMoves, leavingOut: reported)
    }
    let whole = { (place: Place) in Fault(version: .base, range: place.ranges.base) }
    return (withEditsAmiss(places) + places.filter(\.isMalformed) + unbalanced(places)).map(whole)
      + LineCensus(places, rewritten: rewrittenLines).faults(
        in: texts, kept: reported.result, typed: shifts.live.written)
  }

  /// An edit may have gone elsewhere with its line. So the places that fail are counted once more, together with those
  /// whose text moved.
  private func withEditsAmiss(_ places: [Place]) -> [Place] {
    let amiss = places.map { $0.isOneSided ? [] : $0.tally.amiss() }
    guard amiss.contains(where: { !$0.isEmpty }) else { return [] }
    var together = Tally()
    for (place, own) in zip(places, amiss)
    where !own.isEmpty || place.hasMoves.live || place.hasMoves.incoming { together.add(place.tally) }
    let remaining = together.amiss()
    return zip(places, amiss).filter { !$1.isDisjoint(with: remaining) }.map(\.0)
  }

  /// The lines of the replacement that are not as in the base.
  private var rewrittenLines: [ArraySlice<UInt8>] {
    let text = texts.incoming
    var lines: [Range<Int>] = []
    for range in shifts.incoming.written where !range.isEmpty {
      if let last = lines.last, range.lowerBound <= last.upperBound + Self.shortestGap {
        lines[lines.count - 1] = last.hull(range)
      } else {
        lines.append(range)
      }
    }
    return lines.map { text.bytes(in: text.lineRange(at: $0.lowerBound).hull(text.lineRange(at: $0.upperBound)))[...] }
  }

  /// Where both sides have as many brackets open, so has the result.
  private func unbalanced(_ places: [Place]) -> [Place] {
    let odd = places.filter { $0.imbalance != .zero }
    guard odd.reduce(Nesting.zero, { $0 + $1.imbalance }) != .zero else { return [] }
    return Nesting(texts.live.bytes[...]) == Nesting(texts.incoming.bytes[...]) ? odd : []
  }

  /// Ascending and apart. No edit of any text lies across the end of one.
  private func cuts() -> [Four<Range<Int>>] {
    let adjusted = shifts.result.edited + conflicts.map(\.incoming)
    let seeds = shifts.live.edited + conflicts.map(\.base) + adjusted.map(shifts.incoming.origin)
    var ranges: [Range<Int>] = []
    for seed in seeds.sorted(by: { $0.lowerBound < $1.lowerBound }) {
      var range = lineStart(beyond: seed.lowerBound, step: -1)..<lineStart(beyond: seed.upperBound, step: 1)
      if ranges.last?.encloses(range) == true { continue }
      while case let wider = wholeLines(shifts.incoming.covering(shifts.live.covering(range))), wider != range {
        range = wider
      }
      while let last = ranges.last, last.upperBound >= range.lowerBound { range = ranges.removeLast().hull(range) }
      ranges.append(range)
    }
    return ranges.map { range in
      let replaced = shifts.incoming.image(range)
      return Four(
        base: range, live: shifts.live.image(range), incoming: replaced, result: shifts.result.image(replaced))
    }
  }

  private func lineStart(beyond offset: Int, step: Int) -> Int {
    var line = base.line(at: offset)
    var passed = 0
    for _ in 0..<Lines.reach {
      guard passed < Self.margin && base.all.contains(line + step) else { break }
      line += step
      if base[line].contains(where: \.isLetter) { passed += 1 }
    }
    return min(base.length, base.start(of: step < 0 ? line : line + 1))
  }

  private func wholeLines(_ range: Range<Int>) -> Range<Int> {
    let last = base.line(at: range.upperBound)
    let end = base.start(of: last) == range.upperBound ? range.upperBound : min(base.length, base.start(of: last + 1))
    return base.start(of: base.line(at: range.lowerBound))..<end
  }
}

extension TextChange {
  /// Whether it takes any of some text out of its order, or out of the range that it became.
  fileprivate func moves(_ range: Range<Int>, within image: Range<Int>) -> Bool {
    guard map.hasMoves, case let places = map.parts(of: range).map(\.new) else { return false }
    return !places.allSatisfy(image.contains) || zip(places, places.dropFirst()).contains(where: >)
  }
}
