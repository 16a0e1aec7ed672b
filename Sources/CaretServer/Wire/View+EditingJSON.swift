import CaretEditing
import CaretLayout
import CaretRPC
import CaretWorkspace

extension View {
  /// The members that a view has only during a composition, under a floating cursor or at the end of a wrapped row.
  var editingMembers: [JSON.Member] {
    var members: [JSON.Member] = []
    let marked = editing.markedRanges
    if !marked.isEmpty {
      members.append(("markedRanges", .array(marked.map { .range($0, in: document.text, member.encoding) })))
    }
    if let cursor = editing.floatingCursor {
      let unit = floatingCursorUnit
      let offset: JSON = ["x": .double(cursor.columns * unit.width), "y": .double(cursor.rows * unit.height)]
      members.append(("floatingCursor", ["offset": offset, "caretDimmed": true]))
    }
    if editing.caretSide == .left && display.rows.wrapColumn != nil { members.append(("affinity", "upstream")) }
    return members
  }

  /// An object with `loupe`, or an empty one.
  var loupeJSON: JSON {
    guard let loupe = editing.loupe(in: editingContext) else { return [:] }
    let (text, encoding) = (document.text, member.encoding)
    return [
      "loupe": [
        "position": .position(loupe.caret, in: text, encoding), "range": .range(loupe.range, in: text, encoding),
        "text": .text(text.bytes(in: loupe.range)[...]),
      ]
    ]
  }

  /// The size of a column and a row in the points of `caret/floatingCursor`.
  var floatingCursorUnit: Size { display.cell ?? Size(width: 1, height: 1) }
}
