import CaretRebase

/// A lasting hunk whose lines a whole new text lacks remembers where it was, and goes back there when they return.
extension Review {
  /// - Parameter earlier: the hunks before `change`, which these have followed.
  mutating func findHomes(after change: TextChange, of earlier: [Hunk]) {
    let lasting = Dictionary(earlier.lazy.filter(\.kind.isLasting).map { ($0.id, $0) }) { first, _ in first }
    guard !lasting.isEmpty else { return }
    var diffs = [change.before.identity: change]
    for index in hunks.indices {
      // One that the change has made anew may have joined others, whose text the old one's home lacks.
      guard let old = lasting[hunks[index].id], hunks[index].source != nil else { continue }
      let home = old.home ?? Hunk.Home(text: change.before, pieces: old.pieces)
      let way = diffs[home.text.identity] ?? TextChange(from: home.text, to: change.after.bytes[...])
      diffs[home.text.identity] = way
      let span = home.pieces.reduce(home.pieces[0].range) { $0.hull($1.range) }
      let lines = home.text.lineRange(at: span.lowerBound).hull(span)
      guard let part = way.map.parts(of: lines).first, part.length == lines.count else {
        hunks[index].home = lines.isEmpty ? nil : home
        let survivors = way.survivingCount(in: lines)
        if old.kind == .undone && 2 * survivors < lines.count {
          // Its pieces would be scraps without their lines.
          let other = Hunk(kind: .undone, pieces: home.pieces).other(in: home.text)
          let place = change.after.lineRange(at: hunks[index].start).prefix(0)
          if !hunks[index].other(in: change.after).contains(other) { hunks[index].pieces = [Edit(place, text: other)] }
        }
        continue
      }
      if old.home != nil { hunks[index].pieces = home.pieces.map { $0.shifted(by: part.new - part.old) } }
      hunks[index].home = nil
    }
    restoreOrder()
  }
}
