import CaretText

/// Commands on the whole paragraphs that selections touch.
extension Draft {
  /// Paragraphs that a run of selections lies on.
  private struct Block {
    var lines: ClosedRange<Int>
    /// Without the last line break.
    var range: Range<Int>
    var selections: Range<Int>
  }

  /// Swaps each block with the `count` lines beside it, or with as many as lie before the next block or the edge.
  mutating func moveLines(_ direction: Direction, count: Int) throws(EditingError) {
    var remaining = count
    while remaining > 0 {
      let blocks = blocks(joiningNeighbours: true)
      let room = blocks.indices.map { index in
        direction == .forward
          ? (index + 1 < blocks.count ? blocks[index + 1].lines.lowerBound : text.lineCount)
            - blocks[index].lines.upperBound - 1
          : blocks[index].lines.lowerBound - (index > 0 ? blocks[index - 1].lines.upperBound + 1 : 0)
      }
      guard let distance = room.filter({ $0 > 0 }).min().map({ min($0, remaining) }) else { return }
      try charge(steps: 4 * selections.count)
      try move(zip(blocks, room).filter { $1 > 0 }.map(\.0), by: distance, direction)
      normalize()
      remaining -= distance
    }
  }

  /// Repeats each block. The selections end up on the last copy for `.forward`, and on the first for `.backward`.
  mutating func copyLines(_ direction: Direction, count: Int) throws(EditingError) {
    let (blocks, ending) = (blocks(joiningNeighbours: false), lineEnding.bytes)
    try checkSize(growth: blocks.reduce(0) { $0 + $1.range.count + ending.count } * count)
    var edits = EditList()
    for block in blocks {
      let (lines, earlier) = (text.bytes(in: block.range), edits.growth)
      let place = direction == .forward ? block.range.lowerBound : block.range.upperBound
      let copy = direction == .forward ? lines + ending : ending + lines
      edits.append(place..<place, text: Self.repeated(copy[...], count: count)[...])
      shift(block, by: direction == .forward ? edits.growth : earlier)
    }
    try apply(edits)
  }

  /// Deletes each block and the `count - 1` lines after it. The carets keep their columns.
  mutating func deleteLines(count: Int) throws(EditingError) {
    let blocks = blocks(joiningNeighbours: true)
    let aims = try selections.map { (selection) throws(EditingError) in
      try moveVertically(from: selection.active, rows: 0, goal: nil).aim
    }
    var ranges = blocks.map { $0.range.lowerBound..<text.lineStart($0.lines.upperBound + count) }
    // Lines that reach the end of the text have no line break of their own, so they take the one before them.
    if var first = blocks.firstIndex(where: { $0.lines.upperBound + count >= text.lineCount }) {
      while first > 0 && ranges[first - 1].upperBound >= ranges[first].lowerBound { first -= 1 }
      ranges[first] = text.graphemeBoundary(before: ranges[first].lowerBound)..<text.count
    }
    let placed = try replace(ranges) { _, _ in [] }
    for (block, place) in zip(blocks, placed) {
      let row = context.rows.row(at: text.lineRange(at: place.lowerBound).lowerBound, in: text)
      for index in block.selections {
        selections[index] = Selection(caret: tokenizer.placer.offset(at: aims[index], onRow: row))
      }
    }
  }

  /// Puts `count` copies of `unit` before each line. Empty lines inside a block stay empty.
  mutating func indent(by unit: [UInt8], count: Int) throws(EditingError) {
    var starts: [Int] = []
    for block in blocks(joiningNeighbours: false) {
      forEachLine(of: block) { start, line in if !line.isEmpty || block.lines.count == 1 { starts.append(start) } }
    }
    try checkSize(growth: starts.count * unit.count * count)
    let indentation = starts.isEmpty ? [] : Self.repeated(unit[...], count: count)
    var edits = EditList()
    for start in starts { edits.append(start..<start, text: indentation[...]) }
    try applyCarryingSelections(edits)
  }

