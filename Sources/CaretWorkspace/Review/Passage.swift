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
  /// Whether it changes nothing but layout, as `Whitespace` tells it.
  var isLayout = false

  /// In the text after.
  var newLines: Range<Int> { lines.lowerBound + shift..<lines.upperBound + shift + growth }

  /// The text between two edits is not read if it is longer than this.
  private static let longestGap = 4096

  /// Those of a change, in order. Reindented lines that follow another change after a blank line belong to it.
  static func all(of change: TextChange) -> [Passage] {
    let (text, edits) = (change.before, change.edits)
    let start = { text.lineRange(at: edits.range(at: $0).lowerBound).lowerBound }
    let end = { min(text.count, text.lineRange(at: edits.range(at: $0).upperBound).upperBound + 2) }
    var result: [Passage] = []
    var first = 0
    for last in edits.indices {
      if last + 1 < edits.count {
        let gap = edits.range(at: last + 1).lowerBound - edits.range(at: last).upperBound
        guard gap > longestGap, end(last) < start(last + 1) else { continue }
      }
      let shift = result.last.map { $0.shift + $0.growth } ?? 0
      result += all(of: first..<last + 1, in: start(first)..<end(last), shift: shift, of: change)
      first = last + 1
    }
    return result
  }

  /// Those of some edits, which lie in `lines` and are moved by `shift`.
  private static func all(of edits: Range<Int>, in lines: Range<Int>, shift: Int, of change: TextChange) -> [Passage] {
    let start = lines.lowerBound
    let oldStart = Whitespace.context(before: start, in: change.before)
    let old = Window(bytes: change.before.bytes(in: oldStart..<lines.upperBound), start: oldStart)
    let passages = byLines(edits, of: change.edits, in: old, shift: shift)
    let end = lines.upperBound + (passages.last.map { $0.shift + $0.growth } ?? shift)
    let newStart = Whitespace.context(before: start + shift, in: change.after)
    let new = Window(bytes: change.after.bytes(in: newStart..<end), start: newStart)
    var result: [Passage] = []
    for var passage in passages {
      passage.isLayout = old.hasOnlyLayout(at: passage.lines, otherThan: new, at: passage.newLines)
      guard passage.isLayout, let last = result.last, !last.isLayout,
        old.isWhitespace(last.lines.upperBound..<passage.lines.lowerBound)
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

  private static func byLines(_ part: Range<Int>, of edits: EditList, in old: Window, shift: Int) -> [Passage] {
    var result: [Passage] = []
    var index = part.lowerBound
    var shift = shift
    edits.forEachEdit(in: part) { range, text in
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
        upper = old.startOfLine(after: upper)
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
  func hunk(_ kind: Hunk.Kind, in change: TextChange) -> Hunk {
    guard edits.count <= Hunk.mostSteps else {
      return Hunk(kind: kind, pieces: [Edit(newLines, text: change.before.bytes(in: lines)[...])])
    }
    var shift = shift
    var pieces: [Edit] = []
    pieces.reserveCapacity(edits.count)
    // The pieces of a short passage share one copy of it.
    let shared = edits.count > 1 && lines.count <= Self.longestGap ? change.before.bytes(in: lines) : nil
    change.edits.forEachEdit(in: edits) { range, text in
      let start = range.lowerBound + shift
      shift += text.count - range.count
      let old =
        range.isEmpty ? [] : shared?[range.shifted(by: -lines.lowerBound)] ?? change.before.bytes(in: range)[...]
      pieces.append(Edit(start..<start + text.count, text: old))
    }
    if pieces.count == 1 { pieces[0] = pieces[0].onWholeLines(of: change.after) }
    return Hunk(kind: kind, pieces: pieces)
  }
}

/// Some bytes of a text, addressed as in that text.
private struct Window {
  let bytes: [UInt8]
  let start: Int

  var end: Int { start + bytes.count }

  func startsLine(_ offset: Int) -> Bool {
    guard offset > start else { return true }
    let byte = bytes[offset - start - 1]
    return byte == .lf || (byte == .cr && (offset == end || bytes[offset - start] != .lf))
  }

  /// The end, if no line starts before it.
  func startOfLine(after offset: Int) -> Int {
    guard let found = bytes.withUnsafeBufferPointer({ ByteScan.firstLineBreak(in: $0, from: offset - start) })
    else { return end }
    return start + found + (startsLine(start + found + 1) ? 1 : 2)
  }

  func isWhitespace(_ range: Range<Int>) -> Bool { range.allSatisfy { bytes[$0 - start].isWhitespace } }

  func hasOnlyLayout(at lines: Range<Int>, otherThan new: Window, at newLines: Range<Int>) -> Bool {
    bytes.withUnsafeBufferPointer { old in
      new.bytes.withUnsafeBufferPointer {
        Whitespace.isOnlyLayout(from: old, at: lines.shifted(by: -start), to: $0, at: newLines.shifted(by: -new.start))
      }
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
