import CaretText

/// Where indentation puts a line. A blank line or a comment has no head, and is none.
struct Seat {
  /// The nearest line above that is indented less. For a line such as `else:`, the first line of its statement.
  var head: Int?
  /// How much further in it is than its head.
  var step = 0
  /// The line before it under that head, if that is indented more. Python and YAML refuse this.
  var deeperSibling: Int?
  var hasBody = false
  /// How many heads in a row above it read as it does.
  var repeats = 0
  /// Whether it lies in braces, where its depth is only a matter of looks.
  var isBraced = false

  static func all(in text: Lines) -> [Seat] {
    var seats = [Seat](repeating: Seat(), count: text.count)
    var open: [(line: Int, depth: Int, statement: Int)] = []
    for line in text.all {
      guard case let content = text.content(line), !content.isEmpty, !Comments.fills(content) else { continue }
      // An item of a list may be as deep as the key that it lies under.
      let depth = text.depth(line) + (text.isItem(line) ? 1 : 0)
      var (statement, deeper) = (line, Int?.none)
      while let last = open.last, last.depth >= depth {
        deeper = last.depth > depth ? last.line : nil
        if last.depth == depth && text.continuesStatement(line) { statement = last.statement }
        open.removeLast()
      }
      if statement != line {
        seats[line].head = statement
      } else if let head = open.last {
        let repeats = text.content(head.line) == content ? seats[head.line].repeats + 1 : 0
        seats[line] = Seat(head: head.line, step: depth - head.depth, deeperSibling: deeper, repeats: repeats)
        seats[head.line].hasBody = true
      }
      seats[line].isBraced =
        seats[line].head.map { seats[$0].isBraced || text.content($0).last == UInt8(ascii: "{") } ?? false
      open.append((line, depth, statement))
    }
    return seats
  }
}
