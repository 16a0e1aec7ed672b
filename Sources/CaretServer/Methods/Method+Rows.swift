import CaretEditing
import CaretLayout
import CaretRPC
import CaretText
import CaretWorkspace

/// Rows, from the daemon to a client that draws them, and from a client that lays out its own.
extension Method {
  static let rows: [Method] = [
    .request("caret/rows", picture),
    Method(name: "caret/setRows", isRequest: true, handler: setRows),
  ]

  /// Checking one position takes as long as comparing this many bytes.
  private static let positionCost = 128

  private static func picture(_ call: Call) throws -> JSON {
    let (scrollTop, view) = try (call.params["scrollTop"].given?.scrollOffset(), call.viewWithRows(for: "caret/rows"))
    guard let (scene, geometry, height) = view.editor.scene(scrollTop: scrollTop) else {
      throw RPCError.internalError("a view with a lineHeight has no rows")
    }
    let (editor, document) = (view.editor, view.document)
    var floatingCaret = geometry.caret
    floatingCaret.x += (editor.floatingCursor?.columns ?? 0) * editor.floatingCursorUnit.width
    floatingCaret.y += (editor.floatingCursor?.rows ?? 0) * editor.floatingCursorUnit.height
    let others = document.views.filter { $0 !== view }.sorted { $0.serial < $1.serial }
    return json(geometry, of: view, scrollTop: scrollTop).adding([
      "rows": .array(scene.rows.map { json($0, in: scene, of: editor) }),
      "floatingCaret": editor.floatingCursor == nil ? .null : JSON(floatingCaret),
      "marked": JSON(scene.rects(covering: editor.markedRanges)),
      "misspellings": JSON(scene.rects(covering: call.server.spelling[document]?.state.misspellings ?? [])),
      "views": .array(others.map { json(other: $0, in: scene) }),
      "contentHeight": .double(height), "revision": .int(document.revision), "version": .int(view.buffer.version),
    ])
  }

  private static func json(_ row: Scene.Row, in scene: Scene, of editor: Editor) -> JSON {
    let direction = { (isRightToLeft: Bool) -> JSON in isRightToLeft ? "rtl" : "ltr" }
    let runs = scene.runs(of: row).map { run -> JSON in
      [
        "text": .text(editor.text.bytes(in: run.range)[...]), "direction": direction(run.isRightToLeft),
        "x": .double(run.x), "width": .double(run.width),
      ]
    }
    return [
      "number": .int(row.number), "start": .position(row.range.lowerBound, in: editor.text, editor.encoding),
      "end": .position(row.range.upperBound, in: editor.text, editor.encoding), "y": .double(row.y),
      "direction": direction(row.isRightToLeft), "runs": .array(runs),
    ]
  }

  private static func json(other view: View, in scene: Scene) -> JSON {
    let selections = view.selections.all
    return [
      "id": .int(view.serial), "colors": JSON(view.tint),
      "carets": JSON(scene.carets(of: selections, side: view.editor.display.caretSide)),
      "highlights": JSON(scene.rects(covering: selections.lazy.map(\.range))),
    ]
  }

  private static func setRows(_ call: Call) throws -> Reply {
    let (fields, buffer) = try (call.params["rows"].elements(atMost: OwnRows.rowLimit), call.buffer())
    let (name, viewpoint) = try (call.viewName(), call.viewpoint(of: buffer))
    guard !buffer.views.contains(where: { $0.name == name && $0.editor.display.cell != nil }) else {
      throw RPCError.requestFailed("caret/setRows needs a viewport whose lineHeight is null", reason: "noViewport")
    }
    let stopCount = fields.reduce(0) { count, row in
      if case .array(let stops)? = row.value?["stops"] { count + stops.count } else { count }
    }
    guard stopCount <= OwnRows.stopLimit else {
      throw call.params["rows"].error("must have at most \(OwnRows.stopLimit) stops")
    }
    let report = RowReport(text: viewpoint.isCurrent ? buffer.document.text : viewpoint.text, encoding: buffer.encoding)
    return .after(cost: (2 * fields.count + stopCount) * positionCost) {
      try report.rows(fields)
    } then: { rows in
      let view = try call.view()
      // Rows of an earlier text are of no use, and the client will send others when it has caught up.
      if rows == nil || report.text.isIdentical(to: view.editor.text) { view.editor.setOwnRows(rows) }
      return .now(view.json)
    }
  }
}
