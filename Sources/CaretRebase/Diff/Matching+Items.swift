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
  /// The most marks between a name and its value, as in `": "`.
  private static let longestLink = 3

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

  /// Gives a name that is matched its own value back, where a run that starts after the name has taken it.
  /// Returns whether it found any.
  mutating func keepValuesWithNames() -> Bool {
    var foundAny = false
    for i in 1..<max(1, old.count) where forward[i] != forward[i &- 1] &+ 1 && forward[i &- 1] >= 0 {
      guard areEqual(i, Int(forward[i - 1]) + 1), let name = name(ofValueAt: i),
        Int(forward[i - 1] - forward[name]) == i - 1 - name, forward[name] >= 0,
        case let value = extent(from: (name, Int(forward[name])), step: 1), value.isWhole, name + value.count >= i
      else { continue }
      for index in i...name + value.count { pair(index, Int(forward[name]) + index - name) }
      foundAny = true
    }
    return foundAny
  }

  /// The word before `index` on its line, if only marks lie between them and an `=` or a `:` follows it.
  private func name(ofValueAt index: Int) -> Int? {
    guard let name = (0..<index).suffix(Self.longestLink + 1).last(where: { old.mark($0) == nil }),
      (name + 1...index).allSatisfy({ old.breaks(before: $0) == 0 })
    else { return nil }
    let link = (name + 1..<old.count).prefix(Self.longestLink).first { !isQuote($0) }.flatMap(old.mark)
    return link == UInt8(ascii: "=") || link == UInt8(ascii: ":") ? name : nil
  }

  private func isQuote(_ index: Int) -> Bool { old.mark(index).map(Folding.quote) == UInt8(ascii: "\"") }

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
    if step > 0, let count = quotedValue(after: name) { return (count, true) }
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

  /// How many tokens `="value"` has, if that follows both names. Its quotes hold it together, blanks and all.
  private func quotedValue(after name: Pair) -> Int? {
    let equal = (1...Self.longestItem).prefix { areEqual(name.old + $0, name.new + $0) }
    guard equal.count > 2, old.mark(name.old + 1) == UInt8(ascii: "="), isQuote(name.old + 2) else { return nil }
    return equal.dropFirst(2).first { isQuote(name.old + $0) }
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
