import CaretEditing
import CaretLayout
import CaretRPC
import CaretText
import CaretWorkspace

/// The pointer, the floating cursor and input methods.
extension Method {
  static let input: [Method] = [
    .request("caret/pointer", pointer),
    .request("caret/floatingCursor", floatingCursor),
    .request("caret/setMarkedText", setMarkedText),
    .request("caret/commitMarkedText") { call in
      let (text, view) = try (call.params["text"].given?.documentText(), call.view())
      try view.act(.command) { try $0.commitMarkedText(text, in: $1) }
      return view.json
    },
    .request("caret/cancelMarkedText") { call in
      let view = try call.view()
      try view.act(.command) { try $0.cancelMarkedText(in: $1) }
      return view.json
    },
  ]

  private enum PointerPhase: String, CaseIterable { case down, drag, up, cancel }
  private enum FloatingPhase: String, CaseIterable { case begin, update, end, cancel }

  private static func pointer(_ call: Call) throws -> JSON {
    let phase: PointerPhase = try call.params["phase"].name()
    let clicks = try call.params["clicks"].given?.integer(in: 1...Int.max) ?? 1
    let gesture: PointerGesture = try call.params["gesture"].given?.name() ?? .select
    let position = phase == .down || phase == .drag ? call.params["position"] : call.params["position"].given
    let offset = try position.map { try call.offset($0, of: call.member()) } ?? 0
    let view = try call.view()
    try view.act(.pointer) { state, context in
      switch phase {
      case .down: try state.press(at: offset, clicks: clicks, gesture: gesture, in: context)
      case .drag: state.drag(to: offset, in: context)
      case .up: state.release(in: context)
      case .cancel: state.cancelPress(in: context)
      }
    }
    return view.json.adding(view.loupeJSON)
  }

  private static func floatingCursor(_ call: Call) throws -> JSON {
    let phase: FloatingPhase = try call.params["phase"].name()
    var point = Point(x: 0, y: 0)
    if phase == .begin || phase == .update {
      let (field, range) = (try call.params["point"].object(), -1e9...1e9)
      point = Point(x: try field["x"].number(in: range), y: try field["y"].number(in: range))
    }
    let view = try call.view()
    let cell = view.floatingCursorUnit
    try view.act(.pointer) { state, context in
      switch phase {
      case .begin: state.beginFloatingCursor(at: point, in: context)
      case .update: state.moveFloatingCursor(to: point, cell: cell, in: context)
      case .end: state.endFloatingCursor(in: context)
      case .cancel: state.cancelFloatingCursor(in: context)
      }
    }
    return view.json
  }

  private static func setMarkedText(_ call: Call) throws -> JSON {
    let text = try call.params["text"].documentText()
    let selection = try call.params["selection"].given.map { field in
      let encoding = call.connection.encoding
      return Selection(
        anchor: length(ofUnits: try field.object()["anchor"].integer(), in: text, encoding),
        active: length(ofUnits: try field["active"].integer(), in: text, encoding))
    }
    let view = try call.view()
    try view.act(.command) { try $0.setMarkedText(text, selection: selection, in: $1) }
    return view.json
  }

  /// How many bytes the whole scalars in the first `count` code units of `text` take.
  private static func length(ofUnits count: Int, in text: ArraySlice<UInt8>, _ encoding: PositionEncoding) -> Int {
    var (length, remaining) = (0, count)
    while length < text.count {
      let bytes = text[text.startIndex + length].scalarLength
      remaining -= encoding == .utf8 ? bytes : encoding == .utf16 && bytes == 4 ? 2 : 1
      if remaining < 0 { break }
      length += bytes
    }
    return length
  }
}
