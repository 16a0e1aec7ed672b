import CaretRebase

extension ArraySlice<Commit> {
  /// The edits that take the chosen commits out of `last`, the text that all of them led to.
  /// `earlier` does the same for the text before the first, and is carried along. With `takingAlong`, what tools
  /// did inside the chosen text goes too.
  func undoing(
    after earlier: EditList = EditList(), endingIn last: Rope, takingAlong: Bool = false, _ isChosen: (Commit) -> Bool
  ) -> EditList {
    let goesAlong = { (commit: Commit) in takingAlong && commit.isByTool }
    var rest = earlier.isEmpty ? drop { !isChosen($0) } : self
    var text = History.text(before: rest, endingIn: last)
    var back = earlier
    while let first = rest.first {
      let isUndone = isChosen(first)
      let hasMoves = !isUndone && first.map.hasMoves
      let joins = { (commit: Commit) in isUndone || !(commit.map.hasMoves || goesAlong(commit)) }
      let run = joins(first) ? rest.prefix { isChosen($0) == isUndone && joins($0) } : rest.prefix(1)
      let edits = EditList.composing(run.map(\.edits)[...])
      if isUndone {
        back = edits.inverted(in: text).composed(with: back)
      } else if goesAlong(first),
        let carried = TakingAlong(TextChange(edits, map: first.map, in: text), untyping: back).edits
      {
        back = carried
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

extension Commit {
  fileprivate var isByTool: Bool {
    guard case .replacement(let label) = cause else { return false }
    return label != "discard"
  }
}
