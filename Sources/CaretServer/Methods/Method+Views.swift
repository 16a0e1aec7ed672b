import CaretEditing
import CaretLayout
import CaretRPC
import CaretText
import CaretWorkspace

extension Method {
  static let views: [Method] = [
    .request("caret/view") { try $0.view().json },
    .cancellable("caret/setSelections", setSelections),
    .cancellable("caret/setMarks", setMarks),
    .request("caret/configure", configure),
    .request("caret/closeView") { call in
      let (buffer, name) = try (call.buffer(), call.viewName())
      if let view = buffer.views.first(where: { $0.name == name }) { call.server.publish(buffer.close(view)) }
      return .null
    },
  ]

  private static func setSelections(_ call: Call) throws -> Reply {
    let params = call.params
    let (applied, view) = try (call.applied(), call.view())
    let cost = view.buffer.cost(ofPositions: params["selections"].count, applied: applied)
    return call.server.update(view, cost: cost) { view in
      let pairs = try params["selections"].selections()
      guard !pairs.isEmpty else { throw params["selections"].error("must hold at least one selection") }
      let primary = try params["primary"].given?.integer(in: 0...pairs.count - 1) ?? 0
      let reveals = try params["reveal"].given?.bool() ?? true
      let selections = try view.buffer.selections(pairs, applied: applied)
      let set = SelectionSet(selections, primary: primary, in: view.document.text)
      return view.setSelections(set, side: try params.side(), revealing: reveals)
    } then: {
      .now(view.json)
    }
  }

  private static func setMarks(_ call: Call) throws -> Reply {
    let given = call.params["marks"]
    let (applied, view) = try (call.applied(), call.view())
    return call.server.update(view, cost: view.buffer.cost(ofPositions: given.count, applied: applied)) { view in
      let marks = try given.members(atMost: 2 * Editor.markLimit).map { name, field in
        (name: try Field(.string(name), path: "a name in marks").string(), range: try field.given?.range())
      }
      var ranges = try view.buffer.selections(marks.compactMap(\.range), applied: applied).makeIterator()
      try view.editor.setMarks(marks.map { ($0.name, $0.range == nil ? nil : ranges.next()?.range) })
      return []
    } then: {
      .now(view.json)
    }
  }

  private static func configure(_ call: Call) throws -> JSON {
    let params = call.params
    let view = try call.view()
    let profile = try params["profile"].given?.name() ?? view.editor.profile
    let indentWidth = try params["indentWidth"].given?.integer(in: Editor.widths)
    let fillColumn = try params["fillColumn"].given?.integer(in: Editor.widths) ?? view.editor.fillColumn
    var rows = view.editor.display.rows
    var padding = view.editor.display.padding
    rows.tabWidth = try params["tabWidth"].given?.integer(in: RowLayout.tabWidths) ?? rows.tabWidth
    if params["wrapColumn"].isPresent {
      rows.wrapColumn = try params["wrapColumn"].given?.integer(in: RowLayout.wrapColumns)
    }
    if let given = try params["padding"].given?.object() {
      padding.linesAbove = try given["linesAbove"].given?.integer(in: Reveal.Padding.lines) ?? padding.linesAbove
      padding.linesBelow = try given["linesBelow"].given?.integer(in: Reveal.Padding.lines) ?? padding.linesBelow
    }
    view.editor.fillColumn = fillColumn
    if params["indentWidth"].isPresent { view.editor.indentWidth = indentWidth }
    call.server.rowCounting.watch(view)
    try call.update(view) {
      $0.configure(profile: profile, rows: rows, padding: padding, wrapsAnew: params["wrapColumn"].isPresent)
    }
    return view.json
  }
}
