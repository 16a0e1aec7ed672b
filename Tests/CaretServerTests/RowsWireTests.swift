import CaretRPC
import CaretText
import Testing

@testable import CaretServer

struct RowsWireTests {
  private let client = TestClient()

  @discardableResult private func call(_ method: String, _ params: JSON = [:]) throws -> JSON {
    try client.request("caret/" + method, params.adding(["uri": "untitled:a"]))
  }

  /// Rows are 20 points high, and columns 10 wide.
  private func show(_ drawing: String, wrap: JSON = .null, top: JSON = 0) throws {
    try client.open(drawing)
    try call("configure", ["wrapColumn": wrap])
    try call("setViewport", ["frame": frame(), "lineHeight": 20, "scrollTop": top])
  }

  private func frame(y: JSON = 0, width: JSON = 100, height: JSON = 100) -> JSON {
    ["x": 0, "y": y, "width": width, "height": height]
  }

  private func press(_ x: JSON, _ y: JSON, _ more: JSON = [:]) throws -> String {
    try call("pointer", more.adding(["phase": "down", "point": ["x": x, "y": y]]))
    return try client.picture("untitled:a")
  }

  private func key(_ key: JSON) throws -> String {
    try call("key", ["key": key])
    return try client.picture("untitled:a")
  }

  /// Each rectangle's x, y and width.
  private func spans(_ rects: JSON?) throws -> [[Int]] {
    try Field(rects).elements().map { rect in try ["x", "y", "width"].map { try rect[$0].integer(in: -999...999) } }
  }

  private func runs() throws -> [[String]] {
    try Field(call("rows"))["rows"].elements().map { try $0["runs"].elements().map { try $0["text"].string() } }
  }

  private func caretY() throws -> Double { try Field(call("geometry"))["caret"]["y"].number(in: -1e9...1e9) }

  @Test func aPointOutsideTheTextGoesToTheNearestPosition() throws {
    try show("‸abc\nd春f")
    #expect(try [press(-50, -50), press(14, -900), press(1e6, 5)] == ["‸abc\nd春f", "a‸bc\nd春f", "abc‸\nd春f"])
    #expect(try [press(19, 1e6), press(21, 30), press(1e6, 1e6)] == ["abc\nd‸春f", "abc\nd春‸f", "abc\nd春f‸"])
  }

  @Test func aDoubleClickTakesTheWordUnderThePoint() throws {
    try show("‸ab אב גד abcdefghijkl", wrap: 10)
    #expect(try press(19, 5, ["clicks": 2]).hasPrefix("⟦ab⟧"))
    #expect(try press(31, 5, ["clicks": 2]).contains("⟦גד⟧"))
    #expect(try press(500, 25, ["clicks": 2]).hasSuffix("⟦abcdefghijkl⟧"))
  }

  @Test func runsAreCutAtTabsWidthsAndTheFramesSides() throws {
    try show("‸a\t\tb\n春夏x\n" + String(repeating: "0123456789", count: 5_000))
    try call("configure", ["tabWidth": 2])
    #expect(try runs() == [["a", "\t", "\t", "b"], ["春夏", "x"], ["0123456789"]])
    try call("setViewport", ["frame": frame(), "lineHeight": 20, "scrollTop": 0, "scrollLeft": 400_035])
    #expect(try runs() == [[], [], ["34567890123"]])
  }

  @Test func aPictureHasAllThatIsDrawn() throws {
    try show("seven ‸two three", wrap: 7)
    try call("setMarkedText", ["text": "にほ"])
    try client.select("seven ⟦にほtw⟧o three", uri: "untitled:a", view: "other")
    let picture = try call("rows", ["scrollTop": 5])
    #expect(try spans(picture["marked"]) == [[0, 15, 40]])
    let other = try Field(picture)["views"].elements()[0]
    #expect(try spans(other["highlights"].value) == [[0, 15, 60]] && spans(other["carets"].value) == [[60, 15, 2]])
    #expect(try caretY() == 20 && Field(picture)["contentHeight"].integer() == 60)
  }

  @Test func aSelectedLineBreakLiesWhereItsRowEnds() throws {
    try show("א⟦בג\nab⟧", wrap: 8)
    #expect(try spans(call("rows")["highlights"]) == [[40, 0, 30], [0, 20, 20]])
  }

  @Test func ownRowsFollowTheirText() throws {
    try client.open("a‸a bb cc\ndd")
    try call("setRows", ["rows": [span(0, 0, 2), span(0, 3, 6)]])
    #expect(try [key("down"), key("down"), key("down")] == ["aa b‸b cc\ndd", "aa bb c‸c\ndd", "aa bb cc\nd‸d"])
    try call("replace", ["text": "top\nXaa bb cc\ndd"])
    #expect(try [key("up"), key("up")] == ["top\nXaa bb c‸c\ndd", "top\nXaa b‸b cc\ndd"])
    #expect(try call("key", ["key": "cmd+right"])["affinity"] == "upstream")
    #expect(try key("cmd+backspace") == "top\nXaa ‸cc\ndd")
    try call("setRows", ["rows": []])
    #expect(try key("cmd+left") == "top\n‸Xaa cc\ndd")
  }

