import CaretText

/// What one round of a merge gave, as the laws about lines read it.
struct Round {
  let result: Lines
  let conflicts: [Range<Int>]
  /// From each side to the result.
  let changes: (live: TextChange, incoming: TextChange)
  /// From the result to each side.
  let origins: (live: PositionMap, incoming: PositionMap)

  /// - Parameter adjusted: the change from the replacement to the result of `merge`.
  init(_ merge: Merge, adjusted: TextChange) {
    (result, conflicts) = (Lines(adjusted.after), merge.conflicts.map(\.range))
    changes = (merge.change, adjusted)
    origins = (merge.change.map.reversed, adjusted.map.reversed)
  }
}
