import CaretText

/// A change as the whole lines that it removes and adds. As for `patch`, only LF ends a line.
package struct LineDiff: Sendable {
  /// Lines in a row that gave way to others. One of the two sides may be empty.
  package struct Block: Sendable {
    /// Where the removed lines lie in the text before.
    package var range: Range<Int>
    /// Each with its line end, if it has one.
    package var removed: [ArraySlice<UInt8>]
    package var added: [ArraySlice<UInt8>]
  }

  let before: Rope
  /// In the order of the text, with at least one unchanged line between any two.
  package private(set) var blocks: [Block] = []

  package init(_ change: TextChange) { self.init(change.edits, from: change.before, to: change.after) }

  /// It reads only the lines that the edits touch.
  package init(_ edits: EditList, from before: Rope, to after: Rope) {
    self.before = before
    var next = 0
    var shift = 0
    while next < edits.count {
      let start = before.startOfLFLine(at: edits[next].range.lowerBound)
      let newStart = start + shift
      var end = start
      repeat {
        let edit = edits[next]
        if edit.range.upperBound >= end { end = before.endOfLFLine(at: edit.range.upperBound) }
        shift += edit.text.count - edit.range.count
        next += 1
      } while next < edits.count && (edits[next].range.lowerBound < end || end == before.count)
      add(start..<end, becoming: after.lfLines(in: newStart..<end + shift))
    }
  }

  package var addedCount: Int { blocks.reduce(0) { $0 + $1.added.count } }
  package var removedCount: Int { blocks.reduce(0) { $0 + $1.removed.count } }

  /// Leaves out the lines at either end that stay as they are.
  private mutating func add(_ range: Range<Int>, becoming lines: [ArraySlice<UInt8>]) {
    var removed = before.lfLines(in: range)[...]
    var added = lines[...]
    var start = range.lowerBound
    var end = range.upperBound
    while let line = removed.last, line == added.last {
      end -= removed.removeLast().count
      added.removeLast()
    }
    while let line = removed.first, line == added.first {
      start += removed.removeFirst().count
      added.removeFirst()
    }
    guard !removed.isEmpty || !added.isEmpty else { return }
    guard let previous = blocks.last?.range, previous.upperBound == start else {
      return blocks.append(Block(range: start..<end, removed: Array(removed), added: Array(added)))
    }
    blocks[blocks.count - 1].range = previous.lowerBound..<end
    blocks[blocks.count - 1].removed += removed
    blocks[blocks.count - 1].added += added
  }
}

extension Rope {
  /// After the last LF before `offset`, or else the start of the text.
  func startOfLFLine(at offset: Int) -> Int {
    var end = offset
    while end > 0 {
      let (start, bytes) = chunk(at: end - 1)
      if let found = bytes[..<(end - start)].lastIndex(of: .lf) { return start + found + 1 }
      end = start
    }
    return 0
  }

  /// After the first LF from `offset` on, or else the end of the text.
  func endOfLFLine(at offset: Int) -> Int {
    var from = offset
    while from < count {
      let (start, bytes) = chunk(at: from)
      if let found = bytes[(from - start)...].firstIndex(of: .lf) { return start + found + 1 }
      from = start + bytes.count
    }
    return count
  }

  package func lfLines(in range: Range<Int>) -> [ArraySlice<UInt8>] {
    var rest = bytes(in: range)[...]
    var lines: [ArraySlice<UInt8>] = []
    while !rest.isEmpty {
      let end = rest.firstIndex(of: .lf).map { $0 + 1 } ?? rest.endIndex
      lines.append(rest[..<end])
      rest = rest[end...]
    }
    return lines
  }
}
