import CaretRebase

/// Follows the lines of a text back through its earlier versions, until each has come to the change that wrote it.
struct Blame<Origin> {
  /// For each line of the first text.
  private(set) var origins: [Origin?]
  private var text: Rope
  /// For each line of `text`: which line of the first text it still is.
  private var lines: [Int?]

  init(_ text: Rope) {
    let count = text.lfLines(in: 0..<text.count).count
    (self.text, origins, lines) = (text, Array(repeating: nil, count: count), Array(0..<count))
  }

  var isDone: Bool { lines.allSatisfy { $0 == nil } }

  mutating func goBack(to earlier: Rope, blaming origin: Origin?) {
    guard earlier != text else { return }
    var (rest, kept, done) = (lines[...], [Int?](), 0)
    for block in LineDiff(TextChange(from: earlier, to: text.bytes[...])).blocks {
      let same = earlier.lfLines(in: done..<block.range.lowerBound).count
      kept += rest.prefix(same)
      // A block may hold lines that only lie between two edits.
      var places = Dictionary(grouping: block.removed.indices.reversed()) { block.removed[$0] }
      var old = [Int?](repeating: nil, count: block.removed.count)
      for (added, line) in zip(block.added, rest.dropFirst(same)) {
        if let place = places[added]?.popLast() { old[place] = line } else if let line { origins[line] = origin }
      }
      kept += old
      rest = rest.dropFirst(same + block.added.count)
      done = block.range.upperBound
    }
    (text, lines) = (earlier, kept + rest)
  }
}
