import CaretLayout
import CaretText

/// What starts each line of a filled paragraph after the first: its indentation, or marks such as `> `.
struct FillPrefix {
  let bytes: [UInt8]
  let columns: Int
  /// Its runs of other characters than blanks.
  private let marks: [[Unicode.Scalar]]

  /// For the paragraph from `line` to `end`. The second line's prefix holds if the first line has its marks too, and
  /// else what the two share. A single line hangs under its own prefix.
  init(ofLineAt line: Int, before end: Int, scanner: Scanner, column: Int, rows: RowLayout) {
    func prefix(at start: Int) -> [Unicode.Scalar] {
      let end = scanner.skip(from: start, .forward) { $0.isSpaceOrTab || $0.isOne(of: "-–!|#%;>*·•‣⁃◦") }
      let scalars = Array(scanner.text.string(in: start..<end).unicodeScalars)
      return scalars.count < column ? scalars : []
    }
    var chosen = prefix(at: line)
    if case let next = scanner.lineStart(1, from: line), next < end {
      let second = prefix(at: next)
      let isShared = Self.holds(chosen, inOrder: second.split(whereSeparator: \.isSpaceOrTab))
      chosen = isShared ? second : zip(chosen, second).prefix { $0 == $1 }.map(\.0)
    } else if !chosen.allSatisfy(\.isSpaceOrTab) {
      chosen = Array(repeating: " ", count: chosen.reduce(0) { $0 + ($1 == "\t" ? rows.tabWidth : 1) })
    }
    bytes = chosen.flatMap(\.utf8)
    columns = rows.column(at: bytes.count, onRow: 0..<bytes.count, in: Rope(bytes[...]))
    marks = chosen.split(whereSeparator: \.isSpaceOrTab).map(Array.init)
  }

  /// Where a line's own text starts: after its blanks, and after the marks if it has them all.
  func end(from start: Int, in scanner: Scanner) -> Int {
    let indented = scanner.skip(from: start, .forward, while: \.isSpaceOrTab)
    var offset = indented
    for mark in marks {
      for scalar in mark {
        guard let (character, next) = scanner.step(from: offset, .forward), character == scalar else { return indented }
        offset = next
      }
      offset = scanner.skip(from: offset, .forward, while: \.isSpaceOrTab)
    }
    return offset
  }

  private static func holds(_ prefix: [Unicode.Scalar], inOrder marks: [ArraySlice<Unicode.Scalar>]) -> Bool {
    var rest = prefix[...]
    for mark in marks {
      guard let start = rest.indices.first(where: { rest[$0...].starts(with: mark) }) else { return false }
      rest = rest[(start + mark.count)...]
    }
    return true
  }
}
