import CaretText

/// Follows a head that was renamed, by its name. Where blocks are alike, nothing else tells which became which.
///
///     def test_open():        def test_close():
///       ...                     ...
///                             def test_open_all():    The old body goes here.
///                               ...
extension Matching {
  /// With more heads that have an unmatched word in either text, they are left as they are matched.
  private static let mostLooseHeads = 128
  /// The percentage of the longer name that two names must share at their ends.
  private static let leastNameLikeness = 60

  /// Pairs two heads that differ only in their names, if each name is more like the other than like any third.
  /// Returns whether that changed a match.
  mutating func matchRenamedHeads(_ oldTree: LineTree, _ newTree: LineTree) -> Bool {
    let oldHeads = Self.looseHeads(in: oldTree, of: old, partners: forward)
    guard (1...Self.mostLooseHeads).contains(oldHeads.count) else { return false }
    let newHeads = Self.looseHeads(in: newTree, of: new, partners: backward)
    guard newHeads.count <= Self.mostLooseHeads else { return false }
    let table = oldHeads.map { head in newHeads.map { nameLikeness(head, $0) } }
    var foundAny = false
    for (head, row) in zip(oldHeads, table) {
      guard let best = row.max(), best >= Self.leastNameLikeness, let column = row.firstIndex(of: best),
        row.count(where: { $0 == best }) == 1, table.count(where: { $0[column] >= best }) == 1
      else { continue }
      for (i, j) in zip(head, newHeads[column]) where areEqual(i, j) && forward[i] != j {
        pair(i, j)
        foundAny = true
      }
    }
    return foundAny
  }

  /// Zero unless two lines differ in just one token, which is unmatched in both.
  private func nameLikeness(_ a: Range<Int>, _ b: Range<Int>) -> Int {
    guard a.count == b.count, let (i, j) = zip(a, b).first(where: { !areEqual($0, $1) }), areFree(i, j),
      old.ids[i + 1..<a.upperBound] == new.ids[j + 1..<b.upperBound]
    else { return 0 }
    let (x, y) = (old.text.view(old.extents[i].range), new.text.view(new.extents[j].range))
    let shared = min(ByteScan.commonPrefix(x, y) + ByteScan.commonSuffix(x, y), x.count, y.count)
    return 100 * shared / max(x.count, y.count)
  }

  private static func looseHeads(in tree: LineTree, of tokens: Tokens, partners: [Int32]) -> [Range<Int>] {
    tree.lines.indices.filter(tree.isHead).map { tree.lines[$0].tokens }.filter { line in
      line.count <= longestLine && line.contains { partners[$0] < 0 && !tokens.extents[$0].isLoneMark }
    }
  }
}
