import CaretText

/// Which heads a line lies under, where depths have changed near typing. One law holds it: a line's `Seat` is merged
/// like any other fact. So it is as the sides have it, or as one of them changed it.
///
///     base         live         incoming       result
///     for i in a:  for i in a:  if a:          if a:
///       use(i)       use(i)       for i in a:    for i in a:
///       log(i)     log(i)           use(i)         use(i)
///                                 log(i)       log(i)           has left `if a:`, which no side did
final class Ancestry {
  /// One line in each text that has it.
  private typealias Twins = Four<Int?>

  /// How many lines after typing are looked at.
  private static let reach = 8
  /// How many lines that only one side has are looked at, or passed, in a row.
  private static let longestRun = 64

  private let texts: Four<Lines>
  private let seats: Four<[Seat]>
  /// From each text to those that it was made from, or into.
  private var maps = Four { _ in Four<PositionMap?> { _ in nil } }
  /// The width of each side's usual step of indentation.
  private let steps: (live: Int, incoming: Int)
  /// By the line of the result. Many lines ask about the same heads.
  private var knownTwins: [Int: Twins] = [:]

  /// Faults cover a line and the head that it has wrongly gained or lost.
  static func faults(in round: Round, typing: TextChange, incoming: TextChange, _ versions: Versions)
    -> [Audit.Fault]
  {
    let shifted = shiftedLines(typing: typing, incoming: incoming, versions)
    guard !shifted.isEmpty else { return [] }
    let ancestry = Ancestry(versions, result: round.result)
    ancestry.link(.base, to: .live, by: typing.map, back: typing.map.reversed)
    ancestry.link(.base, to: .incoming, by: incoming.map, back: incoming.map.reversed)
    ancestry.link(.live, to: .result, by: round.changes.live.map, back: round.origins.live)
    ancestry.link(.incoming, to: .result, by: round.changes.incoming.map, back: round.origins.incoming)
    return ancestry.faults(aroundLive: shifted, outside: round.conflicts)
  }

  private init(_ versions: Versions, result: Lines) {
    texts = Four(base: versions.base, live: versions.live, incoming: versions.incoming, result: result)
    let own = versions.seats
    seats = Four(base: own.base, live: own.live, incoming: own.incoming, result: Seat.all(in: result))
    steps = (versions.steps.live?.width ?? 0, versions.steps.incoming?.width ?? 0)
  }

  private func link(_ source: Version, to target: Version, by map: PositionMap, back: PositionMap) {
    (maps[source][target], maps[target][source]) = (map, back)
  }

  /// The live lines that either side has indented anew, in typing or soon after it.
  private static func shiftedLines(typing: TextChange, incoming: TextChange, _ versions: Versions) -> [Int] {
    let (base, live) = (versions.base, versions.live)
    var (lines, done) = ([Int](), 0)
    for change in versions.alignment(.live).changes {
      let end = min(base.count, change.base.upperBound + reach)
      for line in max(done, change.base.lowerBound)..<end {
        guard case let text = base.content(line).indices,
          let own = typing.map.parts(of: text).first.map({ live.line(at: $0.new) }),
          let other = incoming.map.parts(of: text).first.map({ versions.incoming.line(at: $0.new) }),
          live.indentation(own) != base.indentation(line)
            || versions.incoming.indentation(other) != base.indentation(line)
        else { continue }
        lines.append(own)
      }
      done = end
    }
    return lines
  }

  /// Of those lines, the one above each, and those below as far as the next that the base has.
  private func faults(aroundLive lines: [Int], outside conflicts: [Range<Int>]) -> [Audit.Fault] {
    let result = texts.result
    var checked: [Int: Twins] = [:]
    for shifted in lines.compactMap({ follow($0, from: .live, to: .result) }) {
      for line in ((result.written(above: shifted) ?? shifted)..<result.count).prefix(Self.longestRun)
      where !result.isBlank(line) {
        checked[line] = twins(of: line)
        if line > shifted && checked[line]?.base != nil { break }
      }
    }
    return checked.sorted { $0.key < $1.key }.flatMap { line, own -> [Audit.Fault] in
      guard let other = partner(inFaultOf: line, own),
        !conflicts.touch(result.content(other).indices.hull(result.content(line).indices))
      else { return [] }
      return [own, twins(of: other)].flatMap { twins in
        Version.sides.compactMap { side, _ in
          twins[side].map { Audit.Fault(version: side, range: texts[side].content($0).indices) }
        }
      }
    }
  }

