/// A selection in the new text, and whether the text that it was on is still there.
package struct Landing: Sendable {
  package var selection: Selection
  package var isIntact: Bool
}

/// Where a caret lands. The map says where bytes go; the text around the caret says which of them it holds on to.
extension TextChange {
  /// A caret stays with a word on its left, else a word on its right, else punctuation on its left, else on its
  /// right. Between blanks it stays on its line.
  package func land(caret offset: Int) -> Landing {
    let (left, right) = map.neighbours(of: offset)
    let segment = map.segments[map.segmentIndex(at: offset)]
    if let left, segment.old < offset, offset < segment.oldEnd {
      return Landing(selection: Selection(caret: left), isIntact: true)
    }
    if left == nil, let kept = placeInRespelledWord(offset) {
      return Landing(selection: Selection(caret: kept), isIntact: true)
    }
    let side = before.side(ofCaret: offset)
    // An empty segment holds no text, so it can place a caret but cannot vouch for it.
    let held = map.survives(side == .left ? offset - 1 : offset)
    let other = map.survives(side == .left ? offset : offset - 1)
    let goesLeft = (side == .left) == (held || !other)
    let target = (goesLeft ? left ?? right : right ?? left) ?? replacementEnd(around: offset)
    let isBetweenBlanks =
      before.characterClass(before: offset).isWhitespace && before.characterClass(at: offset).isWhitespace
    return Landing(selection: Selection(caret: target), isIntact: held || (isBetweenBlanks && (left ?? right) != nil))
  }

  /// For an offset in a word that only changed its case or its normalization: as many graphemes into the new word.
  private func placeInRespelledWord(_ offset: Int) -> Int? {
    let index = map.segmentIndex(at: offset)
    guard map.segmentIndex(beside: index, step: 1) == index + 1 else { return nil }
    let old = map.segments[index].oldEnd..<map.segments[index + 1].old
    let new = map.segments[index].newEnd..<map.segments[index + 1].new
    guard max(old.count, new.count) <= Self.longestWord,
      Folding.scalars(of: before.bytes(in: old)) == Folding.scalars(of: after.bytes(in: new))
    else { return nil }
    var (from, to) = (old.lowerBound, new.lowerBound)
    while from < offset && to < new.upperBound {
      from = before.graphemeBoundary(after: from)
      to = after.graphemeBoundary(after: to)
    }
    return to
  }

  /// For an offset in replaced text. Where the neighbours parted, it stays with the one on its line.
  package func replacementEnd(around offset: Int) -> Int {
    let index = map.segmentIndex(at: offset)
    guard index + 1 < map.segments.count else { return map.segments[index].newEnd }
    let parted = map.blockIndex(ofSegment: index) != map.blockIndex(ofSegment: index + 1)
    let staysLeft = parted && before.lineRange(at: offset).lowerBound < map.segments[index].oldEnd
    return staysLeft ? map.segments[index].newEnd : map.segments[index + 1].new
  }
}

extension Rope {
  /// The neighbour that a caret holds on to.
  package func side(ofCaret offset: Int) -> Side {
    characterClass(at: offset).grip > characterClass(before: offset).grip ? .right : .left
  }
}

extension CharacterClass {
  fileprivate var grip: Int {
    switch self {
    case .letter, .unspacedLetter, .extending: 3
    case .punctuation: 2
    case .blank: 1
    case .lineBreak: 0
    }
  }
}
