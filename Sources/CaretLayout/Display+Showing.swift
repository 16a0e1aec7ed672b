import CaretText

extension Display {
  /// Asks for a stretch of text to be brought into sight, wherever the caret is. If it does not fit, its start wins.
  package mutating func show(_ range: Range<Int>, in text: Rope) -> [Event] {
    turn = nil
    let from = scroller?.offset
    // A client that lays out its own text measures only its caret, and so finds the place by itself.
    if cell != nil && !hasRowsToCount {
      for place in [range.upperBound, range.lowerBound] { scroll(to: place, in: text) }
    }
    var reveal = nextReveal(range.lowerBound, cause: .agent)
    reveal.end = range.upperBound
    if let from, let to = scroller?.offset {
      if to.y.differs(from: from.y) { reveal.scrollTop = to.y }
      if to.x.differs(from: from.x) { reveal.scrollLeft = to.x }
    }
    return [.reveal(reveal)]
  }

  private mutating func scroll(to place: Int, in text: Rope) {
    guard let rect = caretRect(place, in: text) else { return }
    let content = contentSize(reaching: rect.maxY, in: text)
    guard let offset = scroller?.offset(showing: target(rect, cause: .agent), in: content) else { return }
    scroller?.offset = offset
  }
}
