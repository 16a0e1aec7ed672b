import CaretRebase

extension ArraySlice<Commit> {
  /// The edits that take the chosen commits out of `last`, the text that all of them led to.
  func undoing(endingIn last: Rope, _ isChosen: (Commit) -> Bool) -> EditList {
    var rest = drop { !isChosen($0) }
    var text = History.text(before: rest, endingIn: last)
    var back = EditList()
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
