import CaretLayout
import CaretRPC
import CaretText
import CaretWorkspace

extension Method {
  static let viewport: [Method] = [
    .request("caret/setViewport", setViewport),
    .request("caret/setObstruction") { call in
      let (frame, view) = try (call.params.obstruction(), call.view())
      view.updateDisplay { $0.setObstruction(frame, caret: $1, in: $2) }
      return view.json
    },
    .request("caret/setLayout", setLayout),
    .request("caret/autoscroll", autoscroll),
    .request("caret/zoom", zoom),
    .request("caret/geometry") { $0.server.geometry(of: try $0.viewWithViewport()) },
    .request("caret/setTint", setTint),
    .request("caret/subscribeViews") { call in
      let (subscribes, view) = try (call.params["subscribe"].given?.bool() ?? true, call.view())
      let subscription = call.server.subscription(of: view)
      call.server.subscriptions[ObjectIdentifier(view)] = subscribes ? subscription : nil
      return subscription.json
    },
  ]

  private enum ZoomPhase: String, CaseIterable {
    case begin, change, end, cancel
  }

  /// A longer tick, as after a stall, scrolls as far as one of this many milliseconds.
  private static let longestTick = 1_000.0

  private static func setViewport(_ call: Call) throws -> JSON {
    let (viewport, view) = try (call.params.viewport(), call.view())
    view.setViewport(viewport, seenFrom: try call.viewpoint(of: view.member))
    return view.json
  }

  private static func setLayout(_ call: Call) throws -> JSON {
    let (params, reach) = (call.params, Viewport.farthestOffset)
    let layout = ClientLayout(
      caret: try params["caret"].rect(reach: reach), contentSize: try params["contentSize"].size(within: reach),
      textOrigin: try params["textOrigin"].given?.point(within: reach) ?? Point())
    let (wantsReveal, view) = try (params["reveal"].given?.bool(), call.viewWithViewport())
    guard view.display.cell == nil else {
      throw RPCError.requestFailed("caret/setLayout needs a viewport whose lineHeight is null", reason: "noViewport")
    }
    // A measure of an earlier text is of no use, and the client will send another when it has caught up.
    if try call.viewpoint(of: view.member).isCurrent {
      view.updateDisplay { $0.setLayout(layout, wantsReveal: wantsReveal, caret: $1, in: $2) }
    }
    return view.json
  }

  private static func autoscroll(_ call: Call) throws -> JSON {
    let (point, elapsed) = try (call.params["point"].point(), call.params["elapsedMs"].number(in: 0...60_000))
    let view = try call.viewWithViewport()
    let scrolled = view.autoscroll(toward: point, for: min(elapsed, longestTick) / 1000)
    return view.json.adding(["scrolled": .bool(scrolled)])
  }

  private static func zoom(_ call: Call) throws -> JSON {
    let phase = try call.params["phase"].choice(of: ZoomPhase.self)
    let (scale, center) = try (
      call.params["scale"].given?.number(in: Display.zoomScales), call.params["center"].given?.point()
    )
    let view = try call.viewWithViewport()
    guard view.display.isZooming || phase == .begin || phase == .cancel else {
      throw RPCError.requestFailed("no zoom has begun in this view", reason: "notZooming")
    }
    if phase == .begin { view.display.beginZoom(at: center, in: view.document.text) }
    view.display.changeZoom(scale: scale, center: center)
    if phase == .cancel { view.display.cancelZoom() }
    if phase == .end { view.updateDisplay { $0.endZoom(caret: $1, in: $2) } }
    return call.server.geometry(of: view)
  }

  private static func setTint(_ call: Call) throws -> JSON {
    let tint = try call.params["tint"].orNull().map { field in
      guard let tint = Tint(try field.string()) else { throw field.error("must be a colour written as #rrggbb") }
      return tint
    }
    let view = try call.view()
    call.server[options: view].tint = tint
    return JSON(call.server.tint(of: view))
  }
}

extension Call {
  /// Never starts a view, since a new one has no viewport.
  fileprivate func viewWithViewport() throws -> View {
    let name = try viewName()
    guard try member().views.contains(where: { $0.name == name && $0.display.scroller != nil }) else {
      throw RPCError.requestFailed("this view has no viewport: send caret/setViewport first", reason: "noViewport")
    }
    return try view()
  }
}

extension Server {
  fileprivate func geometry(of view: View) -> JSON {
    let (geometry, display) = (view.geometry, view.display)
    let handles = geometry?.handles ?? []
    let result: JSON = [
      "caret": geometry.map { JSON($0.caret) } ?? .null,
      "otherCarets": .array(geometry?.otherCarets.map { JSON($0) } ?? []),
      "highlights": .array(geometry?.highlights.map { JSON($0) } ?? []),
      "handles": handles.isEmpty ? .null : .object(zip(["start", "end"], handles).map { ($0, JSON($1)) }),
      "controlsHidden": .bool(display.isZooming), "colors": JSON(tint(of: view)),
      "lineHeight": display.cell.map { .double($0.height) } ?? .null,
      "columnWidth": display.cell.map { .double($0.width) } ?? .null,
    ]
    return result.adding(.offsets(top: display.scroller?.position.top, left: display.scroller?.position.left))
  }
}
