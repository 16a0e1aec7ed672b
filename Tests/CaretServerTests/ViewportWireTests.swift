import CaretRPC
import Testing

private func box(_ x: Int, _ y: Int, _ width: Int, _ height: Int) -> JSON {
  ["x": .int(x), "y": .int(y), "width": .int(width), "height": .int(height)]
}

@Suite struct ViewportWireTests {
  private static let lines = (0..<50).map { "entry \($0)" }
  private let client = TestClient()
  private let uri: JSON

  /// Ten rows of fifty are in sight, from the twentieth; the caret is on the twenty-fifth.
  init() throws {
    uri = try client.open(Self.lines.map { $0 == "entry 25" ? "‸" + $0 : $0 }.joined(separator: "\n"))
    try show(top: 200)
  }

  @discardableResult private func ask(_ method: String, _ params: JSON = [:]) throws -> JSON {
    try client.request("caret/" + method, params.adding(["uri": uri]))
  }

  private func show(top: JSON, applied: JSON = .null) throws {
    try ask("setViewport", ["frame": box(0, 0, 200, 100), "lineHeight": 10, "scrollTop": top, "applied": applied])
  }

  private func addThreeLinesAbove() throws {
    try TestClient(client.daemon).request(
      "caret/replace", ["uri": uri, "text": .string((["x", "y", "z"] + Self.lines).joined(separator: "\n"))])
  }

  private var methods: [String] { client.inbox.compactMap { $0["method"]?.stringValue?.dropFirst(6) }.map(String.init) }
  private func offsets() -> [JSON?] { client.take("caret/didChangeViewport").map { $0["scrollTop"] } }

  @Test func textComesFirstThenSelectionsViewportAndReveal() throws {
    try addThreeLinesAbove()
    #expect(methods == ["didChange", "didChangeSelections", "didChangeViewport", "revealRange"])
    #expect(offsets() == [230])
    #expect(client.take("caret/revealRange").map { $0["scrollTop"] } == [nil])
  }

  @Test func anOffsetIntoAnEarlierTextIsCarriedAndSentBack() throws {
    try addThreeLinesAbove()
    try show(top: 50, applied: 0)
    #expect(offsets() == [230, 80])
  }

  @Test func aHeldOffsetThatTheEditorDroppedIsSentAgain() throws {
    try addThreeLinesAbove()
    client.inbox = []
    client.change(uri, span(25, 0, 0), to: "a", version: 1, applied: 0)
    #expect(methods == ["didChange", "didChangeSelections", "didChangeViewport", "revealRange"])
    #expect(client.inbox.allSatisfy { $0["params"]?["version"] == 1 } && offsets() == [230])
    client.inbox = []
    client.change(uri, span(28, 0, 0), to: "b", version: 2, applied: 1)
    #expect(methods == [])
  }

  @Test func aKeyboardAddsTenPointsToEveryRevealButThePointers() throws {
    try ask("setObstruction", ["frame": box(0, 60, 200, 40)])
    try ask("command", ["command": "moveDown"])
    try ask("pointer", ["phase": "down", "position": at(27, 0)])
    let reveals = client.take("caret/revealRange")
    #expect(reveals.map { $0["padding"]?["points"] } == [10, 10, 0])
    #expect(reveals.map { $0["scrollTop"] } == [220, 230, nil])
  }

  @Test func aPageMovesTheCaretAndThePictureAlike() throws {
    let view = try ask("command", ["command": "pageDown"])
    #expect(view["selections"] == [["anchor": at(34, 0), "active": at(34, 0)]])
    try ask("command", ["command": "scrollLineUp", "count": 2])
    #expect(offsets() == [290, 270])
  }

  @Test func autoscrollCarriesTheFloatingCursorUntilItEnds() throws {
    let tick: JSON = ["point": ["x": 0, "y": -10], "elapsedMs": 100]
    try ask("floatingCursor", ["phase": "begin", "point": ["x": 0, "y": 0]])
    #expect(try ask("autoscroll", tick)["selections"] == [["anchor": at(23, 0), "active": at(23, 0)]])
    try ask("floatingCursor", ["phase": "end"])
    #expect(try ask("autoscroll", tick)["scrolled"] == false)
    #expect(offsets() == [180])
  }