  @Test(
    arguments: [
      ([span(0, 0, 9)], "rows[0].end"), ([span(5, 0, 0)], "rows[0].start"), ([span(0, 0, 2)], "rows[0].end"),
      ([span(0, 3, 1)], "rows[0].end"), ([["start": at(0, 0), "end": at(1, 1)]], "rows[0].end"),
      ([span(0, 0, 3), span(0, 1, 4)], "rows[1].start"),
      ([span(0, 0, 1).adding(["stops": [["character": 3, "x": 0]]])], "rows[0].stops[0].character"),
    ] as [([JSON], String)])
  func rowsThatDoNotFitAreRefused(rows: [JSON], field: String) throws {
    try client.open("ae\u{301}b\nc")
    let error = client.failure("caret/setRows", ["uri": "untitled:a", "rows": .array(rows)])
    #expect(error?.code == -32602 && error?.message.hasPrefix(field + " ") == true)
  }

  @Test(arguments: ["fwk", "fkw", "wfk", "wkf", "kfw", "kwf", "fw", "wf"], [(10, 30), (30, 10), (30, 30)])
  func theCaretIsInSightAfterARotation(order: String, wraps: (old: Int, new: Int)) throws {
    let line = String(repeating: "word ", count: 6) + "\n"
    let top = JSON.int(20 * (20 * 30 / wraps.old - 9))
    try client.open(String(repeating: line, count: 20) + "‸" + String(repeating: line, count: 20))
    try call("configure", ["wrapColumn": .int(wraps.old)])
    try call("setViewport", ["frame": frame(height: 400), "lineHeight": 20, "scrollTop": top])
    if order.contains("k") { try call("setObstruction", ["frame": frame(y: 300)]) }
    for step in order {
      switch step {
      case "f": try call("setViewport", ["frame": frame(width: 400), "lineHeight": 20, "scrollTop": top])
      case "k": try call("setObstruction", ["frame": frame(y: 60, width: 400, height: 40)])
      default: try call("configure", ["wrapColumn": .int(wraps.new)])
      }
    }
    #expect(try (0...(order.contains("k") ? 40 : 80)).contains(caretY()))
  }

  @Test func aReaderWhoHasScrolledAwayKeepsTheTopRow() throws {
    try show("‸" + (0..<50).map { "line \($0) goes on" }.joined(separator: "\n"), top: 400)
    try call("configure", ["wrapColumn": 8])
    #expect(try runs().first == ["line 20 "])
  }

  @Test func theCaretIsKeptClearOfAClientsOwnInsets() throws {
    try client.open("‸" + String(repeating: "row\n", count: 20))
    let insets: JSON = ["top": 30, "bottom": 10]
    try call("setViewport", ["frame": frame(), "lineHeight": 20, "scrollTop": -30, "contentInset": insets])
    _ = try key("cmd+down")
    #expect(try caretY() == 70)
    _ = try key("cmd+up")
    #expect(try caretY() == 30)
  }

  @Test func aRestingOffsetBelowZeroIsRestored() throws {
    try show("a\nb\n‸" + String(repeating: "row\n", count: 20), top: -30)
    try call("setObstruction", ["frame": frame(y: 50, width: 99.5, height: 49.5)])
    #expect(try caretY() < 30)
    try call("setObstruction", ["frame": .null])
    #expect(try caretY() == 70)
  }

  @Test func aTallFieldKeepsItsCaretsRowClear() throws {
    try client.open(String(repeating: "row\n", count: 12) + "‸end")
    try call("setViewport", ["frame": frame(y: 50, height: 300), "lineHeight": 20, "scrollTop": 0])
    let field: JSON = ["uri": "untitled:a", "frame": frame(y: 50, height: 300)]
    try call(
      "setForm", ["frame": frame(height: 400), "scrollTop": -64, "contentInset": ["top": 64], "fields": [field]])
    try call("focusField", ["field": 0])
    let covered = try call("setFormObstruction", ["frame": frame(y: 200, height: 200)])
    #expect(try Field(covered)["scrollTop"].integer() == 50 + 13 * 20 + 10 - 200)
    _ = try key("cmd+up")
    #expect(try Field(call("focusField", ["field": 0]))["scrollTop"].integer(in: -99...0) == 50 - 64)
  }

  @Test func aSharedDaemonCountsRowsBetweenOtherMessages() throws {
    let (lines, other) = (String(repeating: "a few words that wrap\n", count: 8_000), TestClient(client.daemon))
    try show(lines + "‸end", top: .int(20 * 7_997))
    try other.request("caret/open", ["uri": "untitled:a"])
    client.daemon.server.scheduler.isShared = true
    client.inbox = []
    try call("configure", ["wrapColumn": 12])
    try other.request("caret/command", ["uri": "untitled:a", "command": "insertNewline"])
    #expect(client.take("caret/didChangeViewport").isEmpty)
    let picture = try Field(call("rows"))
    #expect(try picture["scrollTop"].integer() == 20 * (16_002 - 5) && picture["caret"]["y"].integer() == 80)
    #expect(client.take("caret/didChangeViewport").count == 1)
  }
}
