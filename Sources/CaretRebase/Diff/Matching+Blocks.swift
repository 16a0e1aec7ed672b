import CaretText

/// Keeps the lines of a block with its head, where another block has the same lines.
///
///     web:          db:         Both `port: 80` are in order as they stand,
///       port: 80      port: 80  but each belongs to a head that moved.
///     db:           web:
///       port: 80      port: 80
extension Matching {
  /// How many tokens away the head or the end of a block is looked for.
  private static let longestBlock = 600

  mutating func keepBodiesWithHeads() {
    for i in 1..<max(1, old.count) where forward[i &- 1] >= 0 && forward[i] != forward[i &- 1] &+ 1 && hasBudget {
      guard old.breaks(before: i) > 0 || old.mark(i)?.isSeparator == true else { continue }
      let pastSeparator = { (tokens: Tokens, index: Int) in
        index < tokens.count && tokens.mark(index)?.isSeparator == true ? index + 1 : index
      }
      let start: Pair = (pastSeparator(old, i), pastSeparator(new, Int(forward[i - 1]) + 1))
      guard areEqual(start.old, start.new), forward[start.old] != start.new, old.breaks(before: start.old) > 0,
        new.breaks(before: start.new) > 0
      else { continue }
      takeLine(at: start)
    }
  }

  /// Pairs two equal lines if their heads are partners, and the old line's partner lies outside that block.
  private mutating func takeLine(at start: Pair) {
    var count = 1
    while old.breaks(before: start.old + count) == 0 && areEqual(start.old + count, start.new + count) { count += 1 }
    let ends = { (tokens: Tokens, end: Int) in
      tokens.breaks(before: end) > 0 || (tokens.mark(end)?.isSeparator == true && tokens.breaks(before: end + 1) > 0)
    }
    budget -= count
    guard ends(old, start.old + count), ends(new, start.new + count) else { return }
    budget -= Self.longestBlock
    guard let head = Self.head(of: start.old, in: old), let newHead = Self.head(of: start.new, in: new),
      case let name = (head..<start.old).first(where: { old.mark($0) == nil }) ?? head,
      Int(forward[name]) - name == newHead - head
    else { return }
    let partner = Int(forward[start.old])
    let depth = Self.depth(of: newHead, in: new)
    let isInBlock =
      partner > newHead
      && !(start.new..<max(start.new, partner + 1)).prefix(Self.longestBlock).contains {
        new.breaks(before: $0) > 0 && Self.depth(of: $0, in: new) <= depth && new.mark($0)?.nesting != -1
      }
    guard !isInBlock else { return }
    for offset in 0..<count { pair(start.old + offset, start.new + offset) }
  }

  /// The first token of the line that opens the block in which a line lies, or that it closes.
  private static func head(of line: Int, in tokens: Tokens) -> Int? {
    let own = depth(of: line, in: tokens) + (tokens.mark(line)?.nesting == -1 ? 1 : 0)
    return (0..<line).suffix(longestBlock).last { tokens.breaks(before: $0) > 0 && depth(of: $0, in: tokens) < own }
  }

  private static func depth(of line: Int, in tokens: Tokens) -> Int {
    tokens.text[..<tokens.extents[line].start].reversed().prefix(while: \.isSpaceOrTab).count
  }
}
