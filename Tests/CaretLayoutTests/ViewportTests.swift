import CaretLayout
import CaretText
import Testing

@Suite struct ViewportTests {
  @Test func aClientsOwnRewrapRevealsTheCaretOnceItIsMeasured() {
    var window = Window()
    window.show(lineHeight: nil, top: 0)
    window.measure(rect(0, 80, 2, 10), content: 600)
    let narrow = Viewport(frame: rect(0, 0, 100, 100), lineHeight: nil, scrollTop: 0)
    #expect(window.display.setViewport(narrow, caret: 0, in: window.text).isEmpty)
    #expect(window.measure(rect(0, 160, 2, 10), content: 1200) == ["layout to 80.0"])
  }

  @Test func scrollsTheLeastThatShowsThePaddedCaret() {
    var window = Window()
    #expect(window.go(line: 8) == ["selection"])
    #expect(window.go(line: 9, cause: .pointer) == ["pointer"])
    #expect(window.go(line: 9) == ["selection to 10.0"])
    #expect(window.go(line: 59) == ["selection to 500.0"])
    #expect(window.go(line: 30) == ["selection to 290.0"])
    #expect(window.go(line: 0) == ["selection to 0.0"])
  }

  @Test func countsWrappedRows() {
    var window = Window(String(repeating: "one two three four\n", count: 20), wrap: 10)
    #expect(window.go(line: 10, character: 9) == ["selection to 130.0"])
    window.display.rows.wrapColumn = nil
    #expect(window.go(line: 10) == ["selection to 90.0"])
  }

  @Test func cutsPaddingEvenly() {
    var window = Window(height: 50)
    (window.display.padding.linesAbove, window.display.padding.linesBelow) = (3, 5)
    #expect(window.go(line: 20) == ["selection to 190.0"])
    #expect(window.go(line: 20) == ["selection"])
    window.show(height: 4, top: 0)
    #expect(window.go(line: 20) == ["selection to 200.0"])
  }

  @Test func aVisibleCaretKeepsItsRow() {
    var window = Window()
    window.go(line: 25)
    window.show(top: 203)
    #expect(window.replace(lines: 22..<22, with: "a\nb\n") == ["top 223.0 inset 0.0", "rebase"])
    #expect(window.replace(lines: 29..<61, with: "") == [])
    #expect(window.replace(lines: 0..<1, with: "", isOwn: true) == [])
  }

  @Test func otherwiseTheTopLineStays() {
    var window = Window()
    window.go(line: 50)
    window.show(top: 200)
    #expect(window.replace(lines: 3..<6, with: "") == ["top 170.0 inset 0.0"])
    #expect(window.replace(lines: 19..<19, with: "new\n") == [])
    #expect(window.replace(lines: 4..<99, with: "") == ["top 0.0 inset 0.0"])
  }

  @Test func carriesAnOffsetReportedOfAnEarlierText() {
    var window = Window(wrap: 5)
    let change = TextChange(EditList([Edit(7..<7, "one more\n")]), in: window.text)
    window.change(change.edits)
    let viewport = Viewport(frame: rect(0, 0, 200, 100), lineHeight: 10, scrollTop: 300)
    let inverse = change.edits.inverted(in: change.before)
    #expect(window.display.scrollTop(of: viewport, before: inverse, caret: 0, in: window.text) == 320)
  }

  @Test func scrollsByCommand() {
    var window = Window()
    #expect(window.display.rowsPerPage == 9)
    let middle = Selection(anchor: window.text.lineStart(30), active: window.text.lineStart(33))
    let tops = [.rows(3), .rows(-9), .end, .center(middle), .center(Selection(0..<middle.anchor)), .start].map {
      (request: Display.Scroll) in
      _ = window.display.scroll(request, in: window.text)
      return window.top
    }
    #expect(tops == [30, 0, 500, 270, 255, 0])
  }

  @Test func aClientThatLaysOutItsTextGetsOffsetsOnceItHasMeasured() {
    var window = Window()
    window.show(lineHeight: nil, top: 0)
    #expect(window.go(line: 20) == ["selection"])
    #expect(window.measure(rect(300, 400, 2, 16), content: 900) == ["selection to 332.0 left 110.0"])
    #expect(window.obstruct(rect(0, 60, 200, 40)) == ["top 332.0 inset 40.0", "obstruction to 382.0"])
    #expect(window.replace(lines: 0..<0, with: "new\n") == ["rebase"])
    #expect(window.measure(rect(300, 421, 2, 16), content: 921) == ["top 403.0 inset 40.0"])
    #expect(window.obstruct(nil) == ["top 353.0 inset 0.0"])
  }

  @Test func aKeyboardOverAnUnmeasuredCaretAsksForAReveal() {
    var window = Window()
    window.show(lineHeight: nil, top: 0)
    #expect(window.obstruct(rect(0, 60, 200, 40)) == ["top 0.0 inset 40.0", "obstruction"])
    #expect(window.measure(rect(0, 50, 2, 10), content: 900) == ["obstruction to 20.0"])
  }

  @Test func aGrowingTextViewScrollsItsContainer() {
    var window = Window("")
    window.show(lineHeight: nil, top: 0)
    #expect(window.measure(rect(0, 0, 2, 20), content: 90, origin: 70) == [])
    window.replace(lines: 0..<0, with: "\n", isOwn: true)
    #expect(window.measure(rect(0, 20, 2, 20), content: 90, origin: 70) == ["selection to 10.0"])
  }
}
