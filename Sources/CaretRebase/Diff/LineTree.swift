import CaretText

/// The lines of a text, nested by their indentation. A line's block is the deeper lines that follow it, and the line is
/// their head. A line that starts with a bracket counts as a little deeper than it is, so `}` is in the block it closes.
struct LineTree {
  /// A longer equal stretch is not read, and is taken to end every block.
  private static let longestStretch = 4096

  struct Line {
    let tokens: Range<Int>
    let depth: Int
    /// The number of the first line after its block.
    var end: Int
  }

  private(set) var lines: [Line] = []

  init(_ tokens: Tokens) {
    var open: [Int] = []
    var stretches = tokens.stretches[...]
    tokens.forEachLine { line in
      var depth = Self.depth(of: line.lowerBound, in: tokens)
      var closing = depth
      // An equal stretch hides its lines. It ends the blocks that they end, and stands in for the head of the next.
      while let stretch = stretches.first, stretch < line.upperBound {
        stretches.removeFirst()
        closing = min(closing, Self.leastDepth(in: tokens.text.view(tokens.extents[stretch].range)))
        depth = line.upperBound < tokens.count ? Self.depth(of: line.upperBound, in: tokens) - 1 : 0
      }
      while let last = open.last, lines[last].depth >= closing { lines[open.removeLast()].end = lines.count }
      open.append(lines.count)
      lines.append(Line(tokens: line, depth: depth, end: 0))
    }
    for number in open { lines[number].end = lines.count }
  }

  func line(of token: Int) -> Int { lines.partitionPoint { $0.tokens.upperBound > token } }

  func isHead(_ line: Int) -> Bool { lines[line].end > line + 1 }

  /// The tokens of a line and of its block.
  func block(of head: Int) -> Range<Int> {
    lines[head].tokens.lowerBound..<lines[lines[head].end - 1].tokens.upperBound
  }

  /// The lines of a block that are in no block within it.
  func children(of head: Int) -> some Sequence<Int> {
    sequence(first: head + 1) { lines[$0].end < lines[head].end ? lines[$0].end : nil }
  }

  private static func depth(of first: Int, in tokens: Tokens) -> Int {
    let start = tokens.extents[first].start
    var blank = start
    while blank > 0 && tokens.text[blank &- 1].isSpaceOrTab { blank &-= 1 }
    return depth(indentation: start - blank, first: tokens.text[start])
  }

  private static func depth(indentation: Int, first: UInt8) -> Int { 2 * indentation + abs(first.nesting) }

  private static func leastDepth(in stretch: ByteView) -> Int {
    guard stretch.count <= longestStretch else { return .min }
    var (least, offset) = (Int.max, 0)
    while least > 0, let end = stretch[offset...].firstIndex(of: .lf) {
      offset = stretch[(end + 1)...].prefix(while: \.isSpaceOrTab).endIndex
      guard offset < stretch.count, !stretch[offset].isLineBreak else { continue }
      least = min(least, depth(indentation: offset - end - 1, first: stretch[offset]))
    }
    return least
  }
}
