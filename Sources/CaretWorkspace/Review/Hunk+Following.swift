import CaretText

/// How a hunk takes edits that make no hunk of their own, such as typing.
extension Hunk {
  /// Past this many steps of work, its pieces are first made one.
  static let mostSteps = 1 << 16

  /// The hunk after `edits` of `change.before`, which are those that touch its span; nil if its texts are now equal.
  ///
  /// - Parameter shift: how far the edits before those move it.
  func following(_ edits: Slice<EditList>, shift: Int, in change: TextChange) -> Hunk? {
    let text = change.before
    let lines = lines(in: text)
    var result = self
    var pieces = pieces
    if pieces.count * edits.count > Self.mostSteps {
      pieces = [Edit(span, text: text.bytes(in: span, applying: pieces))]
    }
    for edit in edits.reversed() {
      if edit.range.isEmpty {
        insert(edit, into: &pieces, of: text)
      } else {
        Self.replace(edit, in: &pieces, onLines: lines, of: text)
      }
    }
    result.pieces = pieces.map { $0.shifted(by: shift) }
    result.home = nil
    if erasure?.isWhole != true || !result.span.isEmpty {
      let erased = edits.count == 1 ? edits.first.flatMap { $0.text.isEmpty ? $0.range : nil } : nil
      result.erasure = erased.map { Erasure(text: text, range: $0, pieces: self.pieces, isWhole: isErased(by: $0)) }
    }
    if untyped == nil && kind != .conflict && result.holdsTyping(of: edits, shift: shift) {
      result.untyped = text.bytes(in: span)[...]
    }
    return result.withoutEqualPieces(in: change.after)
  }

  /// The hunk as it was, if `insertion` brings back the text that was erased from under it: an undo, or a paste.
  ///
  /// - Parameter after: the text with the insertion.
  func returning(with insertion: Edit, in after: Rope) -> Hunk? {
    guard let erasure, insertion.range.isEmpty, insertion.text.count == erasure.range.count else { return nil }
    let shift = insertion.range.lowerBound - erasure.range.lowerBound
    let old = erasure.pieces.reduce(erasure.range) { $0.hull($1.range) }
    guard case let new = old.shifted(by: shift), (0..<after.count).encloses(new),
      after.bytes(in: new) == erasure.text.bytes(in: old)
    else { return nil }
    // A word that is typed elsewhere is not the one that was erased.
    let isCutAndPasted = erasure.isWhole && insertion.text.dropFirst().contains(where: \.isLineBreak)
    guard span.touches(insertion.range) || isCutAndPasted else { return nil }
    var result = self
    result.erasure = nil
    result.pieces = erasure.pieces.map { $0.shifted(by: shift) }
    return result
  }

  /// The hunk at the place to which `change` moved its text; nil unless that can be told.
  func moved(by change: TextChange) -> Hunk? {
    var result = self
    let parts = change.map.parts(of: span)
    if let part = parts.first, part.length == span.count {
      result.start = part.new
    } else if span.isEmpty {
      result.start = change.map.map(start, sticking: .right)
    } else if kind == .conflict && !parts.isEmpty {
      result.pieces = [Edit(change.carry(Selection(span)).range, text: other(in: change.before))]
    } else {
      return nil
    }
    return result
  }

  /// Nil if none is left.
  func withoutEqualPieces(in text: Rope) -> Hunk? {
    let differing = pieces.filter { $0.range.count != $0.text.count || text.bytes(in: $0.range)[...] != $0.text }
    guard !differing.isEmpty else { return nil }
    var result = self
    result.pieces = differing
    let mayCancel = differing.count > 1 && differing.reduce(0) { $0 + $1.text.count - $1.range.count } == 0
    return mayCancel && text.bytes(in: result.span, applying: differing) == text.bytes(in: result.span)[...]
      ? nil : result
  }

  /// Whether a piece holds any of what `edits` inserted, other than blanks.
  private func holdsTyping(of edits: Slice<EditList>, shift: Int) -> Bool {
    let ranges = pieces.map(\.range)
    var shift = shift
    return edits.contains { edit in
      defer { shift += edit.text.count - edit.range.count }
      let typed = (0..<edit.text.count).shifted(by: edit.range.lowerBound + shift)
      let next = ranges.partitionPoint { $0.upperBound > typed.lowerBound }
      return next < ranges.count && ranges[next].overlaps(typed) && !edit.text.allSatisfy(\.isWhitespace)
    }
  }

