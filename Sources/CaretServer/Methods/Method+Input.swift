import CaretEditing
import CaretLayout
import CaretRPC
import CaretText
import CaretWorkspace

/// The pointer, the floating cursor and input methods.
extension Method {
  static let input: [Method] = [
    .cancellable("caret/pointer", pointer),
    .cancellable("caret/floatingCursor", floatingCursor),
    .cancellable("caret/setMarkedText", setMarkedText),
    Method(name: "caret/commitMarkedText", isRequest: true, handler: commitMarkedText),
    .cancellable("caret/cancelMarkedText") { try $0.compose(typing: 0) { try $0.cancelMarkedText() } },
  ]

  private enum PointerPhase: String, CaseIterable { case down, drag, up, cancel }
  private enum FloatingPhase: String, CaseIterable { case begin, update, end, cancel }

  private static func pointer(_ call: Call) throws -> Reply {
    let phase: PointerPhase = try call.params["phase"].name()
    let clicks = try call.params["clicks"].given?.integer(in: 1...Int.max) ?? 1
    let gesture: PointerGesture = try call.params["gesture"].given?.name() ?? .select
    let (side, point) = try (call.params.side(), call.params["point"].given?.point())
    let isPlaced = phase == .down || phase == .drag
    let position = call.params["position"].given
    guard point == nil || position == nil else { throw call.params["point"].error("cannot be given with position") }
    guard !isPlaced || point != nil || position != nil else {
      throw call.params["position"].error("is missing: give it, or a point")
    }
    let offset = try position.map { try call.offset($0, of: call.buffer()) } ?? 0
    let event: PointerEvent =
      switch (phase, point) {
      case (.down, let point?): .downAtPoint(point, clicks: clicks, gesture: gesture)
      case (.down, nil): .down(at: offset, clicks: clicks, gesture: gesture)
      case (.drag, let point?): .dragToPoint(point)
      case (.drag, nil): .drag(to: offset)
      case (.up, _): .up
      case (.cancel, _): .cancel
      }
    let view = try isPlaced && point != nil ? call.viewWithRows(for: "a point") : call.view()
    return call.act(on: view, cost: 0) {
      try $0.handle(event, side: side)
    } adding: {
      view.editor.loupeJSON
    }
  }

  private static func floatingCursor(_ call: Call) throws -> Reply {
    let phase: FloatingPhase = try call.params["phase"].name()
    let event: FloatingCursorEvent =
      switch phase {
      case .begin: .begin(at: try call.params["point"].point(within: FloatingCursorEvent.reach))
      case .update: .update(to: try call.params["point"].point(within: FloatingCursorEvent.reach))
      case .end: .end
      case .cancel: .cancel
      }
    let view = try call.view()
    return call.act(on: view, cost: view.editor.cost(of: event)) { $0.handle(event) }
  }

  private static func setMarkedText(_ call: Call) throws -> Reply {
    let text = try call.params["text"].documentText()
    let selection = try call.params["selection"].given.map { field in
      let encoding = call.connection.encoding
      return Selection(
        anchor: length(ofUnits: try field.object()["anchor"].integer(), in: text, encoding),
        active: length(ofUnits: try field["active"].integer(), in: text, encoding))
    }
    let range = try call.replacementRange()
    let field = try SingleLineField(call.view(), in: call)
    let typed = field?.flattened(text) ?? text
    let selected = selection.map { field?.flattened($0, in: text) ?? $0 }
    return try call.compose(typing: typed.count) { try $0.setMarkedText(typed, selection: selected, replacing: range) }
  }

  private static func commitMarkedText(_ call: Call) throws -> Reply {
    let range = try call.replacementRange()
    let text = try (range == nil ? call.params["text"].given : call.params["text"])?.documentText()
    let field = try SingleLineField(call.view(), in: call)
    if range == nil, let text, let answer = try field?.leave(by: .insertText, text: text) { return .now(answer) }
    let typed = text.map { field?.flattened($0) ?? $0 }
    return try call.compose(typing: typed?.count ?? 0) { try $0.commitMarkedText(typed, replacing: range) }
  }

  /// How many bytes the whole scalars in the first `count` code units of `text` take.
  private static func length(ofUnits count: Int, in text: ArraySlice<UInt8>, _ encoding: PositionEncoding) -> Int {
    var length = 0
    var remaining = count
    while length < text.count {
      let bytes = text[text.startIndex + length].scalarLength
      remaining -= encoding.units(ofScalarWithLength: bytes)
      if remaining < 0 { break }
      length += bytes
    }
    return length
  }
}

extension Call {
  fileprivate func replacementRange() throws -> Range<Int>? {
    try params["replacementRange"].given.map { try range($0, of: buffer()) }
  }

  /// Spelling passes over marked text, which can come and go with no change of text or selection.
  fileprivate func compose(typing typed: Int, _ action: @escaping @Sendable (inout Editor) throws -> Editor.Update)
    throws -> Reply
  {
    let view = try view()
    let cost = view.editor.cost(ofInserting: typed) + view.editor.markedTextCost
    return act(on: view, cost: cost, action) {
      server.spelling[view.document]?.refreshSoon()
      return [:]
    }
  }
}
