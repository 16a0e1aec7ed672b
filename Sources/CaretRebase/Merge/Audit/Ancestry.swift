import CaretText

/// Which heads a line lies under, where depths have changed near typing. One law holds it: whether a line of both sides
/// lies under a head is merged like any other fact. So it stays as the sides have it, or as one of them changed it.
/// And no line is over one step in from its head, or out of step with its siblings, unless a side has it so.
///
///     base         live         incoming       result
///     for i in a:  for i in a:  if a:          if a:
///       use(i)       use(i)       for i in a:    for i in a:
///       log(i)     log(i)           use(i)         use(i)
///                                 log(i)       log(i)           has left `if a:`, which no side did
struct Ancestry {
  /// One line in each text that has it.
  private typealias Twins = Four<Int?>
  /// A map between two texts, and the same backward.
  private typealias Link = (forth: PositionMap, back: PositionMap)

  /// How many lines after typing are looked at.
  private static let reach = 8

  private let texts: Four<Lines>
  private let seats: Four<[Seat]>
  private let fromBase: (live: Link, incoming: Link)
  private let toResult: (live: Link, incoming: Link)
  /// The width of each side's usual step of indentation.
  private let steps: (live: Int, incoming: Int)

  /// Faults cover a line and the head that it has wrongly gained or lost.
  ///
  /// - Parameter adjusted: the change from the replacement to the result of `merge`.
  static func faults(
    in merge: Merge, typing: TextChange, incoming: TextChange, adjusted: TextChange, _ versions: Versions
  )
    -> [Audit.Fault]
  {
    let shifted = shiftedLines(typing: typing, incoming: incoming, versions)
    guard !shifted.isEmpty else { return [] }
    let texts = Four(
      base: versions.base, live: versions.live, incoming: versions.incoming, result: Lines(adjusted.after))
    let link = { (change: TextChange) in (forth: change.map, back: change.map.reversed) }
    let ancestry = Ancestry(
      texts: texts, seats: Four { Seat.all(in: texts[$0]) }, fromBase: (link(typing), link(incoming)),
      toResult: (link(merge.change), link(adjusted)),
      steps: (versions.steps.live?.width ?? 0, versions.steps.incoming?.width ?? 0))
    let conflicts = merge.conflicts.map(\.range)
    let lines = shifted.compactMap { ancestry.follow($0, from: .live, to: .result, by: merge.change.map) }
      .flatMap { [texts.result.written(above: $0) ?? $0, $0, texts.result.code(from: $0 + 1) ?? $0] }
    return Set(lines).sorted().flatMap { ancestry.faults(at: $0, outside: conflicts) }
  }

  /// The live lines that either side has indented anew, in typing or soon after it.
  private static func shiftedLines(typing: TextChange, incoming: TextChange, _ versions: Versions) -> [Int] {
    let (base, live) = (versions.base, versions.live)
    var (lines, done) = ([Int](), 0)
    for change in versions.alignment(.live).changes {
      let end = min(base.count, change.base.upperBound + reach)
      for line in max(done, change.base.lowerBound)..<end {
        guard let first = base.content(line).indices.first,
          let own = typing.map.image(ofByte: first).map({ live.line(at: $0) }),
          let other = incoming.map.image(ofByte: first).map({ versions.incoming.line(at: $0) }),
          [live.indentation(own), versions.incoming.indentation(other)].contains(where: { $0 != base.indentation(line) }
          )
        else { continue }
        lines.append(own)
      }
      done = end
    }
    return lines
  }

  private func faults(at line: Int, outside conflicts: [Range<Int>]) -> [Audit.Fault] {
    guard case let own = twins(of: line), let head = wrongHead(of: own),
      !conflicts.touch(texts.result.content(head).indices.hull(texts.result.content(line).indices))
    else { return [] }
    return [own, twins(of: head)].flatMap { twins in
      Version.sides.compactMap { side, _ in
        twins[side].map { Audit.Fault(version: side, range: texts[side].content($0).indices) }
      }
    }
  }