  /// The line of the result that a line stands wrongly to; nil if it has no fault.
  private func partner(inFaultOf line: Int, _ own: Twins) -> Int? {
    let (seat, content) = (seats.result[line], texts.result.content(line))
    let sides = Version.sides.compactMap { side, _ in own[side].map { (version: side, line: $0, seat: seats[side][$0]) }
    }
    guard !sides.isEmpty && !sides.contains(where: \.seat.isBraced) else { return nil }
    if sides.allSatisfy({ $0.seat.deeperSibling == nil }), let sibling = seat.deeperSibling { return sibling }
    // One `}` or `end` is too like another to be followed.
    let isEnd = texts.result.continuesStatement(line) && !(seat.hasBody && content.first?.isLetter == true)
    guard content.contains(where: \.isLetter), !isEnd else {
      return nil
    }
    if sides.allSatisfy({ $0.seat.hasBody != seat.hasBody }) { return texts.result.code(from: line + 1) ?? line }
    if sides.allSatisfy({ $0.seat.repeats < seat.repeats }) { return seat.head }
    let head = seat.head.map(twins)
    guard sides.count > 1 else {
      return head?[sides[0].version] == sides[0].seat.head
        ? nil : lostHead(of: sides[0].line, in: sides[0].version, now: line)
    }
    if seat.step > max(steps.live, steps.incoming) && sides[0].seat.step <= steps.live
      && sides[1].seat.step <= steps.incoming
    {
      return seat.head
    }
    guard sides.contains(where: { head?[$0.version] != $0.seat.head }) else { return nil }
    let actual = ancestors(of: line, in: .result)
    let possible =
      actual
      + sides.flatMap { side in
        ancestors(of: side.line, in: side.version).compactMap { image(of: $0, in: side.version) }
      }
    return Set(possible).filter { merged(whether: own, liesUnder: twins(of: $0)) == !actual.contains($0) }.max()
  }

  /// A line that only one side has stays under its head, unless a neighbour that both sides have has left that too.
  private func lostHead(of line: Int, in side: Version, now place: Int) -> Int? {
    guard let old = seats[side][line].head, let head = image(of: old, in: side),
      !ancestors(of: place, in: .result).contains(head)
    else { return nil }
    let above = Array((old + 1..<line).reversed().prefix(Self.longestRun))
    let below = Array((line + 1..<texts[side].count).prefix(Self.longestRun))
    let neighbours = [above, below].compactMap { lines in
      lines.lazy.filter { self.ancestors(of: $0, in: side).contains(old) }.compactMap { self.image(of: $0, in: side) }
        .first { twins(of: $0).base != nil }
    }
    return neighbours.allSatisfy { ancestors(of: $0, in: .result).contains(head) } ? head : nil
  }

  /// Nil if either will do.
  private func merged(whether line: Twins, liesUnder head: Twins) -> Bool? {
    let fact = Four { version in head[version].map(ancestors(of: line[version], in: version).contains) }
    guard let live = fact.live, let incoming = fact.incoming, live != incoming else {
      return fact.live ?? fact.incoming
    }
    return fact.base.map(!)
  }

  private func ancestors(of line: Int?, in version: Version) -> [Int] {
    line.map { [seats = seats[version]] in Array(sequence(first: $0) { seats[$0].head }.dropFirst()) } ?? []
  }

  /// The result may have its own copy of an incoming line from the live text, so both ways go through the base too.
  private func twins(of line: Int) -> Twins {
    if let known = knownTwins[line] { return known }
    let (live, incoming) = (follow(line, from: .result, to: .live), follow(line, from: .result, to: .incoming))
    let base = follow(live, from: .live, to: .base) ?? follow(incoming, from: .incoming, to: .base)
    let twins = Four(
      base: base, live: live, incoming: incoming ?? follow(base, from: .base, to: .incoming), result: line)
    knownTwins[line] = twins
    return twins
  }

  /// Where a side's line is in the result.
  private func image(of line: Int, in side: Version) -> Int? {
    follow(line, from: side, to: .result)
      ?? follow(follow(follow(line, from: side, to: .base), from: .base, to: .live), from: .live, to: .result)
  }

  /// The line that starts with what is left of a line, if that is more than a scrap.
  private func follow(_ line: Int?, from source: Version, to target: Version) -> Int? {
    guard let text = line.map(texts[source].content), let parts = maps[source][target]?.parts(of: text.indices),
      let start = parts.first?.new, 3 * parts.reduce(0, { $0 + $1.length }) > text.count
    else { return nil }
    let twin = texts[target].line(at: start)
    let before = min(start, texts[target].content(twin).startIndex)..<start
    return before.isEmpty || maps[target][source]?.parts(of: before).isEmpty == true ? twin : nil
  }
}
