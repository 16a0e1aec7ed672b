import CaretText

/// Follows the items of a list that was put in another order: arguments, keys, imported names, classes.
///
///     { top: 0; left: 0 }      `top` is unmatched, and stands once among the unmatched words of both texts. So it is
///     { left: 0; top: 0 }      paired, and takes its `: 0` from whichever other `: 0` had that.
extension Matching {
  /// How many tokens an item takes along on each side of its name.
  private static let longestItem = 32
  /// How far a name may go from its place, in tokens, and how far if its whole item comes with it.
  private static let reach = (name: 12, item: 2000)

  /// Returns whether it found any.
  mutating func matchMovedItems() -> Bool {
    let oldNames = Self.freeNames(of: old, partners: forward)
    let newNames = oldNames.isEmpty ? [] : Self.freeNames(of: new, partners: backward)
    guard !newNames.isEmpty else { return false }
    var keys = UniqueKeys(expecting: oldNames.count)
    for index in oldNames { keys.add(UInt64(old.ids[index]) &* Tokens.multiplier, old: index) }
    for index in newNames { keys.add(UInt64(new.ids[index]) &* Tokens.multiplier, new: index) }
    // Judged before any is paired, since that changes where the others are expected.
    let items = keys.pairs.compactMap { areEqual($0.old, $0.new) ? item(around: $0) : nil }
    for (tokens, distance) in items {
      for index in tokens { pair(index, index + distance) }
    }
    return !items.isEmpty
  }

  /// The old tokens that move with a name, and how far; nil if the name's new place is too unlike its old one.
  private func item(around name: Pair) -> (tokens: Range<Int>, distance: Int)? {
    let (before, after) = (extent(from: name, step: -1), extent(from: name, step: 1))
    let expected = expectedPlace(of: name.old)
    let way = min(expected, name.new)..<max(expected, name.new)
    guard way.count <= (before.isWhole && after.isWhole ? Self.reach.item : Self.reach.name),
      !way.dropFirst().contains(where: { new.breaks(before: $0) > 1 })
    else { return nil }
    return (name.old - before.count..<name.old + after.count + 1, name.new - name.old)
  }

  /// How many equal tokens on one side of a name belong to it, and whether both items end there.
  private func extent(from name: Pair, step: Int) -> (count: Int, isWhole: Bool) {
    var (depth, atBlank) = (0, Int?.none)
    for count in 0..<Self.longestItem {
      let (i, j) = (name.old + (count + 1) * step, name.new + (count + 1) * step)
      if depth == 0 && Self.endsItem(old, i, step: step) && Self.endsItem(new, j, step: step) { return (count, true) }
      if depth == 0 && atBlank == nil && Self.endsChunk(old, i, step: step) && Self.endsChunk(new, j, step: step) {
        atBlank = count
      }
      guard areEqual(i, j) else { break }
      depth += (old.mark(i)?.nesting ?? 0) * step
      if depth < 0 { break }
    }
    return (atBlank ?? 0, atBlank != nil)
  }

  /// Whether the token at `index`, coming from an item in the direction of `step`, is outside it.
  private static func endsItem(_ tokens: Tokens, _ index: Int, step: Int) -> Bool {
    guard index >= 0, tokens.breaks(before: step > 0 ? index : index + 1) == 0 else { return true }
    return tokens.mark(index).map { $0.isSeparator || $0.nesting == -step } ?? false
  }

  /// The same, in a list that only blanks divide, as the classes of an HTML element are.
  private static func endsChunk(_ tokens: Tokens, _ index: Int, step: Int) -> Bool {
    endsItem(tokens, index, step: step) || !tokens.isAttached(step > 0 ? index : index + 1)
      || tokens.mark(index).map(Folding.quote) == UInt8(ascii: "\"")
  }

  private static func freeNames(of tokens: Tokens, partners: [Int32]) -> [Int] {
    freeRanges(partners).joined().filter { !tokens.extents[$0].isLoneMark }
  }
}
