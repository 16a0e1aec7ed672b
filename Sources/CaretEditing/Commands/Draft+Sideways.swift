import CaretLayout
import CaretText

/// Left and right, which are not backward and forward where text runs right to left.
extension Draft {
  /// What a motion toward one side of the screen is in the paragraph at `offset`. Any other stays as it is.
  func inTextOrder(_ motion: Motion, at offset: Int) -> Motion {
    switch motion {
    case .sideways(let granularity, let side): .unit(granularity, direction(toward: side, at: offset))
    case .rowEnd(let side): .edge(.line, direction(toward: side, at: offset))
    default: motion
    }
  }

  /// Moves a selection's active end over what is drawn beside it, by Cocoa's rules for selections.
  func moved(_ selection: Selection, by granularity: Granularity, toward side: Side, extends: Bool, count: Int)
    throws(EditingError) -> Selection
  {
    let (anchor, active, placer) = (selection.anchor, selection.active, tokenizer.placer)
    let collapses = granularity == .character && !extends && !selection.isEmpty
    let anchorIsAhead =
      collapses && placer.isPosition(active, before: anchor) == (direction(toward: side, at: active) == .forward)
    let target = try walk(from: anchorIsAhead ? anchor : active, count: collapses ? max(0, count - 1) : count) {
      offset in
      let direction = direction(toward: side, at: offset)
      return granularity == .word
        ? farEdgeOfWord(from: offset, direction)
        : placer.step(from: offset, forward: direction == .forward)?.offset ?? offset
    }
    guard extends else { return Selection(caret: target) }
    let stopsAtAnchor =
      granularity == .word && !selection.isEmpty
      && placer.isPosition(active, before: anchor) != placer.isPosition(target, before: anchor)
    return Selection(anchor: anchor, active: stopsAtAnchor ? anchor : target)
  }

  private func direction(toward side: Side, at offset: Int) -> Direction {
    (side == .left) == tokenizer.placer.isRightToLeft(at: offset) ? .forward : .backward
  }

  /// Steps from place to place until it has passed over a word.
  private func farEdgeOfWord(from start: Int, _ direction: Direction) -> Int {
    let inTextOrder = next(.word, from: start, direction)
    guard !tokenizer.placer.isPlain(from: start, to: inTextOrder) else { return inTextOrder }
    var offset = start
    var word: Range<Int>?
    for _ in 0..<Tokenizer.longestGap {
      guard let step = tokenizer.placer.step(from: offset, forward: direction == .forward),
        word?.contains(step.passed) != false
      else { break }
      if word == nil { word = tokenizer.range(enclosing: step.passed, of: .word, .forward) }
      tokenizer.work += 8
      offset = step.offset
    }
    return offset
  }
}
