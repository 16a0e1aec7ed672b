import CaretRebase

/// Neighbouring lines that a change touched.
struct Passage {
  /// In the text before.
  var lines: Range<Int>
  /// Which of the change's edits lie in it.
  var edits: Range<Int>
  /// How far the edits before it move it, and how much its own make it grow.
  var shift: Int
  var growth = 0
  var changesOnlyWhitespace = true

  /// In the text after.
  var newLines: Range<Int> { lines.lowerBound + shift..<lines.upperBound + shift + growth }

  /// Those of a change, in order. Reindented lines that follow another change after a blank line belong to it.
  static func all(of change: TextChange) -> [Passage] {
    guard let first = change.edits.first, let last = change.edits.last else { return [] }
    let start = change.before.lineRange(at: first.range.lowerBound).lowerBound
    let end = min(change.before.count, change.before.lineRange(at: last.range.upperBound).upperBound + 2)
    let old = Excerpt(bytes: change.before.bytes(in: start..<end), start: start)
    let new = Excerpt(bytes: change.after.bytes(in: start..<end + change.edits.growth), start: start)
    var result: [Passage] = []
    for var passage in byLines(change.edits, in: old) {
      passage.changesOnlyWhitespace = old.equals(passage.lines, butForWhitespace: new, passage.newLines)
      guard passage.changesOnlyWhitespace, let last = result.last, !last.changesOnlyWhitespace,
        old.equals(last.lines.upperBound..<passage.lines.lowerBound, butForWhitespace: old, start..<start)
      else {
        result.append(passage)
        continue
      }
      result[result.count - 1].lines = last.lines.hull(passage.lines)
      result[result.count - 1].edits = last.edits.hull(passage.edits)
      result[result.count - 1].growth += passage.growth
    }
    return result
  }

  private static func byLines(_ edits: EditList, in old: Excerpt) -> [Passage] {
    var result: [Passage] = []
    var index = 0
    var shift = 0
    edits.forEachEdit { range, text in
      let covered = result.last?.lines.upperBound ?? old.start
      var lower = range.lowerBound
      while lower > covered && !old.startsLine(lower) { lower -= 1 }
      if result.isEmpty || lower > covered {
        result.append(Passage(lines: lower..<lower, edits: index..<index, shift: shift))
      }
      var upper = max(covered, range.upperBound)
      let endsInsideLine =
        !old.startsLine(upper) || !(text.last?.isLineBreak ?? old.startsLine(range.lowerBound))
      if range.upperBound >= covered && endsInsideLine && upper < old.end {
        repeat { upper += 1 } while upper < old.end && !old.startsLine(upper)
      }
      index += 1
      shift += text.count - range.count
      let last = result.count - 1
      result[last].lines = result[last].lines.lowerBound..<upper
      result[last].edits = result[last].edits.lowerBound..<index
      result[last].growth = shift - result[last].shift
    }
    return result
  }

  /// The hunk that takes it back, in the text after `change`.
  func hunk(in change: TextChange) -> Hunk {
    guard edits.count <= Hunk.mostSteps else {
      return Hunk(kind: .change, pieces: [Edit(newLines, text: change.before.bytes(in: lines)[...])])
    }
    var shift = shift
    var pieces = change.edits[edits].map { edit in
      let start = edit.range.lowerBound + shift
      shift += edit.text.count - edit.range.count
      return Edit(start..<start + edit.text.count, text: change.before.bytes(in: edit.range)[...])
    }
    if pieces.count == 1 { pieces[0] = pieces[0].onWholeLines(of: change.after) }
    return Hunk(kind: .change, pieces: pieces)
  }
}

/// Some bytes of a text, addressed as in that text.
private struct Excerpt {
  let bytes: [UInt8]
  let start: Int

  var end: Int { start + bytes.count }

  func startsLine(_ offset: Int) -> Bool {
    guard offset > start else { return true }
    let byte = bytes[offset - start - 1]
    return byte == .lf || (byte == .cr && (offset == end || bytes[offset - start] != .lf))
  }

  func equals(_ range: Range<Int>, butForWhitespace other: Excerpt, _ otherRange: Range<Int>) -> Bool {
    var mine = range.lowerBound
    var theirs = otherRange.lowerBound
    while true {
      while mine < range.upperBound && bytes[mine - start].isWhitespace { mine += 1 }
      while theirs < otherRange.upperBound && other.bytes[theirs - other.start].isWhitespace { theirs += 1 }
      guard mine < range.upperBound && theirs < otherRange.upperBound else {
        return mine == range.upperBound && theirs == otherRange.upperBound
      }
      guard bytes[mine - start] == other.bytes[theirs - other.start] else { return false }
      mine += 1
      theirs += 1
    }
  }
}

extension Edit {
  /// An insertion or deletion of "⏎line" at a line's end, as one of "line⏎" at the next line's start.
  fileprivate func onWholeLines(of text: Rope) -> Edit {
    guard range.isEmpty || self.text.isEmpty else { return self }
    let content = range.isEmpty ? self.text : text.bytes(in: range)[...]
    let lineEnd = content.prefix(content.starts(with: [.cr, .lf]) ? 2 : 1)
    let following = text.bytes(in: range.upperBound..<Swift.min(text.count, range.upperBound + lineEnd.count))
    guard lineEnd.last == .lf, following[...] == lineEnd else { return self }
    return Edit(range, text: range.isEmpty ? content.dropFirst(lineEnd.count) + lineEnd : []).shifted(by: lineEnd.count)
  }
}