  /// The line of the result that it has wrongly gained or lost as a head, or is out of step with.
  private func wrongHead(of line: Twins) -> Int? {
    let seat = Four { version in line[version].map { seats[version][$0] } }
    if let sibling = seat.result?.deeperSibling, seat.live?.deeperSibling == nil, seat.incoming?.deeperSibling == nil {
      return sibling
    }
    guard startsOneStatement(line) else { return nil }
    let head = seat.result?.head
    let isOneStepIn = seat.live?.step ?? 0 <= steps.live && seat.incoming?.step ?? 0 <= steps.incoming
    if isOneStepIn && seat.result?.step ?? 0 > max(steps.live, steps.incoming) { return head }
    let heads = head.map(twins)
    guard heads?.live != seat.live?.head || heads?.incoming != seat.incoming?.head else { return nil }
    let actual = ancestors(of: line.result, in: .result)
    return possibleHeads(of: line).filter { merged(whether: line, liesUnder: twins(of: $0)) == !actual.contains($0) }
      .max()
  }

  /// Whether it starts with the same word on both sides and in the result. One `}` or `else` is too like another.
  private func startsOneStatement(_ twins: Twins) -> Bool {
    let words = [Version.live, .incoming, .result].map { version in
      twins[version].map { texts[version].content($0).prefix(while: \.isWordByte) } ?? []
    }
    return !words[0].isEmpty && words.allSatisfy { $0 == words[0] }
      && twins.result.map(texts.result.continuesStatement) == false
  }

  /// The lines of the result that it lies under there, or on a side.
  private func possibleHeads(of line: Twins) -> Set<Int> {
    let ofReplacement = ancestors(of: line.incoming, in: .incoming)
    let ofBase = ofReplacement.map { follow($0, from: .incoming, to: .base, by: fromBase.incoming.back) }
    let ofLive =
      ancestors(of: line.live, in: .live) + ofBase.map { follow($0, from: .base, to: .live, by: fromBase.live.forth) }
    return Set(
      ancestors(of: line.result, in: .result)
        + ofLive.compactMap { follow($0, from: .live, to: .result, by: toResult.live.forth) }
        + ofReplacement.compactMap { follow($0, from: .incoming, to: .result, by: toResult.incoming.forth) })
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

  private func twins(of line: Int) -> Twins {
    let live = follow(line, from: .result, to: .live, by: toResult.live.back)
    let incoming = follow(line, from: .result, to: .incoming, by: toResult.incoming.back)
    let base =
      follow(live, from: .live, to: .base, by: fromBase.live.back)
      ?? follow(incoming, from: .incoming, to: .base, by: fromBase.incoming.back)
    return Four(
      base: base, live: live,
      incoming: incoming ?? follow(base, from: .base, to: .incoming, by: fromBase.incoming.forth),
      result: line)
  }

  /// The line that holds the first of a line's text that survives, if more than a scrap does.
  private func follow(_ line: Int?, from source: Version, to target: Version, by map: PositionMap) -> Int? {
    guard let text = line.map(texts[source].content), case let parts = map.parts(of: text.indices),
      2 * parts.reduce(0, { $0 + $1.length }) > text.count
    else { return nil }
    return texts[target].line(at: parts[0].new)
  }
}

/// Where indentation puts a line. A blank line or a comment has no head, and is none.
private struct Seat {
  /// The nearest line above that is indented less, and by how much.
  var head: Int?
  var step = 0
  /// The line before it under that head, if that is indented more. Python and YAML refuse this.
  var deeperSibling: Int?

  static func all(in text: Lines) -> [Seat] {
    var open: [(line: Int, depth: Int)] = []
    return text.all.map { line in
      guard case let content = text.content(line), !content.isEmpty, !Comments.fills(content) else { return Seat() }
      let depth = text.depth(line)
      var deeper: Int?
      while let last = open.last, last.depth >= depth {
        deeper = last.depth > depth ? last.line : nil
        open.removeLast()
      }
      defer { open.append((line, depth)) }
      return Seat(head: open.last?.line, step: open.last.map { depth - $0.depth } ?? 0, deeperSibling: deeper)
    }
  }
}
