import CaretText

/// What Emacs transposes.
enum Transposable {
  case character, word, line
}

extension Draft {
  /// Takes the unit before each caret past the `count` after it, or with a negative count past as many before it. The
  /// caret goes along, at the unit's end.
  mutating func transpose(_ unit: Transposable, over count: Int) throws(EditingError) {
    guard count != 0 else { return }
    if unit == .line { try addLines(forPassing: count) }
    try revise { (draft, index) throws(EditingError) in
      var caret = draft.selections[index].active
      if unit == .character && draft.text.byte(at: caret)?.isLineBreak ?? true {
        caret = draft.text.graphemeBoundary(before: caret)
      }
      return try draft.transposing(unit, at: caret, over: count)
    }
  }

  /// If there are not two things to swap, the caret stays where looking for them ended.
  private func transposing(_ unit: Transposable, at start: Int, over count: Int) throws(EditingError) -> Revision {
    var caret = start
    /// Goes there and back again, which finds both ends.
    func span(_ count: Int) throws(EditingError) -> Range<Int>? {
      guard try move(&caret, by: count, unit) else { return nil }
      let far = caret
      return try move(&caret, by: -count, unit) ? Selection(anchor: far, active: caret).range : nil
    }
    guard let carried = try span(-1) else { return Revision(caret: caret) }
    if count < 0 { caret = carried.lowerBound }
    guard let passed = try span(count) else { return Revision(caret: caret) }
    let (first, second) = count > 0 ? (carried, passed) : (passed, carried)
    guard first.upperBound <= second.lowerBound else { return Revision(caret: caret) }
    try charge(bytes: first.count + second.count)
    var edits = EditList()
    edits.append(first, copying: second, of: text)
    edits.append(second, copying: first, of: text)
    return Revision(edits, caret: count > 0 ? second.upperBound : first.lowerBound + second.count)
  }

  /// False if Emacs refuses to go that far.
  private func move(_ caret: inout Int, by count: Int, _ unit: Transposable) throws(EditingError) -> Bool {
    let direction = Direction(of: count)
    switch unit {
    case .character:
      let (end, isWhole) = try end(ofCharacters: count, from: caret)
      caret = end
      return isWhole
    case .word:
      caret = try destination(of: .unit(.word, direction), from: caret, count: abs(count))
    case .line: caret = try scanning { [caret] in $0.lineStart(count, from: caret) }
    }
    return true
  }

  /// Where `count` graphemes lead, and whether there are as many.
  func end(ofCharacters count: Int, from start: Int) throws(EditingError) -> (end: Int, isWhole: Bool) {
    guard count != 0 else { return (start, true) }
    let direction = Direction(of: count)
    let last = try destination(of: .unit(.character, direction), from: start, count: abs(count) - 1)
    let end = next(.character, from: last, direction)
    return (end, end != last)
  }

  /// Ends the last line, and adds empty ones, until the last caret's line can pass `count` lines.
  private mutating func addLines(forPassing count: Int) throws(EditingError) {
    let line = max(1, text.line(at: selections[selections.count - 1].active))
    let missing = (count > 0 ? line + count : -count) - (text.lineCount - 1)
    guard missing > 0 else { return }
    let breaks = Self.repeated(lineEnding.bytes[...], count: missing)
    try apply(EditList([Edit(text.count..<text.count, text: breaks[...])]))
  }
}
