import CaretRebase

extension ArraySlice<Commit> {
  /// The edits that take the chosen commits out of `last`, the text that all of them led to.
  /// `earlier` does the same for the text before the first, and is carried along.
  func undoing(after earlier: EditList = EditList(), endingIn last: Rope, _ isChosen: (Commit) -> Bool) -> EditList {
    var rest = earlier.isEmpty ? drop { !isChosen($0) } : self
    var text = History.text(before: rest, endingIn: last)
    var back = earlier
    while let first = rest.first {
      let isUndone = isChosen(first)
      let hasMoves = !isUndone && first.map.hasMoves
      let run = hasMoves ? rest.prefix(1) : rest.prefix { isChosen($0) == isUndone && (isUndone || !$0.map.hasMoves) }
      let edits = EditList.composing(run.map(\.edits)[...])
      if isUndone {
        back = edits.inverted(in: text).composed(with: back)
      } else if hasMoves {
        let move = TextChange(edits, map: first.map, in: text)
        back = Merge(transforming: back, over: move, live: text.applying(back)).adjustments
      } else {
        back = back.transformed(over: edits, .left)
      }
      text = text.applying(edits)
      rest = rest.dropFirst(run.count)
    }
    return back
  }
}
