import CaretText

extension Merge {
  /// Transforms `edits` through the map of `incoming`, with none of the rules of merging: every edit of both sides
  /// applies, and each follows its text if that moved. What the replacement inserted inside a deleted range stays.
  package init(transforming edits: EditList, over incoming: TextChange, live: Rope) {
    // An insertion sorts before a deletion at the same place.
    var steps: [(range: Range<Int>, typed: Range<Int>)] = []
    var shift = 0
    for edit in edits {
      let images = incoming.map.parts(of: edit.range).map { $0.new..<$0.newEnd }
      let place = images.first?.lowerBound ?? incoming.place(of: edit)
      steps.append((place..<place, (0..<edit.text.count).shifted(by: edit.range.lowerBound + shift)))
      steps += images.map { ($0, 0..<0) }
      shift += edit.text.count - edit.range.count
    }
    steps.sort { ($0.range.lowerBound, $0.range.upperBound) < ($1.range.lowerBound, $1.range.upperBound) }

    var adjustments = EditList()
    var typed: [Segment] = []
    var done = 0
    for step in steps {
      let start = max(step.range.lowerBound, done)
      done = max(step.range.upperBound, start)
      typed.append(Segment(old: step.typed.lowerBound, new: start + adjustments.growth, length: step.typed.count))
      adjustments.append(start..<done, copying: step.typed, of: live)
    }
    self.init(
      typing: TextChange(edits, in: incoming.before, after: live), incoming: incoming,
      adjusted: TextChange(adjustments, in: incoming.after), typed: typed)
  }
}

extension TextChange {
  /// Where the text of an edit goes if none of its range survives. Whole lines follow the line above, and other text at
  /// the start of a line is part of that line. Elsewhere it stays where a caret would.
  fileprivate func place(of edit: Edit) -> Int {
    let offset = edit.range.lowerBound
    guard offset <= map.segments[map.segmentIndex(at: offset)].oldEnd else { return replacementEnd(around: offset) }
    if before.characterClass(before: offset) == .lineBreak {
      return map.map(offset, sticking: edit.text.last?.isLineBreak == true ? .left : .right)
    }
    return map.map(offset, sticking: edit.text.first?.isLineBreak == true ? .left : before.side(ofCaret: offset))
  }
}
