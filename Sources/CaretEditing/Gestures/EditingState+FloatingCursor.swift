import CaretLayout
import CaretText

/// A cursor that moves freely over the text while the real caret follows the nearest position.
///
/// Its point is kept relative to that caret, so it goes along when others move the text.
package struct FloatingCursor: Sendable {
  /// How far right of the caret it is. It never passes the left margin, and may pass the end of a row.
  package var columns = 0.0
  /// How far below the caret it is. It stays between the middles of the first and the last row.
  package var rows = 0.0
  /// Where the finger was last, in the client's own space.
  var touch: Point
  /// The selections before it began.
  var saved: UndoStep.Cursors

  mutating func carry(through change: TextChange) { saved = saved.map(change.carry) }
}

extension EditingState {
  var floatingCursor: FloatingCursor? { sequel.floating }

  /// Starts at the primary selection's active end, which becomes the only caret.
  mutating func beginFloatingCursor(at touch: Point = Point(x: 0, y: 0), in context: EditingContext) -> Outcome {
    var draft = draft(context)
    draft.select(only: Selection(caret: context.selections.primary.active))
    return conclude(
      draft,
      leaving: Sequel(side: sequel.side, floating: FloatingCursor(touch: touch, saved: .init(context.selections))))
  }

  /// Moves it as far as the finger has gone. `cell` is the size of a column and a row in the finger's space.
  mutating func moveFloatingCursor(to touch: Point, cell: Size, in context: EditingContext) -> Outcome {
    let last = sequel.floating?.touch ?? touch
    sequel.floating?.touch = touch
    let columns = cell.width > 0 ? (touch.x - last.x) / cell.width : 0
    return moveFloatingCursor(
      columns: columns, rows: cell.height > 0 ? (touch.y - last.y) / cell.height : 0, in: context)
  }

  /// Moves it by finite distances, right and down. Without one, nothing moves.
  mutating func moveFloatingCursor(columns: Double, rows: Double, in context: EditingContext) -> Outcome {
    guard var cursor = sequel.floating else { return Outcome(selections: context.selections, reveals: false) }
    let (text, layout, caret) = (context.text, context.rows, context.selections.primary.active)
    let placer = RowPlacer(text, layout)
    let farthest = Double(documentSizeLimit)
    let start = layout.row(at: caret, in: text, side: sequel.side)
    let column = Double(placer.column(at: caret, onRow: start))
    let x = max(0, min(column + cursor.columns + columns, farthest))
    let y = max(-farthest, min(cursor.rows + rows, farthest))
    let (row, missing) = layout.row(Int(y.rounded()), rowsFrom: start.lowerBound, in: text)
    // A caret may stand where the cursor puts none: at the end of a wrapped row, or among others in one column.
    let stays = row == start && (abs(x - column) < 0.5 || placer.hit(atColumn: x, onRow: row).offset == caret)
    let nearest = stays ? caret : placer.offset(nearestColumn: x, onRow: row)

    cursor.columns = x - Double(placer.column(at: nearest, onRow: row))
    cursor.rows = missing > 0 ? 0 : y - y.rounded()
    if row.lowerBound == 0 { cursor.rows = max(0, cursor.rows) }
    if row.upperBound == text.count { cursor.rows = min(0, cursor.rows) }
    var draft = draft(context)
    draft.select(only: Selection(caret: nearest))
    return conclude(draft, leaving: Sequel(side: stays ? sequel.side : .right, floating: cursor))
  }

  /// The caret stays where it is.
  mutating func endFloatingCursor(in context: EditingContext) -> Outcome {
    defer { sequel.floating = nil }
    return Outcome(selections: context.selections, reveals: sequel.floating != nil)
  }

  /// Brings back the selections from before it began.
  mutating func cancelFloatingCursor(in context: EditingContext) -> Outcome {
    restore(sequel.floating?.saved, in: context)
  }
}
