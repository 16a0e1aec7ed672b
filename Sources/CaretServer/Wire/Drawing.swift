import CaretEditing
import CaretLayout
import CaretRPC
import CaretText
import CaretWorkspace

/// A view as it is now, from which to answer with what it draws. A frame that is full of long rows is laid out off the
/// loop.
struct Drawing: Sendable {
  private struct OtherView {
    var id: Int
    var tint: Tint
    var selections: [Selection]
    var side: Side
  }

  /// Putting a byte in visual order takes as long as comparing this many.
  private static let byteCost = 8

  private let editor: Editor
  private let tint: Tint
  /// Nil for the present one.
  private let scrollTop: Double?
  private let cost: Int

  init(of view: View, scrollTop: Double? = nil) {
    let bytes = view.editor.bytesInScene(scrollTop: scrollTop)
    cost = bytes * Self.byteCost + (view.editor.search == nil ? 0 : view.editor.cost(ofSearching: bytes))
    editor = view.editor
    tint = view.tint
    self.scrollTop = scrollTop
  }

  /// The answer to `caret/geometry`.
  var geometry: Reply {
    .after(cost: cost) {
      var editor = editor
      return json(editor.geometry())
    } then: {
      .now($0)
    }
  }

  /// The answer to `caret/rows`, for a view whose rows the daemon lays out.
  static func picture(of view: View, scrollTop: Double?, misspellings: [Range<Int>]) -> Reply {
    let whole: JSON = [
      "contentHeight": .double(view.editor.contentHeight() ?? 0), "revision": .int(view.document.revision),
      "version": .int(view.buffer.version),
    ]
    let others = view.document.views.filter { $0 !== view }.sorted { $0.serial < $1.serial }.map {
      OtherView(id: $0.serial, tint: $0.tint, selections: $0.selections.all, side: $0.editor.display.caretSide)
    }
    let drawing = Drawing(of: view, scrollTop: scrollTop)
    return .after(cost: drawing.cost) {
      try drawing.picture(misspellings: misspellings, others: others)
    } then: {
      .now($0.adding(whole))
    }
  }

  private func picture(misspellings: [Range<Int>], others: [OtherView]) throws -> JSON {
    var editor = editor
    guard let (scene, geometry) = editor.scene(scrollTop: scrollTop) else {
      throw RPCError.internalError("a view with a lineHeight has no rows")
    }
    var floatingCaret = geometry.caret
    floatingCaret.x += (editor.floatingCursor?.columns ?? 0) * editor.floatingCursorUnit.width
    floatingCaret.y += (editor.floatingCursor?.rows ?? 0) * editor.floatingCursorUnit.height
    return json(geometry).adding([
      "rows": .array(scene.rows.map { json($0, in: scene) }),
      "floatingCaret": editor.floatingCursor == nil ? .null : JSON(floatingCaret),
      "marked": JSON(scene.rects(covering: editor.markedRanges)),
      "matches": editor.matches(inSight: scene.stretches).map { JSON(scene.rects(covering: $0)) } ?? .null,
      "misspellings": JSON(scene.rects(covering: misspellings)), "views": .array(others.map { json($0, in: scene) }),
    ])
  }

  private func json(_ geometry: SelectionGeometry?) -> JSON {
    let display = editor.display
    let handles = geometry?.handles ?? []
    let result: JSON = [
      "caret": geometry.map { JSON($0.caret) } ?? .null,
      "otherCarets": JSON(geometry?.otherCarets ?? []),
      "highlights": JSON(geometry?.highlights ?? []),
      "handles": handles.isEmpty ? .null : .object(zip(["start", "end"], handles).map { ($0, JSON($1)) }),
      "controlsHidden": .bool(display.isZooming), "colors": JSON(tint),
      "lineHeight": display.cell.map { .double($0.height) } ?? .null,
      "columnWidth": display.cell.map { .double($0.width) } ?? .null,
    ]
    let position = display.scroller?.position
    return result.adding(.offsets(top: scrollTop ?? position?.top, left: position?.left))
  }

  private func json(_ row: Scene.Row, in scene: Scene) -> JSON {
    let (text, encoding) = (editor.text, editor.encoding)
    let direction = { (isRightToLeft: Bool) -> JSON in isRightToLeft ? "rtl" : "ltr" }
    let runs = scene.runs(of: row).map { run -> JSON in
      [
        "text": .text(text.bytes(in: run.range)[...]), "direction": direction(run.isRightToLeft),
        "x": .double(run.x), "width": .double(run.width),
      ]
    }
    return [
      "number": .int(row.number), "start": .position(row.range.lowerBound, in: text, encoding),
      "end": .position(row.range.upperBound, in: text, encoding), "y": .double(row.y),
      "direction": direction(row.isRightToLeft), "runs": .array(runs),
    ]
  }

  private func json(_ view: OtherView, in scene: Scene) -> JSON {
    [
      "id": .int(view.id), "colors": JSON(view.tint),
      "carets": JSON(scene.carets(of: view.selections, side: view.side)),
      "highlights": JSON(scene.rects(covering: view.selections.lazy.map(\.range))),
    ]
  }
}
