import CaretLayout
import CaretText

/// Roughly how long an editor's actions take, as the bytes that a diff reads in that time. Its owner may use them to
/// keep long work off a thread that others wait for.
extension Editor {
  /// Of carrying one selection or mark, or of one step of a command.
  package static let stepCost = 256

  /// Of following a small change.
  package var followingCost: Int { Self.stepCost * (selections.all.count + anchoredMarks.count + state.placeCount) }

  /// Of an action that puts `typed` bytes in place of each selection.
  package func cost(ofInserting typed: Int) -> Int {
    selections.all.reduce(0) { $0 + Self.stepCost + typed + $1.range.count }
  }

  /// Of replacing the marked text.
  package var markedTextCost: Int { state.sequel.composition.reduce(0) { $0 + $1.length } }

  /// Plain keys cost the same in any text. All other commands may read all of it, or bring back all that is stored.
  package func cost(of command: Command, typed: Int, count: Int) -> Int {
    if let pending {
      // What is pending decides what the command does.
      let search = pending.search?.isPattern == true ? Search.patternCost : 0
      let stored = state.killRing.footprint + state.undoHistory.footprint + state.redoHistory.footprint
      let once = min(cost(ofInserting: typed) + cost(ofSearching: text.count) + 3 * Self.stepCost, 1 << 40)
      return 8 * text.count + search + stored + once * max(1, abs(pending.count ?? count))
    }
    let reach =
      switch command.action {
      case .insertText, .insert, .insertLineBreak, .openLine, .deleteCharacter, .scroll, .cancel, .setMark: 0
      case .awaitKey, .count, .zapToCharacter, .search: 0
      case .move(.stride, _): 8 * text.count
      case .move(.row, _): cost(ofPassing: count) * selections.all.count
      case .move(.page, _): cost(ofPassing: count * min(context.rowsPerPage, text.count)) * selections.all.count
      case .move, .kill(.unit(.word, _)): 0
      case .find, .selectAllMatches: cost(ofSearching: text.count) * count
      case .undo: 8 * text.count + state.undoHistory.footprint
      case .redo: 8 * text.count + state.redoHistory.footprint
      default: 8 * text.count + state.killRing.footprint
      }
    // Both factors are bounded, so that their product cannot overflow.
    return reach + min(cost(ofInserting: typed) + 3 * Self.stepCost, 1 << 40) * count
  }

  /// Of one step of a floating cursor.
  package func cost(of event: FloatingCursorEvent) -> Int {
    guard case .update(let point) = event, let last = floatingCursor?.touch else { return 0 }
    return cost(ofPassing: Int(min(abs(point.y - last.y) / floatingCursorUnit.height, Double(text.count))))
  }

  /// Of going up or down by this many rows, each of which is laid out under soft wrap.
  private func cost(ofPassing rows: Int) -> Int {
    guard let columns = display.rows.wrapColumn else { return 0 }
    return min(text.count, min(rows, text.count) * min(columns, RowLayout.sectionLength) * 4)
  }
}
