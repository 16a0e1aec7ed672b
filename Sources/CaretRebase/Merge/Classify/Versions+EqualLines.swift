import CaretText

/// Lines the texts up by equal lines alone, as git does it.
extension Versions {
  /// Beyond this many changed lines it is not tried, since its cost is their square.
  private static let mostLinesCompared = 1500

  /// Nil if the two sides' changes then touch, or are too many.
  var apartByLines: Versions? {
    let (mine, theirs) = (alignment(.live), alignment(.incoming))
    let changed = [mine, theirs].lazy.flatMap(\.changes).reduce(0) { $0 + $1.base.count + $1.side.count }
    guard changed <= Self.mostLinesCompared else { return nil }
    let plain = Versions(
      base: base, live: live, incoming: incoming, typed: mine.equalLines, replaced: theirs.equalLines)
    let replaced = plain.alignment(.incoming).changes
    let areApart = plain.alignment(.live).changes.allSatisfy { typed in
      // Of several equal lines, both sides may have deleted or added the same one.
      let play = plain.alignment(.live).play(of: typed, within: base.all)
      let reach = typed.base.lowerBound + play.lowerBound...typed.base.upperBound + play.upperBound
      let next = replaced.partitionPoint {
        $0.base.upperBound > reach.lowerBound || $0.base.upperBound >= typed.base.lowerBound
      }
      return next == replaced.count || replaced[next].base.lowerBound > max(typed.base.upperBound, reach.upperBound - 1)
        || (replaced[next].base == typed.base && incoming[replaced[next].side] == live[typed.side])
    }
    return areApart ? plain : nil
  }
}

extension Alignment {
  /// Changes with more unchanged lines than this between them are compared apart.
  private static let context = 40

  /// The runs of lines that a shortest diff of each changed stretch leaves alone.
  fileprivate var equalLines: [LinePair] {
    var stretches: [LineChange] = []
    for change in changes {
      if let last = stretches.last, change.base.lowerBound - last.base.upperBound <= Self.context {
        stretches[stretches.count - 1] = LineChange(
          base: last.base.hull(change.base), side: last.side.hull(change.side))
      } else {
        stretches.append(change)
      }
    }
    var pairs: [LinePair] = []
    var done = (base: 0, side: 0)
    for stretch in stretches + [LineChange(base: base.all.end(), side: side.all.end())] {
      if done.base < stretch.base.lowerBound {
        pairs.append(
          LinePair(base: done.base..<stretch.base.lowerBound, side: done.side..<stretch.side.lowerBound, isSame: true))
      }
      pairs += equalLines(in: stretch)
      done = (stretch.base.upperBound, stretch.side.upperBound)
    }
    return pairs
  }

  private func equalLines(in stretch: LineChange) -> [LinePair] {
    var numbers: [ArraySlice<UInt8>: Int] = [:]
    func number(_ line: ArraySlice<UInt8>) -> Int {
      let number = numbers[line] ?? numbers.count
      numbers[line] = number
      return number
    }
    var gone = (base: Set<Int>(), side: Set<Int>())
    for step in stretch.side.map({ number(side[$0]) }).difference(from: stretch.base.map { number(base[$0]) }) {
      switch step {
      case .remove(let offset, _, _): gone.base.insert(stretch.base.lowerBound + offset)
      case .insert(let offset, _, _): gone.side.insert(stretch.side.lowerBound + offset)
      }
    }
    return zip(stretch.base.filter { !gone.base.contains($0) }, stretch.side.filter { !gone.side.contains($0) }).map {
      LinePair(base: $0..<$0 + 1, side: $1..<$1 + 1, isSame: true)
    }
  }
}
