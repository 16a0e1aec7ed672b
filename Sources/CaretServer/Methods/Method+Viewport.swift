import CaretEditing
import CaretLayout
import CaretRPC
import CaretText
import CaretWorkspace

extension Method {
  static let viewport: [Method] = [
    .request("caret/setViewport", setViewport),
    .request("caret/setObstruction") { call in
      let frame = try call.params.obstruction()
      let view = try call.view()
      try call.update(view) { $0.setObstruction(frame) }
      return view.json
    },
    .request("caret/setLayout", setLayout),
    .request("caret/autoscroll", autoscroll),
    Method(name: "caret/zoom", isRequest: true, handler: zoom),
    Method(name: "caret/geometry", isRequest: true) { Drawing(of: try $0.viewWithViewport()).geometry },
    .request("caret/setTint", setTint),
    .request("caret/subscribeViews") { call in
      let (subscribes, view) = try (call.params["subscribe"].given?.bool() ?? true, call.view())
      return call.server.otherViews.setSubscribed(subscribes, view)
    },
  ]

  /// A longer tick, as after a stall, scrolls as far as one of this many milliseconds.
  private static let longestTick = 1_000.0

  private static func setViewport(_ call: Call) throws -> JSON {
    let (viewport, view) = try (call.params.viewport(), call.view())
    call.server.rowCounting.watch(view)
    call.server.publish(try view.setViewport(viewport, seenFrom: call.viewpoint(of: view.buffer)))
    return view.json
  }

  private static func setLayout(_ call: Call) throws -> JSON {
    let (params, reach) = (call.params, Viewport.farthestOffset)
    let layout = ClientLayout(
      caret: try params["caret"].rect(reach: reach), contentSize: try params["contentSize"].size(within: reach),
      textOrigin: try params["textOrigin"].given?.point(within: reach) ?? Point())
    let (wantsReveal, view) = try (params["reveal"].given?.bool(), call.viewWithViewport())
    guard view.editor.display.cell == nil else {
      throw RPCError.requestFailed("caret/setLayout needs a viewport whose lineHeight is null", reason: "noViewport")
    }
    // A measure of an earlier text is of no use, and the client will send another when it has caught up.
    if try call.viewpoint(of: view.buffer).isCurrent {
      try call.update(view) { $0.setLayout(layout, wantsReveal: wantsReveal) }
    }
    return view.json
  }

  private static func autoscroll(_ call: Call) throws -> JSON {
    let (point, elapsed) = try (call.params["point"].point(), call.params["elapsedMs"].number(in: 0...60_000))
    let view = try call.viewWithViewport()
    let events = try view.update { $0.autoscroll(toward: point, for: min(elapsed, longestTick) / 1000) }
    call.server.publish(events)
    return view.json.adding(["scrolled": .bool(!events.isEmpty)])
  }

  private static func zoom(_ call: Call) throws -> Reply {
    let phase = try call.params["phase"].choice(of: ZoomEvent.Phase.self)
    let (scale, center) = try (
      call.params["scale"].given?.number(in: Display.zoomScales), call.params["center"].given?.point()
    )
    let view = try call.viewWithViewport()
    guard view.editor.display.isZooming || phase == .begin || phase == .cancel else {
      throw RPCError.requestFailed("no zoom has begun in this view", reason: "notZooming")
    }
    try call.update(view) { $0.handle(ZoomEvent(phase, scale: scale, center: center)) }
    return Drawing(of: view).geometry
  }

  private static func setTint(_ call: Call) throws -> JSON {
    let tint = try call.params["tint"].orNull().map { field in
      guard let tint = Tint(try field.string()) else { throw field.error("must be a colour written as #rrggbb") }
      return tint
    }
    let view = try call.view()
    view.chosenTint = tint
    return JSON(view.tint)
  }
}

extension Call {
  /// Never starts a view, since a new one has no viewport.
  fileprivate func viewWithViewport() throws -> View {
    let name = try viewName()
    guard try buffer().views.contains(where: { $0.name == name && $0.editor.display.scroller != nil }) else {
      throw RPCError.requestFailed("this view has no viewport: send caret/setViewport first", reason: "noViewport")
    }
    return try view()
  }

  /// A view whose rows the daemon lays out, which is what `subject` needs.
  func viewWithRows(for subject: String) throws -> View {
    let view = try viewWithViewport()
    guard view.editor.display.cell != nil else {
      throw RPCError.requestFailed("\(subject) needs a viewport that has a lineHeight", reason: "noViewport")
    }
    return view
  }
}
