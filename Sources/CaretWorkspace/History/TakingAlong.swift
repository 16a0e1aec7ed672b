import CaretRebase

/// Carries the taking back of some typing over a tool's change. What the tool did inside the typing goes along with it,
/// since it would otherwise be left as scraps.
///
///     saved     typed           by the tool     without the typing
///     f(a)      f(a, compute)   g(a, computed)  g(a)               and not  g(ad)
///
/// Whole lines that the tool added stay, and so does an edit that replaced the typing together with other text.
struct TakingAlong {
  /// A word is followed for no more bytes than this.
  private static let longestWord = 64

  private let change: TextChange
  /// The edits that take the typing out of the text before the change.
  private let untyping: [Edit]

  private var before: Rope { change.before }

  init(_ change: TextChange, untyping: EditList) {
    self.change = change
    self.untyping = untyping.narrowingLines(of: change.before).onWholeLines(of: change.before)
  }

  /// The edits that take the typing out of the text after the change. Nil if a move begins or ends at the typing, since
  /// half of a move would lose text.
  var edits: EditList? {
    let origins = change.map.hasMoves ? change.map.reversed : nil
    var kept = EditList()
    var reverting = EditList()
    var replaced: Set<Int> = []
    var shift = 0
    var done = 0
    for (index, edit) in change.edits.enumerated() {
      let next = index + 1 < change.edits.count ? change.edits[index + 1].range.lowerBound : before.count
      let met = typing(under: edit, shift: shift)
      let start = edit.range.lowerBound + shift
      let new = start..<start + edit.text.count
      let isMove = origins.map { !(change.map.parts(of: edit.range).isEmpty && $0.parts(of: new).isEmpty) } ?? false
      if isMove && !(met.isEmpty && typing(touching: edit.range).isEmpty) { return nil }
      var standing: Edit? = met.isEmpty ? edit : nil
      if !met.isEmpty, met.allSatisfy({ edit.swallows(untyping[$0]) }) {
        replaced.formUnion(met)
        standing = edit
      } else if !met.isEmpty {
        let restoresNothing = met.allSatisfy { untyping[$0].text.isEmpty }
        standing = restoresNothing && erasesLines(edit) ? edit : addedLines(edit, shift: shift, within: done...next)
      }
      if let standing {
        kept.append(standing.range, text: standing.text)
      } else {
        reverting.append(new, copying: edit.range, of: before)
      }
      done = (standing ?? edit).range.upperBound
      shift += edit.text.count - edit.range.count
    }
    let rest = EditList(untyping.indices.filter { !replaced.contains($0) }.map { untyping[$0] })
    return reverting.composed(with: rest.transformed(over: kept, .left))
  }

  private func typing(touching range: Range<Int>) -> Range<Int> {
    let first = untyping.partitionPoint { $0.range.upperBound >= range.lowerBound }
    return untyping[first...].prefix { $0.range.lowerBound <= range.upperBound }.indices
  }

  /// The indices of the typing that `edit` lies in, or shares a word with. `shift` leads to its place afterwards.
  private func typing(under edit: Edit, shift: Int) -> [Int] {
    let reach = words(of: edit, shift: shift)
    return typing(touching: reach).filter { index in
      let range = untyping[index].range
      if range.lowerBound < reach.upperBound && reach.lowerBound < range.upperBound { return true }
      // An indent lies at the very start of a typed line.
      if !range.isEmpty { return range.lowerBound == reach.lowerBound && before.areWholeLines(range) }
      guard !reach.isEmpty else { return false }
      let erased = Rope(untyping[index].text)
      return range.lowerBound == reach.upperBound
        ? before.hasLetter(before: reach.upperBound) && erased.hasLetter(at: 0)
        : before.hasLetter(at: reach.lowerBound) && erased.hasLetter(before: erased.count)
    }
  }

  /// The edit's range, with the rest of the words that it changes.
  private func words(of edit: Edit, shift: Int) -> Range<Int> {
    var start = edit.range.lowerBound
    var end = edit.range.upperBound
    let new = start + shift..<start + shift + edit.text.count
    if before.hasLetter(at: start) || change.after.hasLetter(at: new.lowerBound) {
      while before.hasLetter(before: start) && edit.range.lowerBound - start < Self.longestWord { start -= 1 }
    }
    if before.hasLetter(before: end) || change.after.hasLetter(before: new.upperBound) {
      while before.hasLetter(at: end) && end - edit.range.upperBound < Self.longestWord { end += 1 }
    }
    return start..<end
  }

  private func erasesLines(_ edit: Edit) -> Bool { edit.text.isEmpty && before.areWholeLines(edit.range) }

  /// `edit` as an insertion of whole lines that will stay whole, if it can be read so. A new function that starts as the
  /// next one does seems to lie inside that one.
  private func addedLines(_ edit: Edit, shift: Int, within free: ClosedRange<Int>) -> Edit? {
    let isBlank = edit.text.allSatisfy { $0.isSpaceOrTab || $0.isLineBreak }
    guard edit.range.isEmpty, !isBlank, edit.text.contains(where: \.isLineBreak) else { return nil }
    let place = edit.range.lowerBound
    let line = before.line(at: place)
    for start in [before.lineStart(line), before.lineStart(line + 1)] where free.contains(start) {
      let passed = min(start, place)..<max(start, place)
      let passedStart = passed.lowerBound + shift + (start < place ? edit.text.count : 0)
      let text = change.after.bytes(in: start + shift..<start + shift + edit.text.count)
      let index = untyping.partitionPoint { $0.range.upperBound > start }
      let isInside = index < untyping.count && untyping[index].range.lowerBound < start
      if change.after.bytes(in: passedStart..<passedStart + passed.count) == before.bytes(in: passed),
        text.last?.isLineBreak == true, !isInside || before.areWholeLines(untyping[index].range)
      {
        return Edit(start..<start, text: text[...])
      }
    }
    return nil
  }
}

extension Edit {
  /// Whether it replaces all of the other's range, and more.
  fileprivate func swallows(_ other: Edit) -> Bool {
    guard !other.range.isEmpty else {
      return range.lowerBound < other.range.lowerBound && other.range.upperBound < range.upperBound
    }
    return range != other.range && other.range.clamped(to: range) == other.range
  }
}

extension EditList {
  /// With each erasing of "⏎line" before a line end turned into that of "line⏎".
  fileprivate func onWholeLines(of text: Rope) -> [Edit] {
    enumerated().map { index, edit in
      let range = edit.range
      guard edit.text.isEmpty, text.byte(at: range.lowerBound)?.isLineBreak == true else { return edit }
      let start = text.lineStart(text.line(at: range.lowerBound) + 1)
      let end = start + range.count
      let next = index + 1 < count ? self[index + 1].range.lowerBound : text.count
      guard !text.areWholeLines(range), end <= next,
        text.bytes(in: range.lowerBound..<start) == text.bytes(in: range.upperBound..<end)
      else { return edit }
      return Edit(start..<end, text: [])
    }
  }
}

extension Rope {
  fileprivate func hasLetter(at offset: Int) -> Bool { characterClass(at: offset) == .letter }
  fileprivate func hasLetter(before offset: Int) -> Bool { characterClass(before: offset) == .letter }

  fileprivate func areWholeLines(_ range: Range<Int>) -> Bool {
    [range.lowerBound, range.upperBound].allSatisfy { lineStart(line(at: $0)) == $0 }
  }
}
