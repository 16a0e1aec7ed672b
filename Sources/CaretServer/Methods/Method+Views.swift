import CaretEditing
import CaretRPC
import CaretText
import CaretWorkspace

extension Method {
  static let views: [Method] = [
    .request("caret/view") { try $0.view().json },
    .request("caret/setSelections", setSelections),
    .request("caret/setMarks", setMarks),
    .request("caret/configure", configure),
    .request("caret/closeView") { call in
      let (buffer, name) = try (call.buffer(), call.viewName())
      if let view = buffer.views.first(where: { $0.name == name }) { call.server.publish(buffer.close(view)) }
      return .null
    },
  ]

  private static func setSelections(_ call: Call) throws -> JSON {
    let pairs = try call.params["selections"].selections()
    guard !pairs.isEmpty else { throw call.params["selections"].error("must hold at least one selection") }
    let primary = try call.params["primary"].given?.integer(in: 0...pairs.count - 1) ?? 0
    let reveals = try call.params["reveal"].given?.bool() ?? true
    let (side, view) = try (call.params.side(), call.view())
    let selections = SelectionSet(try call.selections(pairs, of: view.buffer), primary: primary, in: view.document.text)
    call.server.publish(view.setSelections(selections, side: side, revealing: reveals))
    return view.json
  }

  private static func setMarks(_ call: Call) throws -> JSON {
    let marks = try call.params["marks"].members(atMost: 2 * Editor.markLimit).map { name, field in
      (name: try Field(.string(name), path: "a name in marks").string(), range: try field.given?.range())
    }
    let view = try call.view()
    var ranges = try call.selections(marks.compactMap(\.range), of: view.buffer).makeIterator()
    try view.editor.setMarks(marks.map { ($0.name, $0.range == nil ? nil : ranges.next()?.range) })
    return view.json
  }

  private static func configure(_ call: Call) throws -> JSON {
    let params = call.params
    let view = try call.view()
    let profile = try params["profile"].given?.name() ?? view.editor.profile
    let indentWidth = try params["indentWidth"].given?.integer(in: 1...1000)
    var rows = view.editor.display.rows
    var padding = view.editor.display.padding
    rows.tabWidth = try params["tabWidth"].given?.integer(in: 1...1000) ?? rows.tabWidth
    if params["wrapColumn"].isPresent { rows.wrapColumn = try params["wrapColumn"].given?.integer(in: 1...1_000_000) }
    if let given = try params["padding"].given?.object() {
      padding.linesAbove = try given["linesAbove"].given?.integer(in: 0...1_000_000) ?? padding.linesAbove
      padding.linesBelow = try given["linesBelow"].given?.integer(in: 0...1_000_000) ?? padding.linesBelow
    }
    view.editor.profile = profile
    if params["indentWidth"].isPresent { view.editor.indentWidth = indentWidth }
    call.server.rowCounting.watch(view)
    try call.update(view) { $0.configure(rows: rows, padding: padding) }
    return view.json
  }
}
