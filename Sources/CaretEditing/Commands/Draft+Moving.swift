import CaretLayout
import CaretText

extension Motion {
  var direction: Direction? {
    switch self {
    case .unit(_, let direction), .edge(_, let direction), .row(let direction), .page(let direction),
      .stride(_, let direction):
      direction
    case .lines(let distance, _): distance > 0 ? .forward : .backward
    case .sideways, .rowEnd, .indentation, .matchingBracket: nil
    }
  }

  var isVertical: Bool {
    switch self {
    case .row, .page: true
    default: false
    }
  }
}

/// Where a selection's run of vertical moves began.
struct Goal {
  var selection: Selection
  var aim: Aim
}

extension Draft {
  /// Moves every selection. For a vertical move, returns the goals of the next one.
  mutating func move(_ asked: Motion, extends: Bool, count: Int, goals: [Goal]) throws(EditingError) -> [Goal] {
    var nextGoals: [Goal] = []
    var nextSide = Side.right
    for (index, selection) in selections.enumerated() {
      if case .sideways(let granularity, let way) = asked, profile != .emacs {
        selections[index] = try moved(selection, by: granularity, toward: way, extends: extends, count: count)
        continue
      }
      let motion = inTextOrder(asked, at: selection.active)
      let origin = origin(of: motion, for: selection, extends: extends)
      let target: Int
      var aim: Aim?
      if motion.isVertical {
        let goal = goals.count == selections.count ? goals[index].aim : nil
        (target, aim) = try moveVertically(from: origin, rows: rowDistance(of: motion) * count, goal: goal)
      } else {
        let collapses = profile != .emacs && !extends && !selection.isEmpty && isByCharacter(motion)
        target = try destination(of: motion, from: origin, count: collapses ? max(0, count - 1) : count)
      }
      selections[index] = extends ? extended(selection, to: target, by: motion) : Selection(caret: target)
      if let aim { nextGoals.append(Goal(selection: selections[index], aim: aim)) }
      if index == primary && motion == .edge(.line, .forward) { nextSide = .left }
    }
    side = nextSide
    return nextGoals
  }

  /// Where `rows` rows down (or up) from `offset` leads, and what it aimed at. Beyond the text lie its ends.
  func moveVertically(from offset: Int, rows: Int, goal: Aim?) throws(EditingError) -> (offset: Int, aim: Aim) {
    let layout = context.rows
    let start = tokenizer.extent(of: .line, at: offset, side: side)
    let aim = goal ?? tokenizer.placer.aim(at: offset, onRow: start)
    let (row, missing) = layout.row(rows, rowsFrom: start.lowerBound, in: text)
    let laidOut = layout.wrapColumn == nil ? 0 : abs(row.lowerBound - start.lowerBound)
    let paragraphs = laidOut == 0 || abs(rows) == 1 ? 1 : abs(text.line(at: row.lowerBound) - text.line(at: offset))
    try charge(steps: paragraphs, bytes: 4 * (laidOut + min(start.count + row.count, RowLayout.sectionLength)))
    guard missing == 0 else { return (rows < 0 ? 0 : text.count, aim) }
    return (tokenizer.placer.offset(at: aim, onRow: row), aim)
  }

  /// Where a motion that is not vertical leads.
  func destination(of motion: Motion, from offset: Int, count: Int) throws(EditingError) -> Int {
    switch motion {
    case .unit(let granularity, let direction):
      return try walk(from: offset, count: count) { next(granularity, from: $0, direction) }
    case .edge(let granularity, let direction):
      return try walk(from: offset, count: 1) { tokenizer.edge(of: granularity, at: $0, direction, side: side) }
    case .sideways, .rowEnd:
      return try destination(of: inTextOrder(motion, at: offset), from: offset, count: count)
    case .stride(let stride, let direction): return try end(of: stride, from: offset, direction, count: count).offset
    case .lines(let distance, let direction):
      try charge()
      let line = text.line(at: offset) + distance
      return direction == .forward && line >= 0 ? text.lineEnd(line) : text.lineStart(min(line, text.lineCount - 1))
    case .indentation:
      return try walk(from: offset, count: 1) { blanksEnd(from: text.lineRange(at: $0).lowerBound, .forward) }
    case .matchingBracket:
      return try walk(from: offset, count: 2 - count % 2) { tokenizer.oppositeBracket(at: $0) ?? $0 }
    case .row, .page:
      return try moveVertically(from: offset, rows: rowDistance(of: motion) * count, goal: nil).offset
    }
  }

  /// The next boundary, else the edge of the text.
  func next(_ granularity: Granularity, from offset: Int, _ direction: Direction) -> Int {
    tokenizer.boundary(from: offset, of: granularity, direction) ?? (direction == .forward ? text.count : 0)
  }

  /// The far end of the spaces and tabs on one side of `offset`, at most `Tokenizer.longestGap` away.
  func blanksEnd(from offset: Int, _ direction: Direction) -> Int {
    let (step, look) = direction == .forward ? (1, 0) : (-1, -1)
    var end = offset
    var chunk = text.chunk(at: offset)
    while abs(end - offset) < Tokenizer.longestGap && (0..<text.count).contains(end + look) {
      if !chunk.bytes.indices.contains(end + look - chunk.start) { chunk = text.chunk(at: end + look) }
      guard chunk.bytes[end + look - chunk.start].isSpaceOrTab else { break }
      end += step
    }
    tokenizer.work += abs(end - offset) / 8
    return text.graphemeBoundary(at: end, rounding: .left)
  }

  private func rowDistance(of motion: Motion) -> Int {
    let rows = if case .page = motion { min(context.rowsPerPage, documentSizeLimit) } else { 1 }
    return motion.direction == .forward ? rows : -rows
  }

  private func isByCharacter(_ motion: Motion) -> Bool {
    if case .unit(.character, _) = motion { true } else { false }
  }

  /// Emacs always moves from the active end. Cocoa starts some moves from the side that they go toward.
  private func origin(of motion: Motion, for selection: Selection, extends: Bool) -> Int {
    let startsFromSide =
      switch motion {
      case .edge: true
      case .unit(.character, _), .unit(.paragraph, _), .row, .page: !extends
      case .unit, .sideways, .rowEnd, .stride, .lines, .indentation, .matchingBracket: false
      }
    guard startsFromSide && profile != .emacs else { return selection.active }
    return motion.direction == .forward ? selection.end : selection.start
  }

  private func extended(_ selection: Selection, to target: Int, by motion: Motion) -> Selection {
    let plain = Selection(anchor: selection.anchor, active: target)
    guard profile != .emacs && !selection.isEmpty else { return plain }
    switch motion {
    case .edge(_, let direction):
      return Selection(anchor: direction == .forward ? selection.start : selection.end, active: target)
    case .unit(.character, _), .sideways, .rowEnd, .stride, .lines, .indentation, .matchingBracket:
      return plain
    case .unit, .row, .page:
      return plain.isBackward == selection.isBackward ? plain : Selection(caret: selection.anchor)
    }
  }
}
