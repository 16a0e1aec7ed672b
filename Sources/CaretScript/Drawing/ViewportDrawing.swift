import CaretClient
import CaretLayout
import CaretRPC
import CaretServer
import CaretText

/// Draws one client's viewports for `caretd run --show`, from the messages alone, as that client would.
struct ViewportDrawing {
  /// A larger frame is drawn only this far.
  private static let mostColumns = 60
  private static let mostRows = 50

  private struct Window {
    var viewport: Viewport?
    var rows = RowLayout()
    var keyboard: Rect?
    var inset = 0.0
  }

  private var windows: [[String]: Window] = [:]
  /// The views of the zooms that have not been answered, by the request's id.
  private var zooms: [String: [String]] = [:]

  /// Takes in a message that the client sent and the daemon accepted, or one that the daemon sent.
  mutating func observe(_ message: Message) {
    switch message {
    case .request(let id, "caret/zoom", let params): zooms[id.description] = Self.name(in: Field(params))
    case .request(_, let method, let params), .notification(let method, let params): observe(method, Field(params))
    case .response(let id, let outcome):
      guard let name = zooms.removeValue(forKey: id.description), let result = try? Field(outcome.get()),
        let height = Self.number(result["lineHeight"]), let width = Self.number(result["columnWidth"])
      else { return }
      windows[name]?.viewport?.cell = Size(width: width, height: height)
    }
  }

  /// Empty if the view has no viewport, or lays out its own text.
  func lines(for view: ViewSnapshot, style: Style) -> [String] {
    guard let window = windows[[view.uri, view.view]], let viewport = window.viewport, let cell = viewport.cell else {
      return []
    }
    var display = Display()
    display.rows = window.rows
    _ = display.setViewport(viewport, caret: 0, in: view.text)
    let rows = display.rowsInFrame(of: view.text)
    let frame = viewport.frame
    let columns = Self.count(frame.width / cell.width, atMost: Self.mostColumns)
    // A row is drawn if its middle is in the frame.
    let first = (viewport.scrollTop / cell.height).rounded(.toNearestOrAwayFromZero)
    var lines: [String] = []
    for slot in 0..<Self.count(frame.height / cell.height, atMost: Self.mostRows) {
      let number = first + Double(slot)
      let y = frame.y + (number + 0.5) * cell.height - viewport.scrollTop
      var keys = columns..<columns
      if let keyboard = window.keyboard, keyboard.y <= y, y < keyboard.maxY {
        let column = { (x: Double) in Self.count((x - frame.x) / cell.width, atMost: columns) }
        keys = column(keyboard.x)..<column(keyboard.maxX)
        if keys.isEmpty { keys = columns..<columns }
      }
      let row = rows.first { Double($0.number) == number }?.range
      let skipped = Self.count((viewport.scrollLeft ?? 0) / cell.width, atMost: RowLayout.sectionLength)
      let part = { (part: Range<Int>) in
        Self.draw(part.lowerBound + skipped..<part.upperBound + skipped, of: row, window.rows, view, style)
      }
      let covered = style.dim(String(repeating: "▒", count: keys.count))
      lines.append(
        style.dim("│") + part(0..<keys.lowerBound) + covered + part(keys.upperBound..<columns) + style.dim("│"))
    }
    let edge = String(repeating: "─", count: columns)
    let inset = window.inset > 0 ? ", bottom inset \(JSON.double(window.inset))" : ""
    return [style.dim("┌\(edge)┐ scrollTop \(JSON.double(viewport.scrollTop))\(inset)")] + lines + [
      style.dim("└\(edge)┘")
    ]
  }

  private mutating func observe(_ method: String, _ params: Field) {
    let name = Self.name(in: params)
    var window = windows[name] ?? Window()
    switch method {
    case "caret/setViewport": window.viewport = (try? params.viewport()) ?? window.viewport
    case "caret/setObstruction": window.keyboard = try? params.obstruction()
    case "caret/configure":
      if params["wrapColumn"].isPresent { window.rows.wrapColumn = try? params["wrapColumn"].integer(in: 1...1 << 30) }
      if let width = try? params["tabWidth"].integer(in: 1...1 << 10) { window.rows.tabWidth = width }
    case "caret/didChangeViewport", "caret/revealRange":
      if let top = Self.number(params["scrollTop"]) { window.viewport?.scrollTop = top }
      if let left = Self.number(params["scrollLeft"]) { window.viewport?.scrollLeft = left }
      if let inset = Self.number(params["contentInset"]["bottom"]) { window.inset = inset }
    case "caret/closeView": window = Window()
    case "textDocument/didClose":
      windows = windows.filter { $0.key.first != params["textDocument"]["uri"].value?.stringValue }
      return
    default: return
    }
    windows[name] = window
  }

  /// Some columns of a row, filled up with blanks. The signs of the selections take columns from the end.
  private static func draw(
    _ columns: Range<Int>, of row: Range<Int>?, _ layout: RowLayout, _ view: ViewSnapshot, _ style: Style
  ) -> String {
    let (text, blank) = (view.text, String(repeating: " ", count: columns.count))
    guard let row, !columns.isEmpty, layout.column(at: row.upperBound, onRow: row, in: text) >= columns.lowerBound
    else { return blank }
    let start = layout.offset(atColumn: columns.lowerBound, onRow: row, in: text)
    var end = layout.offset(atColumn: columns.upperBound, onRow: row, in: text)
    while true {
      // The end of a wrapped row is never asked for, so its last grapheme is added without the next row's signs.
      let isLast = layout.isWrapped(row, in: text) && text.graphemeBoundary(after: end) == row.upperBound
      let rest = isLast ? Style.harmless(text.string(in: end..<row.upperBound).filter { !$0.isWhitespace }) : ""
      let drawn = { (style: Style) in
        String((view.draw(start..<end, style: style) + rest).map { $0 == "\t" ? "⇥" : $0 })
      }
      let plain = Rope(drawn(Style(isColoured: false)))
      let width = RowLayout().column(at: plain.count, in: plain)
      if width <= columns.count { return drawn(style) + blank.dropFirst(width) }
      guard end > start else { return blank }
      end = text.graphemeBoundary(before: end)
    }
  }

  private static func name(in params: Field) -> [String] {
    [params["uri"].value?.stringValue ?? "", params["view"].value?.stringValue ?? "main"]
  }

  private static func number(_ field: Field) -> Double? { try? field.number(in: -1e15...1e15) }

  private static func count(_ length: Double, atMost limit: Int) -> Int {
    Int(max(0, min(length.rounded(), Double(limit))))
  }
}
