import CaretText

/// Where one side's new lines go in the other side's text. They have two neighbours, and a block.
///
///     live             incoming           result
///     notify()         if owner:          if owner:       The neighbours parted, so the line stays in the block
///     count()  typed       notify()           notify()    that it was typed in.
///     return           return             count()
///                                         return
enum Placement {
  /// They are no whole statements, so the diff's place is the best that is known.
  case asDiffed
  /// Before that line, and so indented.
  case before(Int, indentation: ArraySlice<UInt8>)
  /// Their block is gone, or the line that they lead.
  case nowhere
}

extension Versions {
  /// - Parameter diffed: where the diff would put them in the other side's text.
  func placement(of region: Region, on side: Side, diffed: Int) -> Placement {
    Neighbours(of: region, on: side, in: self)?.placement(diffed: diffed) ?? .asDiffed
  }
}

/// The lines of the base around new ones.
private struct Neighbours {
  private let versions: Versions
  private let side: Versions.Side
  /// The nearest lines of their own depth in their block, and that block's head.
  private let above: Int?
  private let below: Int?
  private let head: Int?
  private let leads: Bool
  private let isItem: Bool
  /// Whether no blank line parts them from the line above.
  private let followsClosely: Bool
  /// The nearest lines on either side, however deep.
  private let touching: [Int]
  /// The lines after them.
  private let following: Range<Int>

  private var base: Lines { versions.base }
  private var other: Lines { versions[side.other] }

  /// Nil unless the new lines are whole statements, among lines that their own side left as deep as they were.
  init?(of region: Region, on side: Versions.Side, in versions: Versions) {
    let (base, own, lines) = (versions.base, versions[side], region[side])
    guard let first = own.firstWritten(in: lines), case let depth = own.depth(first), !own.continuesStatement(first),
      lines.allSatisfy({ !own.isCode($0) || own.depth($0) >= depth }),
      own.isBoundary(before: lines.upperBound, depth: depth)
    else { return nil }
    let counts = { (line: Int) in (depth == 0 ? !base.isBlank(line) : base.isCode(line)) && base.depth(line) <= depth }
    let sibling = { (line: Int?) in line.flatMap { base.depth($0) == depth ? $0 : nil } }
    self.versions = versions
    self.side = side
    above = sibling((0..<region.base.lowerBound).suffix(Lines.reach).last(where: counts))
    following = (region.base.upperBound..<base.count).prefix(Lines.reach)
    below = sibling(following.first(where: counts))
    head = base.head(above: region.base.lowerBound, depth: depth)
    leads = own.leads(lines.upperBound - 1) && below == region.base.upperBound
    isItem = own.isItem(first)
    followsClosely = first > 0 && !own.isBlank(first - 1)
    touching = [base.written(above: region.base.lowerBound), base.written(from: region.base.upperBound)].compactMap {
      $0
    }
    let isAsDeep = { (line: Int) in versions.alignment(side).counterpart(of: line).map(own.depth) == base.depth(line) }
    guard [above, below, head].allSatisfy({ $0.map(isAsDeep) ?? true }), head != nil || depth == 0 else { return nil }
  }

  func placement(diffed: Int) -> Placement {
    let (upper, lower) = (above.flatMap(image), below.flatMap(image))
    if leads {
      guard let lower else { return .nowhere }
      let isLeading = diffed <= lower && (diffed..<lower).allSatisfy(other.leads)
      return .before(isLeading ? diffed : lower, indentation: other.indentation(lower))
    }
    guard !isUndisturbed else { return .asDiffed }
    guard let head = newHead(upper: upper, lower: lower) else { return .nowhere }
    let block = other.block(under: head)
    let (previous, next) = (
      statement(around: upper, in: block, under: head), statement(around: lower, in: block, under: head)
    )
    guard
      let sibling = previous ?? next
        ?? block.prefix(Lines.reach).filter(other.isCode).min(by: { other.depth($0) < other.depth($1) })
    else {
      // The block is empty now. Lines that were its first stay under its head, unless that took in the next line.
      let isFirst = above == nil && block.lowerBound == diffed && (below == nil || lower ?? -1 >= diffed)
      return head == nil || isFirst ? .asDiffed : .nowhere
    }

    let stays = { (line: Int?) in line.flatMap { versions.alignment(side.other).start(ofPairWith: $0, in: nil) } != nil
    }
    let staysWithUpper = previous != nil && !stays(above) && (followsClosely || !stays(below))
    let isInBlock = block.lowerBound <= diffed && diffed <= block.upperBound && diffed > previous ?? -1
    guard var line = isInBlock && !staysWithUpper ? diffed : previous.map({ $0 + 1 }) ?? next else { return .nowhere }
    while !other.isBoundary(before: line, depth: other.depth(sibling)), let inner = other.code(from: line) {
      // They cannot pass an old `else` or `end` that came after them.
      if other.depth(inner) <= other.depth(sibling) && following.contains(where: { image($0) == inner }) {
        return .nowhere
      }
      line = inner + 1
    }
    return .before(line, indentation: other.indentation(sibling))
  }

