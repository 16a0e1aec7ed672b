import CaretText

extension Draft {
  /// Deletes from each caret to where `motion` leads, and returns the text of each. Nil if there is nothing to kill,
  /// which ends a run of kills; a word kill at the edge of the text kills an empty text and does not.
  mutating func kill(_ motion: Motion, count: Int) throws(EditingError) -> [[UInt8]]? {
    let before = selections
    var refused: [Selection] = []
    let ranges = try zip(before, editedRanges).map { (selection, selected) throws(EditingError) -> Range<Int> in
      guard selected.isEmpty else { return selected }
      if case .stride(let stride, let direction) = motion {
        let (end, isRefused) = try end(of: stride, from: selection.active, direction, count: count)
        if isRefused { refused.append(Selection(caret: end)) }
        return Selection(anchor: selection.active, active: isRefused ? selection.active : end).range
      }
      let end = try walk(from: selection.active, count: count) { killEnd(of: motion, from: $0) }
      return Selection(anchor: selection.active, active: end).range
    }
    if case .edge = motion, ranges.allSatisfy(\.isEmpty) { return nil }
    guard refused.count == ranges.count else { return try kill(ranges) }
    selections = refused
    return nil
  }

  /// Deletes one range for each selection, and returns the text of each.
  mutating func kill(_ ranges: [Range<Int>]) throws(EditingError) -> [[UInt8]] {
    let old = text
    var pieces = [[UInt8]](repeating: [], count: ranges.count)
    let placed = try replace(ranges) { index, range in
      pieces[index] = old.bytes(in: range)
      return []
    }
    selections = placed.map { Selection(caret: $0.lowerBound) }
    return pieces
  }

  private func killEnd(of motion: Motion, from offset: Int) -> Int {
    switch motion {
    case .unit(let granularity, let direction):
      if profile == .code && granularity != .sentence {
        let blanks = blanksEnd(from: offset, direction)
        if abs(blanks - offset) >= 2 { return blanks }
      }
      return next(granularity, from: offset, direction)
    case .edge(let granularity, let direction):
      // At a wrap, it takes the row that it goes toward.
      let edge = tokenizer.edge(of: granularity, at: offset, direction, side: direction == .forward ? .right : .left)
      let onlyBlanksRemain = profile == .emacs && direction == .forward && blanksEnd(from: offset, .forward) == edge
      return edge == offset || onlyBlanksRemain ? next(.character, from: edge, direction) : edge
    case .lines(let distance, _): return text.lineStart(text.line(at: offset) + distance)
    case .sideways, .rowEnd, .stride, .row, .page, .indentation, .matchingBracket:
      return offset
    }
  }
}
