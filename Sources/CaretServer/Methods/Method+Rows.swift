import CaretEditing
import CaretLayout
import CaretRPC
import CaretText
import CaretWorkspace

/// Rows, from the daemon to a client that draws them, and from a client that lays out its own.
extension Method {
  static let rows: [Method] = [
    Method(name: "caret/rows", isRequest: true, handler: picture),
    Method(name: "caret/setRows", isRequest: true, handler: setRows),
  ]

  /// Checking one position takes as long as comparing this many bytes.
  private static let positionCost = 128

  private static func picture(_ call: Call) throws -> Reply {
    let (scrollTop, view) = try (call.params["scrollTop"].given?.scrollOffset(), call.viewWithRows(for: "caret/rows"))
    let misspellings = call.server.spelling[view.document]?.state.misspellings ?? []
    return Drawing.picture(of: view, scrollTop: scrollTop, misspellings: misspellings)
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
