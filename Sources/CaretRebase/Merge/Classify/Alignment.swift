import CaretText

/// Whole lines of the base that one side changed.
struct LineChange {
  var base: Range<Int>
  var side: Range<Int>
  /// True if the lines survive in the side's. Otherwise they were removed or rewritten, or the side's are new.
  var isEdit = false
}

/// Lines that one side moved, with the changes that it made inside them.
struct Move {
  var base: Range<Int>
  var side: Range<Int>
  var changes: [LineChange]
  var isAmongNewLines: Bool

  private static let shortestSure = 3

  /// A few lines that went in among new ones may only look like those that went.
  var isGuess: Bool { isAmongNewLines && base.count < Self.shortestSure }
}

/// How the lines of one side stand to those of the base.
struct Alignment {
  /// How often changes slide. Two that have become one may then meet a third.
  private static let mostSlides = 4

  /// Ascending in both texts. Moved lines count here as removed from one place and new in another.
  private(set) var changes: [LineChange] = []
  /// In the order of the base.
  private(set) var moves: [Move] = []
  /// The indices of the moves, in the order of the side.
  private var arrivals: [Int] = []

  let base: Lines
  let side: Lines

  /// `pairs` must be in the order of the base.
  init(_ pairs: [LinePair], base: Lines, side: Lines) {
    self.base = base
    self.side = side
    let ranks = ranks(of: pairs.map(\.side.lowerBound))
    var order = ranks
    for (index, rank) in ranks.enumerated() { order[rank] = index }
    let staying = heaviestChain(ranks: ranks) { base.range(of: pairs[$0].base).count }
    changes = changes(between: staying.map { pairs[$0] }, in: LinePair(base: base.all, side: side.all))

    var isStaying = [Bool](repeating: false, count: pairs.count)
    for index in staying { isStaying[index] = true }
    var first = 0
    for last in pairs.indices {
      if isStaying[last] { first = last + 1 }
      let goesOn = last + 1 < pairs.count && !isStaying[last + 1] && ranks[last + 1] == ranks[last] + 1
      guard first <= last && !goesOn else { continue }
      let whole = LinePair(
        base: pairs[first].base.hull(pairs[last].base), side: pairs[first].side.hull(pairs[last].side))
      let above = ranks[first] > 0 ? pairs[order[ranks[first] - 1]].side.upperBound : 0
      let below = ranks[last] + 1 < order.count ? pairs[order[ranks[last] + 1]].side.lowerBound : side.count
      if !base.areBlank(whole.base) {
        moves.append(
          Move(
            base: whole.base, side: whole.side, changes: changes(between: Array(pairs[first...last]), in: whole),
            isAmongNewLines: !side.areBlank(above..<whole.side.lowerBound)
              || !side.areBlank(whole.side.upperBound..<below)))
      }
      first = last + 1
    }
    arrivals = moves.indices.sorted { [moves] in moves[$0].side.lowerBound < moves[$1].side.lowerBound }
  }

  /// The moves that brought any of these lines of the side.
  func moves(into lines: Range<Int>) -> [Move] {
    let first = arrivals.partitionPoint { moves[$0].side.upperBound > lines.lowerBound }
    return arrivals[first...].prefix { moves[$0].side.overlaps(lines) }.map { moves[$0] }
  }

  /// The line that a line of the base became, if it still starts one. Only lines that stayed are followed, or only
  /// those of one move.
  func counterpart(of line: Int, in move: Move? = nil) -> Int? {
    guard let move else { return Self.counterpart(of: line, in: changes, distance: 0) }
    guard move.base.contains(line) else { return nil }
    return Self.counterpart(of: line, in: move.changes, distance: move.side.lowerBound - move.base.lowerBound)
  }

  /// The same, for any line of those that were edited or rewrapped together: the first that they became.
  func start(ofPairWith line: Int, in move: Move?) -> Int? {
    let edit = Self.change(of: line, in: move?.changes ?? changes).flatMap { $0.isEdit ? $0 : nil }
    return counterpart(of: edit?.base.lowerBound ?? line, in: move)
  }

  func change(of line: Int) -> LineChange? { Self.change(of: line, in: changes) }

