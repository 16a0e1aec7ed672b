import CaretText

/// The regions of a merge. Typing in lines that the replacement moved is merged where they went, as a text of its own.
struct Outline {
  struct Part {
    /// Nil for the whole text.
    var move: Int?
    var regions: [Region]
  }

  /// The whole text first.
  private(set) var parts: [Part] = []

  /// - Parameter refused: the moves to treat as a deletion here and new lines there.
  init(_ versions: Versions, refusing refused: Set<Int>) {
    let moves = versions.alignment(.incoming).moves
    let edges = moves.indices.filter { !refused.contains($0) }.flatMap {
      [moves[$0].base.lowerBound, moves[$0].base.upperBound]
    }
    let typed = Self.cut(versions.alignment(.live).changes, at: edges) { $0.side.isEmpty }

    var carried: [Int: [LineChange]] = [:]
    for change in typed {
      if let move = Self.move(carrying: change, in: versions) { carried[move, default: []].append(change) }
    }
    let followed = carried.keys.sorted().filter { index in
      return !refused.contains(index) && versions.hasUniqueLine(moves[index].base)
        && !(moves[index].isGuess && carried[index]?.allSatisfy(\.side.isEmpty) == true)
    }

    let cuts = followed.flatMap { [moves[$0].base.lowerBound, moves[$0].base.upperBound] }
    let replaced = Self.cut(versions.alignment(.incoming).changes, at: cuts) { !$0.isEdit }
    var whole = Region.all(typed: typed, replaced: replaced, from: Region(base: 0..<0, live: 0..<0, incoming: 0..<0))
    for index in followed {
      guard let changes = carried[index], let first = changes.first else { continue }
      let move = moves[index]
      let owners = changes.map { change in
        whole.partitionPoint {
          $0.base.upperBound >= change.base.upperBound && $0.live.upperBound >= change.side.upperBound
        }
      }
      // Typing that overlaps the edge of the moved lines cannot go with them.
      guard Self.liesWithin(move, owners: owners, of: whole, changes: changes, typed: typed) else { continue }
      for owner in owners { whole[owner].carrier = index }
      let start = Region(
        base: move.base.prefix(0), live: first.side.prefix(0).shifted(by: move.base.lowerBound - first.base.lowerBound),
        incoming: move.side.prefix(0))
      parts.append(Part(move: index, regions: Region.all(typed: changes, replaced: move.changes, from: start)))
    }
    parts.insert(Part(regions: whole), at: 0)
  }

  /// Whether all the typing in and around a move's old place is the typing that it would carry.
  private static func liesWithin(
    _ move: Move, owners: [Int], of regions: [Region], changes: [LineChange], typed: [LineChange]
  ) -> Bool {
    let span = owners.reduce(move.base) { $0.hull(regions[$1].base) }
    let first = typed.partitionPoint { $0.base.upperBound > span.lowerBound }
    let inside = typed[first...].prefix { $0.base.lowerBound < span.upperBound }
    return inside.count == changes.count { $0.base.cuts(span) }
  }

  /// The move whose lines a change lies in. New lines go with the line above, unless they lead on to the one below.
  private static func move(carrying change: LineChange, in versions: Versions) -> Int? {
    let (moves, live) = (versions.alignment(.incoming).moves, versions.live)
    var lines = change.base
    if lines.isEmpty {
      let line = live.leadsOn(change.side) ? lines.lowerBound : lines.lowerBound - 1
      lines = line..<line + 1
    }
    let index = moves.partitionPoint { $0.base.upperBound >= lines.upperBound }
    return index < moves.count && moves[index].base.encloses(lines) ? index : nil
  }

  /// Cuts changes at ascending lines of the base. The side's lines go with the last piece.
  private static func cut(_ changes: [LineChange], at lines: [Int], where mayCut: (LineChange) -> Bool) -> [LineChange]
  {
    guard !lines.isEmpty else { return changes }
    return changes.flatMap { change -> [LineChange] in
      let first = lines.partitionPoint { $0 >= change.base.lowerBound }
      let inside = lines[first...].prefix { $0 <= change.base.upperBound }
      guard mayCut(change), !inside.isEmpty, !change.base.isEmpty else { return [change] }
      let ends = [change.base.lowerBound] + inside + [change.base.upperBound]
      var pieces = zip(ends, ends.dropFirst()).filter { $0 < $1 }.map {
        LineChange(base: $0..<$1, side: change.side.prefix(0))
      }
      pieces[pieces.count - 1].side = change.side
      return pieces
    }
  }
}
