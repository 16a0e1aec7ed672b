import CaretText

/// Judges whole lines: finds those that moved and were edited, and lets go of those that are gone.
extension Matching {
  /// A line with more tokens is left as the gaps' alignment has it.
  static let longestLine = 160
  /// Texts that both have more loose lines are not versions of one another.
  private static let mostLooseLines = 20_000
  /// A word that stands in more of the new lines than this does not help to find one.
  private static let commonestClue = 12
  /// Partners further apart than this many tokens are in different places.
  private static let nearby = 24
  /// Two lines are much alike if they share this percentage of their weight.
  private static let leastLikeness = 55

  /// A line with a word that is unmatched, or matched apart from the rest.
  private struct LooseLine {
    var tokens: Range<Int>
    var weight: Int
    /// The most weight that it has matched in any one place.
    var held: Int
  }

  /// Matches each loose line to a loose line much like it, if that holds more than their present partners do.
  /// Returns whether it found any.
  mutating func matchEditedLines() -> Bool {
    guard hasBudget else { return false }
    let oldLines = Self.looseLines(of: old, partners: forward)
    let newLines = oldLines.isEmpty ? [] : Self.looseLines(of: new, partners: backward)
    guard !newLines.isEmpty, min(oldLines.count, newLines.count) <= Self.mostLooseLines else { return false }
    var aligner = Aligner()
    var taken = (old: Set<Int>(), new: Set<Int>())
    var foundAny = false
    for ((a, b), shared) in likeLines(oldLines, newLines, &aligner)
    where !taken.old.contains(a) && !taken.new.contains(b) {
      taken.old.insert(a)
      taken.new.insert(b)
      let (first, second) = (oldLines[a].tokens, newLines[b].tokens)
      let held = Self.held(first, of: old, partners: forward) + Self.held(second, of: new, partners: backward)
      guard 2 * shared > held else { continue }
      _ = sharedWeight(first, second, &aligner)
      for (i, j) in aligner.pairs { pair(i, j) }
      foundAny = true
    }
    return foundAny
  }

  /// Frees the scraps of lines that are gone: a `)` or a `;` is no match when none of its line's words is.
  mutating func releaseScraps() {
    var scraps: [Int] = []
    for line in Self.looseLines(of: old, partners: forward) {
      let matched = line.tokens.filter { forward[$0] >= 0 }
      guard let first = matched.first, matched.allSatisfy({ old.extents[$0].isLoneMark }) else { continue }
      // Unless the line kept its form, and only its words changed.
      let start = Int(forward[first]) - (first - line.tokens.lowerBound)
      if start < 0 || new.breaks(before: start) == 0 { scraps += matched }
    }
    for index in scraps { release(index) }
  }

  /// Pairs of lines that are much alike, with their shared weight: the likest first, and among those the nearest.
  private mutating func likeLines(_ oldLines: [LooseLine], _ newLines: [LooseLine], _ aligner: inout Aligner) -> [(
    lines: Pair, shared: Int
  )] {
    var linesByWord: [UInt32: [Int]] = [:]
    for (number, line) in newLines.enumerated() {
      for index in line.tokens where !new.extents[index].isLoneMark && linesByWord[new.ids[index]]?.last != number {
        linesByWord[new.ids[index], default: []].append(number)
      }
    }
    // A bit for each token, by its hash. An old token whose bit a new line lacks cannot match there.
    let bit = { (tokens: Tokens, index: Int) in UInt64(1) &<< (tokens.looseID(index) & 63) }
    var signatures = [UInt64](repeating: 0, count: newLines.count)
    var tokens: [(bit: UInt64, weight: Int)] = []
    var found: [(likeness: Int, distance: Int, lines: Pair, shared: Int)] = []
    for (a, line) in oldLines.enumerated() where hasBudget {
      let expected = expectedPlace(of: line.tokens.lowerBound)
      let closest = newLines.partitionPoint { $0.tokens.upperBound > expected }
      var candidates = Array((closest - 1..<closest + 2).clamped(to: newLines.indices))
      for index in line.tokens where !old.extents[index].isLoneMark {
        if let lines = linesByWord[old.ids[index]], lines.count <= Self.commonestClue { candidates += lines }
      }
      candidates.sort()
      tokens.removeAll(keepingCapacity: true)
      for (position, b) in candidates.enumerated() where position == 0 || candidates[position - 1] != b {
        let other = newLines[b]
        let most = min(line.weight, other.weight)
        guard 200 * most >= Self.leastLikeness * (line.weight + other.weight), 2 * most > line.held + other.held - 8
        else { continue }
        if tokens.isEmpty { for index in line.tokens { tokens.append((bit(old, index), old.extents[index].weight)) } }
        if signatures[b] == 0 { for index in other.tokens { signatures[b] |= bit(new, index) } }
        let possible = tokens.reduce(0) { [signature = signatures[b]] in $0 &+ ($1.bit & signature == 0 ? 0 : $1.weight)
        }
        guard 200 * possible >= Self.leastLikeness * (line.weight + other.weight) else {
          budget -= line.tokens.count * other.tokens.count
          continue
        }
        let shared = sharedWeight(line.tokens, other.tokens, &aligner)
        let likeness = 200 * shared / (line.weight + other.weight)
        guard likeness >= Self.leastLikeness else { continue }
        found.append((likeness, abs(other.tokens.lowerBound - expected), (a, b), shared))
      }
    }
    let score = { (likeness: Int, distance: Int) in likeness + (distance <= Self.nearby ? 15 : 0) }
    return found.sorted {
      (score($1.likeness, $1.distance), $0.distance) < (score($0.likeness, $0.distance), $1.distance)
    }.map { ($0.lines, $0.shared) }
  }

  /// Leaves the tokens that two lines share in `aligner.pairs`.
  mutating func sharedWeight(_ a: Range<Int>, _ b: Range<Int>, _ aligner: inout Aligner) -> Int {
    budget -= a.count * b.count
    aligner.align(self, from: (a.lowerBound, b.lowerBound), size: (a.count, b.count), step: 1, skipCost: 0)
    return aligner.pairs.reduce(0) { $0 + old.extents[$1.old].weight }
  }

  /// Where an old token would be if it had stayed with the matched text before it.
  func expectedPlace(of index: Int) -> Int {
    (max(0, index - Self.longestLine)..<index).last { forward[$0] >= 0 }.map { Int(forward[$0]) + 1 } ?? index
  }

  private static func looseLines(of tokens: Tokens, partners: [Int32]) -> [LooseLine] {
    var lines: [LooseLine] = []
    tokens.forEachLine { line in
      let (first, last) = (partners[line.lowerBound], partners[line.upperBound &- 1])
      let looksWhole = first >= 0 && Int(last &- first) == line.count &- 1 && !partners[line].contains(-1)
      guard !looksWhole, line.count <= longestLine else { return }
      let weight = tokens.extents[line].reduce(0) { $0 + $1.weight }
      let held = held(line, of: tokens, partners: partners)
      if weight - held > 4 { lines.append(LooseLine(tokens: line, weight: weight, held: held)) }
    }
    return lines
  }

  private static func held(_ line: Range<Int>, of tokens: Tokens, partners: [Int32]) -> Int {
    var (most, current, previous) = (0, 0, -nearby)
    for index in line where partners[index] >= 0 {
      if abs(Int(partners[index]) - previous) > nearby { current = 0 }
      current += tokens.extents[index].weight
      most = max(most, current)
      previous = Int(partners[index])
    }
    return most
  }
}
