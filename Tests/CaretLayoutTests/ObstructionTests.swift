import CaretLayout
import CaretText
import TestSupport
import Testing

@Suite struct ObstructionTests {
  private let keyboard = rect(0, 60, 200, 40)

  @Test func insetsAreSetNeverAdded() {
    var window = Window()
    window.go(line: 7)
    #expect(window.obstruct(nil) == [])
    #expect(window.obstruct(keyboard) == ["top 0.0 inset 40.0", "obstruction to 40.0"])
    #expect(window.obstruct(keyboard) == [])
    #expect(window.obstruct(rect(-5, 50, 300, 90)) == ["top 40.0 inset 50.0", "obstruction to 50.0"])
    #expect(window.obstruct(rect(0, 100, 200, 0)) == ["top 0.0 inset 0.0"])
    #expect(window.obstruct(nil) == [])
  }

  @Test func aDismissalUndoesNoScrollAndHidesNoCaret() {
    var window = Window()
    window.obstruct(keyboard)
    window.show(top: 5)
    #expect(window.obstruct(nil) == ["top 5.0 inset 0.0"])
    window.obstruct(keyboard)
    #expect(window.go(line: 59) == ["selection to 540.0"])
    #expect(window.obstruct(nil) == ["top 500.0 inset 0.0"])
  }

  @Test func theSavedOffsetFollowsItsText() {
    var window = Window()
    window.go(line: 7)
    window.obstruct(keyboard)
    window.replace(lines: 0..<0, with: "a\nb\n")
    #expect(window.obstruct(nil) == ["top 20.0 inset 0.0"])
  }

  @Test func aNewFrameMeetsTheSameKeyboard() {
    var window = Window()
    window.go(line: 3)
    window.obstruct(rect(0, 60, 200, 400))
    #expect(window.show(height: 150, top: 0) == ["top 0.0 inset 90.0"])
    #expect(window.show(height: 150, lineHeight: 20, top: 0) == ["obstruction to 45.0"])
    #expect(window.show(height: 50, top: 0) == ["top 0.0 inset 0.0"])
  }

  @Test func aKeyboardMayComeBeforeTheViewport() {
    var window = Window()
    window.display = Display()
    #expect(window.obstruct(keyboard) == [])
    #expect(window.show(top: 0) == ["top 0.0 inset 40.0"])
  }

  @Test func aFloatingKeyboardMattersOnlyOverTheCaret() {
    var window = Window()
    window.go(line: 7, character: 2)
    #expect(window.obstruct(rect(20, 60, 100, 30)) == [])
    #expect(window.go(line: 7, character: 4) == ["selection to 40.0"])
    window.show(top: 0)
    #expect(window.obstruct(rect(15, 50, 100, 30)) == ["obstruction to 50.0"])
    #expect(window.obstruct(rect(15, 0, 100, 30)) == ["obstruction to 30.0"])
  }

  @Test(arguments: [
    (Screen.Orientation.portrait, rect(0, 380, 300, 120), rect(0, 380, 300, 120)),
    (.portraitUpsideDown, rect(0, 0, 300, 120), rect(0, 380, 300, 120)),
    (.landscapeLeft, rect(200, 0, 100, 450), rect(50, 200, 450, 100)),
    (.landscapeRight, rect(0, 0, 100, 450), rect(0, 200, 450, 100)),
  ])
  func convertsScreenCoordinates(orientation: Screen.Orientation, fixed: Rect, turned: Rect) {
    #expect(Screen(size: Size(width: 300, height: 500), orientation: orientation).converting(fixed) == turned)
  }

  /// The client here knows only what the events tell it, and finds its caret by counting rows from the top.
  @Test(arguments: 1...12)
  func theCaretIsInSightAfterEveryRevealAndInsetsEndAtZero(seed: Int) {
    var random = SeededRandom(seed: seed)
    var (text, caret, display) = (Rope(random.text(pieces: 400)), 0, Display())
    display.rows.wrapColumn = seed % 3 == 0 ? nil : 6 + seed
    var (screen, lineHeight) = (Screen(size: Size(width: 320, height: 560), orientation: .portrait), 18.0)
    var (frame, top, inset, reveals) = (rect(0, 20, 320, 540), 0.0, 0.0, 0)
    func apply(_ events: [Display.Event]) {
      for event in events {
        switch event {
        case .viewport(let position): (top, inset) = (position.top, position.bottomInset)
        case .reveal(let reveal):
          top = reveal.scrollTop ?? top
          let rows = sequence(first: display.rows.row(at: caret, in: text)) { display.rows.row(above: $0, in: text) }
          let y = Double(Array(rows).count - 1) * lineHeight - top
          // Someone else's change leaves a row that was partly in sight as it was.
          let slack = reveal.cause == .rebase ? lineHeight : 0.001
          #expect(y > -slack && y + lineHeight < frame.height - inset + slack, "\(reveal)")
          reveals += 1
        }
      }
    }
    func report() {
      apply(display.setViewport(Viewport(frame: frame, lineHeight: lineHeight, scrollTop: top), caret: caret, in: text))
    }
    report()
    for _ in 0..<80 {
      switch random.below(7) {
      case 0, 1:
        caret = text.graphemeBoundary(at: random.offset(in: text), rounding: .left)
        apply(display.reveal(caret, in: text, cause: random.pick([.command, .pointer])))
      case 2:
        let (change, old) = (TextChange(random.edits(in: text, reach: 30), in: text), caret)
        caret = SelectionSet([Selection(caret: old)], in: text).carried(through: change).primary.active
        text = change.after
        apply(display.carry(through: change, oldCaret: old, newCaret: caret, isOwn: false))
      case 3:
        let height = Double(40 + random.below(160))
        let fixed = screen.orientation == .portrait ? rect(0, 560 - height, 320, height) : rect(0, 0, height, 560)
        apply(display.setObstruction(screen.converting(fixed), caret: caret, in: text))
        #expect(inset == height)
      case 4:
        apply(display.setObstruction(nil, caret: caret, in: text))
        #expect(inset == 0)
      case 5:
        screen.orientation = screen.orientation == .portrait ? .landscapeRight : .portrait
        frame = screen.orientation == .portrait ? rect(0, 20, 320, 540) : rect(0, 20, 560, 300)
        report()
      default:
        let scale = Double(10 + random.below(30)) / lineHeight
        display.beginZoom(at: Point(x: 50, y: Double(20 + random.below(100))), in: text)
        display.changeZoom(scale: scale, center: nil)
        lineHeight *= scale
        apply(display.endZoom(caret: caret, in: text))
      }
    }
    #expect(reveals > 10)
  }
}
