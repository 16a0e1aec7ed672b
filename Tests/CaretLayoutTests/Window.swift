import CaretLayout
import CaretText

func rect(_ x: Double, _ y: Double, _ width: Double, _ height: Double) -> Rect {
  Rect(x: x, y: y, width: width, height: height)
}

/// A display with a text and a caret, whose events are put in words.
struct Window {
  var display = Display()
  var text: Rope
  var caret = 0

  /// By default 60 lines of ten points each, of which ten are in sight.
  init(_ text: String = (0..<60).map { "line \($0)" }.joined(separator: "\n"), wrap: Int? = nil, height: Double = 100) {
    self.text = Rope(text)
    display.rows.wrapColumn = wrap
    show(height: height, top: 0)
  }

  var top: Double? { display.scroller?.offset.y }

  @discardableResult
  mutating func show(height: Double = 100, lineHeight: Double? = 10, top: Double, left: Double? = nil) -> [String] {
    let viewport = Viewport(frame: rect(0, 0, 200, height), lineHeight: lineHeight, scrollTop: top, scrollLeft: left)
    return describe(display.setViewport(viewport, caret: caret, in: text))
  }

  @discardableResult
  mutating func go(line: Int, character: Int = 0, cause: Reveal.Cause = .selection) -> [String] {
    caret = text.lineStart(line) + character
    return describe(display.reveal(caret, in: text, cause: cause))
  }

  @discardableResult
  mutating func obstruct(_ frame: Rect?) -> [String] { describe(display.setObstruction(frame, caret: caret, in: text)) }

  @discardableResult
  mutating func change(_ edits: EditList, isOwn: Bool = false) -> [String] {
    let (change, old) = (TextChange(edits, in: text), caret)
    (text, caret) = (
      change.after, SelectionSet([Selection(caret: old)], in: text).carried(through: change).primary.active
    )
    return describe(display.carry(through: change, oldCaret: old, newCaret: caret, isOwn: isOwn))
  }

  @discardableResult
  mutating func replace(lines: Range<Int>, with new: String, isOwn: Bool = false) -> [String] {
    change(EditList([Edit(text.lineStart(lines.lowerBound)..<text.lineStart(lines.upperBound), new)]), isOwn: isOwn)
  }

  @discardableResult
  mutating func measure(_ caretRect: Rect, content: Double, origin: Double = 0) -> [String] {
    let size = Size(width: 1000, height: content)
    let layout = ClientLayout(caret: caretRect, contentSize: size, textOrigin: Point(y: origin))
    return describe(display.setLayout(layout, caret: caret, in: text))
  }
}

func describe(_ events: [Display.Event]?) -> [String] {
  (events ?? []).map { event in
    switch event {
    case .viewport(let position): "top \(position.top) inset \(position.bottomInset)"
    case .reveal(let reveal):
      "\(reveal.cause)" + (reveal.scrollTop.map { " to \($0)" } ?? "") + (reveal.scrollLeft.map { " left \($0)" } ?? "")
    }
  }
}
