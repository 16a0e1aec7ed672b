import CaretText

/// A run of whole lines that were typed. One law holds it: in the result it lies among its neighbours as it was typed.
/// So it cuts a line of the replacement only between the tokens that it was typed between, and it passes no line of its
/// paragraph unless lines were only put in another order.
///
///     live        incoming       result
///     let n;      let n = f();   let            cuts a line after `let`, and was typed after `n`
///     log();                     log();
///     n = f();                   n = f();
struct TypedLines {
  /// How many lines on either side count as its paragraph, however long that is.
  private static let paragraphReach = 32

  private let live: Lines
  private let result: Lines
  /// From the live text to the result.
  private let map: PositionMap
  private let lines: Range<Int>
  /// Its bytes in the two texts, without the whitespace around them.
  private let typed: Range<Int>
  private let placed: Range<Int>

  /// Faults cover the typed lines, their neighbours and the lines that they passed, so that one conflict takes all.
  static func faults(in round: Round, _ versions: Versions) -> [Audit.Fault] {
    let (live, result, conflicts) = (versions.live, round.result, round.conflicts)
    let (map, origins) = (round.changes.live.map, round.origins.incoming)
    return versions.alignment(.live).changes.compactMap { change in
      guard versions.base.areBlank(change.base), let first = live.firstWritten(in: change.side),
        let last = live.lastWritten(in: change.side),
        case let typed = live.content(first).indices.hull(live.content(last).indices),
        case let parts = map.parts(of: typed), let start = parts.first?.new, let end = parts.last?.newEnd, start < end,
        !conflicts.touch(start..<end)
      else { return nil }
      let run = TypedLines(
        live: live, result: result, map: map, lines: first..<last + 1, typed: typed, placed: start..<end)
      let passed = run.passedLines()
      guard !passed.isEmpty || run.cutsLine(of: versions.incoming, origins: origins) else { return nil }
      let lines = (passed + [first - 1, last + 1]).reduce(run.lines) { $0.hull($1..<$1 + 1) }.clamped(to: live.all)
      return Audit.Fault(version: .live, range: live.range(of: lines))
    }
  }

  /// Whether it lies inside a line of the replacement, and beside a token that it was not typed beside.
  private func cutsLine(of incoming: Lines, origins: PositionMap) -> Bool {
    let (old, new) = (Self.tokens(around: typed, in: live), Self.tokens(around: placed, in: result))
    guard let left = new.before.indices.last.flatMap(origins.image(ofByte:)),
      let right = new.after.indices.first.flatMap(origins.image(ofByte:)),
      incoming.line(at: left) == incoming.line(at: right)
    else { return false }
    return [(old.before, new.before), (old.after, new.after)].contains {
      Folding.scalars(of: Array($0)) != Folding.scalars(of: Array($1))
    }
  }

  /// The lines of its paragraph and block that now lie mostly on its other side. None if they only changed
  /// places, as in a sort: they are as deep beside it as they were, and the neighbour that it went with is unchanged.
  private func passedLines() -> [Int] {
    guard map.hasMoves else { return [] }
    let isNear = { (line: Int) in !live.isBlank(line) && live.depth(line) >= live.depth(lines.lowerBound) }
    let above = (0..<lines.lowerBound).suffix(Self.paragraphReach).reversed().prefix(while: isNear)
    let below = (lines.upperBound..<live.count).prefix(Self.paragraphReach).prefix(while: isNear)
    let passed = (Array(above) + below).filter { line in
      let text = live.content(line)
      let crossed = map.parts(of: text.indices).filter { ($0.new < placed.lowerBound) != (line < lines.lowerBound) }
      return text.contains(where: \.isLetter) && 2 * crossed.reduce(0) { $0 + $1.length } > text.count
    }
    guard !passed.isEmpty else { return [] }
    let depth = (old: live.depth(lines.lowerBound), new: result.depth(result.line(at: placed.lowerBound)))
    let isAsDeep = { (line: Int) in
      image(line).map { (result.depth($0) - depth.new).signum() } == (live.depth(line) - depth.old).signum()
    }
    let isAsItWas = { (line: Int) in image(line).map { result[$0].fingerprint == live[line].fingerprint } ?? true }
    let neighbours = (above.prefix(1) + Array(below.prefix(1))).filter { !passed.contains($0) }
    return passed.allSatisfy(isAsDeep) && neighbours.allSatisfy(isAsItWas) ? [] : passed
  }

  private func image(_ line: Int) -> Int? {
    map.parts(of: live.content(line).indices).first.map { result.line(at: $0.new) }
  }

  /// The nearest word or mark on either side. Commas and semicolons come and go with the wrapping, so they are passed.
  private static func tokens(around range: Range<Int>, in text: Lines) -> (
    before: ArraySlice<UInt8>, after: ArraySlice<UInt8>
  ) {
    let counts = { (byte: UInt8) in !byte.isWhitespace && !byte.isSeparator }
    let before = text.bytes[..<(text.bytes[..<range.lowerBound].lastIndex(where: counts).map { $0 + 1 } ?? 0)]
    let after = text.bytes[range.upperBound...].drop { !counts($0) }
    return (
      before.suffix(max(1, before.reversed().prefix(while: \.isWordByte).count)),
      after.prefix(max(1, after.prefix(while: \.isWordByte).count))
    )
  }
}
