import CaretText

/// The same stretch of all four texts of a merge.
final class Place {
  let ranges: Four<Range<Int>>
  let texts: Four<ArraySlice<UInt8>>
  /// Whether each side moved any of this text.
  let hasMoves: Four<Bool>
  /// Whether the replacement has the tokens of the base, and the result those of the live text. No count is amiss then.
  let isOneSided: Bool
  private(set) lazy var tally = Tally(readings, shifts: shifts, edges: edges, hasMoves: hasMoves)

  private let readings: Four<Reading>
  private let shifts: (live: Shifts, incoming: Shifts)
  private let edges: (start: Bool, end: Bool)

  /// - Parameters:
  ///   - shifts: from the base to each side.
  ///   - reported: the conflicts of each text, in its order.
  init(
    _ ranges: Four<Range<Int>>, of whole: Four<Rope>, shifts: (live: Shifts, incoming: Shifts), hasMoves: Four<Bool>,
    leavingOut reported: Four<[Range<Int>]>
  ) {
    let texts = Four { whole[$0].bytes(in: ranges[$0])[...] }
    (self.ranges, self.texts, self.shifts, self.hasMoves) = (ranges, texts, shifts, hasMoves)
    readings = Four { Reading(texts[$0], at: ranges[$0].lowerBound, leavingOut: reported[$0]) }
    edges = (ranges.base.lowerBound == 0, ranges.base.upperBound == whole.base.count)
    isOneSided = readings.incoming.hasTokens(of: readings.base) && readings.result.hasTokens(of: readings.live)
  }

  /// How many more brackets the result opens than the replacement.
  var imbalance: Nesting { Nesting(texts.result) - Nesting(texts.incoming) }

  var isMalformed: Bool {
    let steps = Four { readings[$0].steps }
    return losesDepth(steps) || losesBody(steps) || doublesKey || (!isOneSided && (gluesLines || stutters))
  }

  /// Whether a list has a key twice that it has twice on neither side.
  private var doublesKey: Bool {
    !readings.result.doubledKeys.isSubset(of: readings.live.doubledKeys.union(readings.incoming.doubledKeys))
  }

  /// Whether a line's depth beside that of the line above is not as a side changed it, or as both sides left it.
  private func losesDepth(_ steps: Four<[UInt64: Int?]>) -> Bool {
    steps.result.contains { lines, result in
      guard let result else { return false }
      let step = Four { steps[$0][lines] ?? nil }
      if step.live != nil && step.live == step.incoming { return result != step.live }
      return step.base != nil && [step.live, step.incoming].contains { $0 != nil && $0 != step.base && $0 != result }
    }
  }

  /// Whether a line no longer lies under a head that one side put above it.
  private func losesBody(_ steps: Four<[UInt64: Int?]>) -> Bool {
    Version.sides.contains { own, _ in
      let isLost = steps[own].contains { lines, step in
        step == 1 && steps.base[lines] == nil && (steps.result[lines] ?? nil).map { $0 < 1 } == true
      }
      // A head that was only reworded may lose its body to a formatter.
      return isLost && Set(readings[own].lines.map(\.hash)).isSuperset(of: readings.base.lines.map(\.hash))
    }
  }

  /// Whether a word that only ever starts lines now stands behind a token that it follows on neither side.
  private var gluesLines: Bool {
    var isOnlyFirst: [UInt32: Bool] = [:]
    var pairs = Set<Pair>()
    for side in [readings.live.tokens, readings.incoming.tokens] {
      for (before, token) in zip(side, side.dropFirst()) {
        pairs.insert(Pair(before.id, token.id))
        isOnlyFirst[token.id] = isOnlyFirst[token.id] != false && token.depth != nil
      }
    }
    return zip(readings.result.tokens, readings.result.tokens.dropFirst()).contains { before, token in
      token.kind == .word && token.depth == nil && before.kind != .decoration && isOnlyFirst[token.id] == true
        && !pairs.contains(Pair(before.id, token.id))
    }
  }

  /// Whether words that both sides added stand twice in a row.
  private var stutters: Bool {
    let words = readings.result.tokens.filter { $0.kind == .word }.map(\.id)
    return words.indices.dropFirst().contains { seam in
      guard tally.isSeam(Pair(words[seam - 1], words[seam])) else { return false }
      let longest = min(seam, words[seam...].prefix(while: tally.wasAddedByBoth).count)
      return longest > 0 && (1...longest).contains { words[seam - $0..<seam] == words[seam..<seam + $0] }
    }
  }
}
