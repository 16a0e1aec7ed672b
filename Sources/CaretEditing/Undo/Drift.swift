import CaretText

/// The changes that others have made since some text. Adding one costs next to nothing, however many there are.
struct Drift: Sendable {
  /// With more changes than this, neighbours of like size are composed, which leaves logarithmically many.
  private static let mostChanges = 40

  private var changes: [PositionMap] = []

  var isEmpty: Bool { changes.isEmpty }
  var footprint: Int { changes.reduce(0) { $0 + $1.footprint } }

  /// All the changes as one; nil if there are none.
  var total: PositionMap? {
    changes.last.map { last in changes.dropLast().reversed().reduce(last) { $1.composed(with: $0) } }
  }

  mutating func append(_ change: PositionMap) {
    changes.append(change)
    guard changes.count > Self.mostChanges else { return }
    changes = changes.reduce(into: []) { kept, change in
      var change = change
      while let last = kept.last, last.segments.count <= 2 * change.segments.count + 2 {
        change = kept.removeLast().composed(with: change)
      }
      kept.append(change)
    }
  }
}
