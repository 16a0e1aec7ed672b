import CaretKit
import CaretRPC
import CaretText
import TestSupport
import Testing

@testable import CaretServer

/// One thing that a user does in a view. Offsets are bytes, and lie between scalars.
enum ViewStep: Sendable {
  case key(String)
  case command(String, count: Int = 1)
  case type(String)
  case select([Selection], upstream: Bool = false)
  case down(Int, clicks: Int = 1, gesture: String = "select")
  case drag(Int)
  case lift(cancels: Bool = false)
  case float(String, x: Double = 0, y: Double = 0)
  case compose(String, replacing: Range<Int>? = nil)
  case accept, reject
  case cut
  case paste(String)
  case mark(String, Range<Int>?)
  case find(Editor.Search)
  case replaceMatches(String, all: Bool = false)
  case configure(profile: String = "cocoa", wrap: Int? = nil, indent: Int? = nil)
  case ownRows([Editor.Row])
  case bind(String, String?)
  case rewrite(String)
  /// The steps that follow are in the other view of the text.
  case turn
}

/// Two views of one text, in a daemon and in `CaretKit`. Each step is taken in both, which must then look the same.
struct TwinViews {
  private static let profiles: [String: Editor.Profile] = ["cocoa": .cocoa, "emacs": .emacs, "code": .code]
  static let gestures: [String: Editor.Gesture] = [
    "select": .select, "extend": .extend, "add": .add, "startHandle": .startHandle, "endHandle": .endHandle,
    "longPress": .longPress,
  ]

  private let client = TestClient(encoding: .utf8)
  private let uri: JSON
  private var editors: [Editor]
  private var active = 0
  /// What a text storage would hold that saw only the edits of each update.
  private var storage: [UInt8]

  init(_ drawing: String) throws {
    let picture = Picture(drawing)
    uri = try client.open(picture.text)
    let first = try Editor(picture.text, unit: .utf8)
    editors = [first, first.newView()]
    storage = Array(picture.text.utf8)
    for view in editors.indices { try ask("view", view: view) }
    try take(.select(picture.selections))
  }

  var editor: Editor { editors[active] }
  var text: Rope { Rope(editor.text) }
  var drawing: String { Picture(text, editor.selections).drawing }

  /// Whether the two agree: on refusing the step, and on all that they show after it.
  @discardableResult mutating func take(_ step: ViewStep) throws -> Bool {
    if case .turn = step { active = 1 - active }
    let isTakenByDaemon = (try? send(step)) != nil
    let update = try? Self.perform(step, in: &editors[active])
    if let update { try editors[1 - active].follow(update) }
    for edit in update?.edits.reversed() ?? [] { storage.replaceSubrange(edit.range, with: edit.text.utf8) }
    client.inbox = []
    let (daemon, kit) = (try editors.indices.map(lookInDaemon), try editors.map(Self.look))
    let agrees = daemon == kit && isTakenByDaemon == (update != nil) && storage == Array(editor.text.utf8)
    #expect(agrees, "\(step), taken: \(isTakenByDaemon) \(update != nil)\ndaemon: \(daemon)\nkit:    \(kit)")
    return agrees
  }

  private static func look(at editor: Editor) throws -> [String] {
    [
      "\(Array(editor.text.utf8))", "\(editor.selections) \(editor.primary)", "\(editor.markedRanges)",
      "\(editor.marks.sorted { $0.key < $1.key }.map { ($0, $1) })", "\(editor.affinity)",
      "\(editor.floatingOffset.map { [$0.columns + 0, $0.rows + 0] } ?? [])", "\(try editor.matches().ranges)",
      editor.pending?.prompt ?? "",
    ]
  }

  private func lookInDaemon(at index: Int) throws -> [String] {
    let (text, view) = (Rope(try client.text(uri)), Field(try ask("view", view: index)))
    let range = { (field: Field) in text.selection(try field.range(), .utf8).range }
    let floating = try view["floatingCursor"].given?["offset"].point(within: 1e12)
    return [
      "\(text.bytes)",
      "\(try view["selections"].selections().map { text.selection($0, .utf8) }) \(try view["primary"].integer())",
      "\(try view["markedRanges"].given?.elements().map(range) ?? [])",
      "\(try view["marks"].members().map { ($0, try range($1)) })",
      try view["affinity"].given?.string() ?? "downstream", "\(floating.map { [$0.x + 0, $0.y + 0] } ?? [])",
      "\(try Field(ask("matches", view: index))["matches"].elements().map(range))",
      try view["pending"].given?["prompt"].string() ?? "",
    ]
  }

  @discardableResult private func ask(_ method: String, _ params: JSON = [:], view: Int? = nil) throws -> JSON {
    try client.request("caret/\(method)", params.adding(["uri": uri, "view": .string("view \(view ?? active)")]))
  }