  @Test func aSubscriberFollowsOtherViewsUntilTheyClose() throws {
    #expect(try ask("subscribeViews")["views"] == [])
    let guest = TestClient(client.daemon)
    try guest.request("caret/open", ["uri": uri])
    try guest.request("caret/command", ["uri": uri, "command": "moveDown"])
    let other = try Field(client.take("caret/didChangeViews").last)["views"].elements()[0]
    #expect(other["selections"].value == [["anchor": at(1, 0), "active": at(1, 0)]])
    #expect(try other["colors"].value != ask("geometry")["colors"])
    client.daemon.server.disconnect(guest.connection)
    client.daemon.wait(milliseconds: 1)
    #expect(client.take("caret/didChangeViews").map { $0["views"] } == [[]])
  }

  @Test(
    arguments: [
      ("setViewport", ["frame": box(0, 0, 9, -1), "lineHeight": 1, "scrollTop": 0], "frame.height"),
      ("setViewport", ["frame": box(0, 0, 1 << 31, 9), "lineHeight": 1, "scrollTop": 0], "frame.width"),
      ("setViewport", ["frame": box(0, 0, 9, 9), "lineHeight": 0, "scrollTop": 0], "lineHeight"),
      ("setViewport", ["frame": box(0, 0, 9, 9), "scrollTop": 0], "lineHeight"),
      ("setViewport", ["frame": box(0, 0, 9, 9), "lineHeight": 1, "scrollTop": 1e308], "scrollTop"),
      ("setObstruction", [:], "frame"),
      (
        "setObstruction", ["frame": .null, "screen": ["width": 1, "height": 1, "orientation": "up"]],
        "screen.orientation"
      ),
      ("setLayout", ["caret": box(0, 0, 1, 1), "contentSize": ["width": -1, "height": 1]], "contentSize.width"),
      ("zoom", ["phase": "begin", "scale": -2], "scale"),
      ("autoscroll", ["point": ["x": 0, "y": 0], "elapsedMs": -1], "elapsedMs"),
      ("setTint", ["tint": "blue"], "tint"),
      ("setForm", ["frame": box(0, 0, 9, 9), "scrollTop": 0, "fields": [["uri": "untitled:a"]]], "fields[0].frame"),
    ] as [(String, JSON, String)])
  func badInputNamesItsFieldAndChangesNothing(method: String, params: JSON, field: String) throws {
    let before = try ask("geometry")
    let error = try #require(client.failure("caret/" + method, params.adding(["uri": uri])))
    #expect(error.code == -32602 && error.message.hasPrefix(field + " "), "\(error)")
    #expect(try ask("geometry") == before && client.inbox.isEmpty)
  }

  @Test func whatIsMissingIsNamed() {
    let failures = [
      client.failure("caret/geometry", ["uri": uri, "view": "other"]),
      client.failure("caret/zoom", ["uri": uri, "phase": "end"]), client.failure("caret/focusField", ["field": 0]),
    ]
    #expect(failures.map { $0?.data?["reason"] } == ["noViewport", "notZooming", "unknownForm"])
  }

  @Test(arguments: [0.001, 10_000, JSON.null], [100, 0.01] as [JSON])
  func extremeValuesLeaveEveryNumberFinite(lineHeight: JSON, scale: JSON) throws {
    try ask("configure", ["wrapColumn": 1, "padding": ["linesAbove": 1_000_000, "linesBelow": 0]])
    try ask(
      "setViewport",
      ["frame": box(0, 0, 10_000_000, 0), "lineHeight": lineHeight, "scrollTop": 1e13, "scrollLeft": -1e13])
    if lineHeight == .null {
      try ask("setLayout", ["caret": box(1, 1, 0, 1), "contentSize": ["width": 1e13, "height": 1e13]])
    }
    for round in 0..<170 {
      try ask("zoom", ["phase": "begin", "center": ["x": 1e7, "y": -1e7]])
      try ask("zoom", ["phase": "end", "scale": scale])
      if round == 2 { try ask("command", ["command": "scrollToEndOfDocument"]) }
    }
    try ask("command", ["command": "scrollPageDown", "count": 100_000])
    #expect(try Field(ask("geometry"))["scrollTop"].number(in: 0...1e15) >= 0)
  }
}