  private func isErased(by range: Range<Int>) -> Bool {
    span.isEmpty ? range.lowerBound < start && start < range.upperBound : span.clamped(to: range) == span
  }

  private func insert(_ edit: Edit, into pieces: inout [Edit], of text: Rope) {
    let taker = pieces.firstIndex { $0.range.touches(edit.range) && takes(edit, $0, of: text) }
    for (index, piece) in pieces.enumerated() {
      if index == taker {
        pieces[index].range = piece.range.lowerBound..<piece.range.upperBound + edit.text.count
      } else if taker.map({ index > $0 }) ?? Self.lies(piece, after: edit, in: text) {
        pieces[index] = piece.shifted(by: edit.text.count)
      }
    }
  }

  /// What would start a line stays with that line, when whole lines are inserted above it.
  private static func lies(_ piece: Edit, after insertion: Edit, in text: Rope) -> Bool {
    guard piece.range == insertion.range else { return piece.range.upperBound > insertion.range.lowerBound }
    return insertion.endsBetweenLines(text.byte) && !piece.endsBetweenLines(text.byte)
  }

  /// Whether an insertion in `piece`, or at its edge, becomes part of it.
  private func takes(_ insertion: Edit, _ piece: Edit, of text: Rope) -> Bool {
    let place = insertion.range.lowerBound
    let typed = insertion.text
    if piece.range.isEmpty {
      let isRetyping = kind == .conflict || erasure?.isWhole == true || piece.text.starts(with: typed)
      return typed == piece.text || (isRetyping && piece.text.last?.isLineBreak != true)
    }
    if place == piece.range.lowerBound {
      let holdsLineEnd = text.lineRange(at: place).upperBound < piece.range.upperBound
      return typed.last?.isLineBreak != true && (holdsLineEnd || Self.areOneWord(typed.last, text.byte(at: place)))
    }
    guard place == piece.range.upperBound else { return true }
    if Self.areOneWord(text.byte(at: place - 1), typed.first) { return true }
    return piece.range.count < piece.text.count && piece.text.starts(with: text.bytes(in: piece.range) + typed)
  }

  /// The pieces that `edit` cuts into become one, along with what else it removes from the hunk's lines.
  private static func replace(_ edit: Edit, in pieces: inout [Edit], onLines lines: Range<Int>, of text: Rope) {
    let growth = edit.text.count - edit.range.count
    // A piece at the edge of a line that goes is in that line. Those beyond the edit have moved, and no longer lie in `text`.
    let goes = { (piece: Edit) in
      piece.range.isEmpty && piece.range.lowerBound <= edit.range.upperBound && !piece.endsBetweenLines(text.byte)
        && edit.range.encloses(text.lineRange(at: piece.range.lowerBound))
    }
    let first = pieces.partitionPoint { $0.range.upperBound > edit.range.lowerBound || goes($0) }
    let end = max(first, pieces.partitionPoint { $0.range.lowerBound >= edit.range.upperBound && !goes($0) })
    for index in end..<pieces.count { pieces[index] = pieces[index].shifted(by: growth) }
    guard first < end else { return }
    let cut = pieces[first..<end]
    let removed = edit.range.clamped(to: lines)
    let old = removed.hull(pieces[first].range).hull(pieces[end - 1].range)
    var lower = min(old.lowerBound, edit.range.lowerBound)
    var upper = max(old.upperBound, edit.range.upperBound) + growth
    // The new text of an edit that reaches past the hunk stays outside it.
    if edit.range.lowerBound < lines.lowerBound {
      lower += edit.text.count
    } else if edit.range.upperBound > lines.upperBound {
      upper -= edit.text.count
    }
    // A long piece may hold thousands of edits, and must not be copied for each.
    guard cut.count > 1 || old != pieces[first].range else {
      pieces[first].range = lower..<upper
      return
    }
    // Later edits have changed the last piece's length, so only the gaps between the pieces are read from `text`.
    var other: [UInt8] = []
    var offset = old.lowerBound
    for piece in cut {
      other += text.bytes(in: offset..<piece.range.lowerBound) + piece.text
      offset = piece.range.upperBound
    }
    if offset < old.upperBound { other += text.bytes(in: offset..<old.upperBound) }
    pieces.replaceSubrange(first..<end, with: [Edit(lower..<upper, text: other[...])])
  }

  private static func areOneWord(_ left: UInt8?, _ right: UInt8?) -> Bool {
    left?.isWordByte == true && right?.isWordByte == true
  }
}
