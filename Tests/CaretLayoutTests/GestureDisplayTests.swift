import CaretLayout
import CaretText
import TestSupport
import Testing

@Suite struct GestureDisplayTests {
  @Test func autoscrollIsFasterFurtherOut() {
    let distances = [50.0, 95, 100, 140, 5, -30].map { y in
      var window = Window()
      window.show(top: 200)
      _ = window.display.autoscroll(toward: Point(x: 9, y: y), for: 0.1, in: window.text)
      return window.top.map { $0 - 200 }
    }
    #expect(distances == [0, 5, 10, 50, -5, -40])
  }

  @Test func autoscrollStartsAtTheKeyboardAndSelectsOnlyWhatIsInSight() {
    var window = Window()
    window.obstruct(rect(0, 60, 200, 40))
    let point = Point(x: 11, y: 75)
    #expect(describe(window.display.autoscroll(toward: point, for: 0.1, in: window.text)) == ["top 25.0 inset 40.0"])
    #expect(window.display.hitInSight(nearest: point, in: window.text)?.offset == window.text.lineStart(7) + 2)
    #expect(window.go(line: 7, cause: .pointer) == ["pointer"])
  }

  @Test func zoomKeepsThePinchedTextInPlaceThroughAChange() {
    var window = Window()
    window.show(top: 200, left: 0)
    window.display.beginZoom(at: Point(x: 20, y: 45), in: window.text)
    window.display.changeZoom(scale: 2, center: nil)
    window.replace(lines: 1..<1, with: "new\n")
    #expect(window.display.isZooming)
    _ = window.display.endZoom(caret: 0, in: window.text)
    #expect(window.display.scroller?.offset == Point(x: 20, y: 25.5 * 20 - 45))
    #expect(window.display.cell == Size(width: 10, height: 20) && !window.display.isZooming)
  }

  @Test func givesCaretsHighlightsAndHandles() throws {
    let picture = Picture("o⟦ne two three\n\nf⟧our ‸x")
    var window = Window(picture.text, wrap: 8)
    let found = window.display.geometry(of: SelectionSet(picture.selections, in: window.text), in: window.text)
    let geometry = try #require(found)
    #expect(geometry.caret == rect(5, 30, 1, 10))
    #expect(geometry.otherCarets == [rect(25, 30, 1, 10)])
    #expect(geometry.highlights == [rect(5, 0, 35, 10), rect(0, 10, 30, 10), rect(0, 20, 5, 10), rect(0, 30, 5, 10)])
    #expect(geometry.handles == [rect(2.5, -5, 5, 15), rect(2.5, 30, 5, 15)])
  }

  @Test func highlightsOnlyTheRowsOfTheFrame() {
    var window = Window()
    window.show(top: 205)
    let all = SelectionSet([Selection(0..<window.text.count)], in: window.text)
    #expect(
      window.display.geometry(of: all, in: window.text)?.highlights.map(\.y) == (0...10).map { Double($0 * 10 - 5) })
  }

  @Test func tints() {
    #expect(Set((0..<200).map(Tint.init(number:))).count == 200)
    #expect(Tint("#00A0ff")?.highlight == "#00a0ff40")
    #expect(["red", "#12345", "#-12345", "#12345g"].allSatisfy { Tint($0) == nil })
  }
}