  /// Whether the nearest lines stayed where they were and as deep, and no block ends between them.
  private var isUndisturbed: Bool {
    let images = touching.compactMap { versions.alignment(side.other).start(ofPairWith: $0, in: nil) }
    guard images.map(other.depth) == touching.map(base.depth) else { return false }
    guard let first = images.first, let last = images.last, first < last else { return true }
    return !(first..<last).contains { other.isCode($0) && other.depth($0) < min(other.depth(first), other.depth(last)) }
  }

  /// The head that the new lines lie under in the other text, or none at the top level. Nil if their block is gone.
  private func newHead(upper: Int?, lower: Int?) -> Int?? {
    let kept = head.flatMap(imageOfHead)
    if let head, let kept, hasBrace(head, in: base), !hasBrace(kept, in: other) { return nil }
    if let upper {
      let new = other.head(of: upper)
      if lower.map({ other.head(of: $0) == new }) == true || new.map(isOnlyIndented) == true { return .some(new) }
    }
    if head == nil || kept != nil { return .some(kept) }
    // A head that was rewritten in place is still the head of its block.
    guard upper == nil || lower == nil, let head, let line = upper ?? lower, let old = upper == nil ? below : above,
      base[old].fingerprint == other[line].fingerprint, let new = other.head(of: line),
      let change = versions.alignment(side.other).change(of: head), change.side.contains(new),
      change.base.count(where: base.opensBlock) == change.side.count(where: other.opensBlock),
      versions.alignment(side.other).counterpart(of: change.base.upperBound) != nil
    else { return nil }
    return new
  }

  /// A head that was broken into two lines of one depth has its block under the second.
  private func imageOfHead(_ head: Int) -> Int? {
    guard let first = image(head) else { return nil }
    let lines = versions.alignment(side.other).change(of: head).flatMap { $0.isEdit ? $0.side : nil }
    let isWrapped = !other.opensBlock(first) && lines?.contains(first + 1) == true
    return other.firstLine(ofHead: isWrapped ? first + 1 : first)
  }

  /// Whether a head is an old line with no block, under which a formatter has only indented the lines that followed it.
  /// New lines go with those if both are items of a list, or neither is.
  private func isOnlyIndented(under new: Int) -> Bool {
    guard let above, base.isItem(above) == isItem else { return false }
    let isAmong = {
      base.isBlank($0) || base.depth($0) == base.depth(above) || (isItem && base.depth($0) > base.depth(above))
    }
    return (0..<above).suffix(Lines.reach).reversed().prefix(while: isAmong).contains {
      image($0) == new && base.nesting($0..<$0 + 1) == other.nesting(new..<new + 1) && !(isItem && base.isItem($0))
    }
  }

  private func hasBrace(_ head: Int, in text: Lines) -> Bool {
    let body = text.block(under: head).lowerBound
    return text.nesting(head..<body).total > 0 || text[head..<body].last { !$0.isWhitespace } == UInt8(ascii: "{")
  }

  /// The line of a block's own depth that holds `line`.
  private func statement(around line: Int?, in block: Range<Int>, under head: Int?) -> Int? {
    guard let line, block.contains(line) else { return nil }
    return sequence(first: line, next: other.head).first { other.head(of: $0) == head }
  }

  /// Where a line is in the other text, unless it was commented out, or only looks like one that is there.
  private func image(_ line: Int) -> Int? {
    let alignment = versions.alignment(side.other)
    let move = alignment.move(of: line).flatMap {
      versions.hasUniqueLine($0.base) && (!$0.isGuess || $0.changes.isEmpty) ? $0 : nil
    }
    return alignment.start(ofPairWith: line, in: move).flatMap {
      Comments.fills(other.content($0)) == Comments.fills(base.content(line)) ? $0 : nil
    }
  }
}