  func move(of line: Int) -> Move? {
    let index = moves.partitionPoint { $0.base.upperBound > line }
    return index < moves.count && moves[index].base.contains(line) ? moves[index] : nil
  }

  private static func change(of line: Int, in changes: [LineChange]) -> LineChange? {
    let index = changes.partitionPoint { $0.base.upperBound > line }
    return index < changes.count && changes[index].base.contains(line) ? changes[index] : nil
  }

  /// The move that took these lines of the base to those of the side.
  func move(of lines: Range<Int>, to others: Range<Int>) -> Move? {
    let first = moves.partitionPoint { $0.base.upperBound >= lines.upperBound }
    return moves[first...].prefix(2).first { $0.base.encloses(lines) && $0.side.encloses(others) }
  }

  private static func counterpart(of line: Int, in changes: [LineChange], distance: Int) -> Int? {
    let index = changes.partitionPoint { $0.base.upperBound > line }
    if index < changes.count, case let change = changes[index], change.base.contains(line) {
      return change.isEdit && change.base.lowerBound == line ? change.side.lowerBound : nil
    }
    return line + (index > 0 ? changes[index - 1].side.upperBound - changes[index - 1].base.upperBound : distance)
  }

  /// `pairs` must ascend in both texts, inside `whole`.
  private func changes(between pairs: [LinePair], in whole: LinePair) -> [LineChange] {
    var changes: [LineChange] = []
    var done = (base: whole.base.lowerBound, side: whole.side.lowerBound)
    func closeGap(base baseEnd: Int, side sideEnd: Int) {
      changes += unpaired(LineChange(base: done.base..<baseEnd, side: done.side..<sideEnd))
    }
    for pair in pairs {
      var edit = LineChange(base: pair.base, side: pair.side, isEdit: true)
      // A pair of many lines may be a line that stayed, and new ones that begin or end as it does.
      if !pair.isSame && (pair.base.count == 1) != (pair.side.count == 1) {
        let rest = trimmed(edit) { base.content($0) == side.content($1) }
        if rest.base.isEmpty || rest.side.isEmpty { continue }
      }
      closeGap(base: pair.base.lowerBound, side: pair.side.lowerBound)
      done = (pair.base.upperBound, pair.side.upperBound)
      guard !pair.isSame else { continue }
      edit = trimmed(edit) { base[$0] == side[$1] }
      edit.isEdit = !edit.base.isEmpty && !edit.side.isEmpty
      if !edit.base.isEmpty || !edit.side.isEmpty { changes.append(edit) }
    }
    closeGap(base: whole.base.upperBound, side: whole.side.upperBound)
    for _ in 0..<Self.mostSlides {
      let count = changes.count
      changes = slid(changes, within: whole.base)
      if changes.count == count { break }
    }
    return changes
  }

  /// The changes in lines that the map does not pair. Blank lines, and others that are alike at its ends, are paired.
  func unpaired(_ gap: LineChange) -> [LineChange] {
    guard !gap.base.isEmpty || !gap.side.isEmpty else { return [] }
    let rest = trimmed(trimmed(gap) { base[$0] == side[$1] }) { base.content($0) == side.content($1) }
    func edits(_ lines: Range<Int>, distance: Int) -> [LineChange] {
      lines.filter { base[$0] != side[$0 + distance] }.map {
        LineChange(base: $0..<$0 + 1, side: $0 + distance..<$0 + distance + 1, isEdit: true)
      }
    }
    return edits(gap.base.lowerBound..<rest.base.lowerBound, distance: gap.side.lowerBound - gap.base.lowerBound)
      + (rest.base.isEmpty && rest.side.isEmpty ? [] : [rest])
      + edits(rest.base.upperBound..<gap.base.upperBound, distance: gap.side.upperBound - gap.base.upperBound)
  }

  private func trimmed(_ change: LineChange, where areAlike: (Int, Int) -> Bool) -> LineChange {
    var rest = change
    while let a = rest.base.first, let b = rest.side.first, areAlike(a, b) {
      rest.base.removeFirst()
      rest.side.removeFirst()
    }
    while let a = rest.base.last, let b = rest.side.last, areAlike(a, b) {
      rest.base.removeLast()
      rest.side.removeLast()
    }
    return rest
  }
}