  /// Takes `count` levels off each line. A level is `width` spaces, or fewer and a tab.
  mutating func outdent(width: Int, count: Int) throws(EditingError) {
    var edits = EditList()
    for block in blocks(joiningNeighbours: false) {
      forEachLine(of: block) { start, line in
        var length = 0
        var levels = 0
        var spaces = 0
        while levels < count && length < line.count && line[length].isSpaceOrTab {
          spaces += 1
          if line[length] == .tab || spaces == width {
            levels += 1
            spaces = 0
          }
          length += 1
        }
        edits.append(start..<start + length)
      }
    }
    try applyCarryingSelections(edits)
  }

  /// A selection that starts at the start of a line keeps it; any other end stays with the text after it.
  private mutating func applyCarryingSelections(_ edits: EditList) throws(EditingError) {
    let map = PositionMap(edits, oldLength: text.count)
    try apply(edits)
    selections = selections.map {
      $0.covering(map.map($0.start, sticking: $0.isEmpty ? .right : .left)..<map.map($0.end, sticking: .right))
    }
  }

  /// A selection that ends at the start of a line leaves that line out.
  private func blocks(joiningNeighbours: Bool) -> [Block] {
    var blocks: [Block] = []
    for (index, selection) in selections.enumerated() {
      let first = text.line(at: selection.start)
      let last = selection.isEmpty ? first : text.line(at: selection.end - 1)
      var block = Block(lines: first...last, range: 0..<text.lineEnd(last), selections: index..<index + 1)
      if let previous = blocks.last, first <= previous.lines.upperBound + (joiningNeighbours ? 1 : 0) {
        block.lines = previous.lines.lowerBound...last
        block.selections = previous.selections.lowerBound..<index + 1
        blocks.removeLast()
      }
      block.range = text.lineStart(block.lines.lowerBound)..<block.range.upperBound
      blocks.append(block)
    }
    return blocks
  }

  /// Visits the start of each line of `block` and its first bytes, at most `Tokenizer.longestGap` of the last line.
  private func forEachLine(of block: Block, _ body: (_ start: Int, _ line: ByteView) -> Void) {
    let end = min(block.range.upperBound, text.lineStart(block.lines.upperBound) + Tokenizer.longestGap)
    text.bytes(in: block.range.lowerBound..<end).withUnsafeBufferPointer { bytes in
      var start = 0
      while let stop = ByteScan.firstLineBreak(in: bytes, from: start) {
        body(block.range.lowerBound + start, bytes.view(start..<stop))
        start = stop + (bytes[stop] == .cr && stop + 1 < bytes.count && bytes[stop + 1] == .lf ? 2 : 1)
      }
      body(block.range.lowerBound + start, bytes.view(start..<bytes.count))
    }
  }

  /// The blocks' own text is left alone: the lines beside them go to their other side.
  private mutating func move(_ blocks: [Block], by distance: Int, _ direction: Direction) throws(EditingError) {
    var edits = EditList()
    for block in blocks {
      let (start, end) = (block.range.lowerBound, block.range.upperBound)
      if direction == .forward {
        let passed = text.lineStart(block.lines.upperBound + 1)..<text.lineEnd(block.lines.upperBound + distance)
        edits.append(start..<start, copying: passed, of: text)
        edits.append(start..<start, copying: end..<passed.lowerBound, of: text)
        edits.append(end..<passed.upperBound)
        shift(block, by: passed.upperBound - end)
      } else {
        let passed = text.lineStart(block.lines.lowerBound - distance)..<text.lineEnd(block.lines.lowerBound - 1)
        let lineBreak = passed.upperBound..<start
        edits.append(passed.lowerBound..<start)
        edits.append(end..<end, copying: lineBreak, of: text)
        edits.append(end..<end, copying: passed, of: text)
        shift(block, by: passed.lowerBound - start)
      }
    }
    try charge(bytes: edits.footprint)
    try apply(edits)
    // A selection that took in its last line break may have met one of another length, or none.
    selections = selections.map { $0.covering(text.scalarStart(at: $0.start)..<text.scalarStart(at: $0.end)) }
  }

  private mutating func shift(_ block: Block, by distance: Int) {
    for index in block.selections {
      selections[index].anchor += distance
      selections[index].active += distance
    }
  }
}
