import CaretText

/// What a command does for one selection, as if that were the only one.
struct Revision {
  var edits = EditList()
  /// In the text after those edits.
  var caret: Int

  init(_ edits: EditList = EditList(), caret: Int) {
    self.edits = edits
    self.caret = caret
  }

  /// Puts `text` in place of `range`, and the caret `caretAt` bytes into it; by default after it.
  init(_ range: Range<Int>, becomes text: [UInt8], caretAt: Int? = nil) {
    edits.append(range, text: text[...])
    caret = range.lowerBound + (caretAt ?? text.count)
  }
}

extension Draft {
  /// Makes one revision for each selection. One that overlaps an earlier one is left out, and its caret follows.
  mutating func revise(_ plan: (Draft, _ index: Int) throws(EditingError) -> Revision) throws(EditingError) {
    var edits = EditList()
    var carets: [Int?] = []
    var done = -1
    for index in selections.indices {
      let revision = try plan(self, index)
      guard let first = revision.edits.first, let last = revision.edits.last else {
        selections[index].active = revision.caret
        carets.append(nil)
        continue
      }
      guard first.range.lowerBound >= done && last.range.upperBound > done else {
        carets.append(nil)
        continue
      }
      carets.append(revision.caret + edits.growth)
      for edit in revision.edits { edits.append(edit.range, text: edit.text) }
      try checkSize(growth: edits.growth)
      done = last.range.upperBound
    }
    let map = PositionMap(edits, oldLength: text.count)
    try apply(edits)
    selections = zip(selections, carets).map {
      Selection(caret: text.scalarStart(at: $1 ?? map.map($0.active, sticking: .left)))
    }
  }
}