  private func send(_ step: ViewStep) throws -> JSON {
    let text = text
    let at = { (offset: Int) in JSON.position(offset, in: text, .utf8) }
    let span = { (range: Range<Int>?) in range.map { JSON.range($0, in: text, .utf8) } ?? .null }
    switch step {
    case .key(let key): return try ask("key", ["key": .string(key)])
    case .command(let name, let count): return try ask("command", ["command": .string(name), "count": .int(count)])
    case .type(let typed): return try ask("command", ["command": "insertText", "text": .string(typed)])
    case .select(let selections, let upstream):
      return try ask(
        "setSelections",
        ["selections": .selections(selections, in: text, .utf8), "affinity": upstream ? "upstream" : .null])
    case .down(let offset, let clicks, let gesture):
      return try ask(
        "pointer", ["phase": "down", "position": at(offset), "clicks": .int(clicks), "gesture": .string(gesture)])
    case .drag(let offset): return try ask("pointer", ["phase": "drag", "position": at(offset)])
    case .lift(let cancels): return try ask("pointer", ["phase": cancels ? "cancel" : "up"])
    case .float(let phase, let x, let y):
      return try ask("floatingCursor", ["phase": .string(phase), "point": ["x": .double(x), "y": .double(y)]])
    case .compose(let marked, let range):
      return try ask("setMarkedText", ["text": .string(marked), "replacementRange": span(range)])
    case .accept: return try ask("commitMarkedText")
    case .reject: return try ask("cancelMarkedText")
    case .cut:
      let answer = try ask("performAction", ["action": "cut"])
      #expect(answer["text"]?.stringValue == editor.selectedText)
      return answer
    case .paste(let pasted): return try ask("performAction", ["action": "paste", "text": .string(pasted)])
    case .mark(let name, let range): return try ask("setMarks", ["marks": .object([(name, span(range))])])
    case .find(let search):
      return try ask(
        "find",
        [
          "query": .string(search.query), "regex": .bool(search.isPattern), "ignoreCase": .bool(search.ignoresCase),
          "wholeWord": .bool(search.isWholeWord),
        ])
    case .replaceMatches(let template, let all):
      return try ask("replaceMatches", ["text": .string(template), "all": .bool(all)])
    case .configure(let profile, let wrap, let indent):
      return try ask(
        "configure",
        [
          "profile": .string(profile), "wrapColumn": wrap.map(JSON.int) ?? .null,
          "indentWidth": indent.map(JSON.int) ?? .null,
        ])
    case .ownRows(let rows):
      let reported = rows.map { row -> JSON in
        let stops = row.stops.sorted { $0.key < $1.key }.map { offset, x -> JSON in
          ["character": .int(text.position(at: offset, .utf8).character), "x": .double(x)]
        }
        return ["start": at(row.range.lowerBound), "end": at(row.range.upperBound), "stops": .array(stops)]
      }
      return try ask("setRows", ["rows": .array(reported)])
    case .bind(let key, let command):
      return try ask("setKeymap", ["bindings": .object([(key, command.map(JSON.string) ?? .null)])])
    case .rewrite(let whole): return try ask("replace", ["text": .string(whole)])
    case .turn: return .null
    }
  }

  private static func perform(_ step: ViewStep, in editor: inout Editor) throws -> Editor.Update {
    switch step {
    case .key(let key): if let update = try editor.press(key) { return update }
    case .command(let name, let count): return try editor.perform(name, count: count)
    case .type(let typed): return try editor.insert(typed)
    case .select(let selections, let upstream):
      return try editor.select(selections, affinity: upstream ? .upstream : .downstream)
    case .down(let offset, let clicks, let gesture):
      return try editor.track(.down(at: offset, clicks: clicks, gesture: gestures[gesture] ?? .select))
    case .drag(let offset): return try editor.track(.drag(to: offset))
    case .lift(let cancels): return try editor.track(cancels ? .cancel : .up)
    case .float("begin", let x, let y): return try editor.float(.begin(column: x, row: y))
    case .float("update", let x, let y): return try editor.float(.update(column: x, row: y))
    case .float(let phase, _, _): return try editor.float(phase == "end" ? .end : .cancel)
    case .compose(let marked, let range): return try editor.setMarkedText(marked, replacing: range)
    case .accept: return try editor.commitMarkedText()
    case .reject: return try editor.cancelMarkedText()
    case .cut: return try editor.cut()
    case .paste(let pasted): return try editor.paste(pasted)
    case .mark(let name, let range): try editor.setMark(name, to: range)
    case .find(let search): return try editor.find(search)
    case .replaceMatches(let template, let all): return try editor.replaceMatches(with: template, all: all).update
    case .configure(let profile, let wrap, let indent):
      var settings = editor.settings
      (settings.profile, settings.wrapColumn, settings.indentWidth) = (profiles[profile] ?? .cocoa, wrap, indent)
      try editor.configure(settings)
    case .ownRows(let rows): try editor.setRows(rows)
    case .bind(let key, let command): try editor.bind(key, to: command.flatMap(Editor.Command.init(rawValue:)))
    case .rewrite(let whole): return try editor.rewrite(to: whole)
    case .turn: break
    }
    // An update with no edits.
    return try editor.rewrite(to: editor.text)
  }
}
