import CaretLayout
import Testing

@Suite struct FormTests {
  private func form() -> Form<String> {
    var form = Form<String>()
    let fields = zip(["name", "town", "note"], [20.0, 200, 360]).map {
      Form.Field(name: $0, frame: rect(10, $1, 180, 40))
    }
    form.update(frame: rect(0, 0, 200, 400), scrollTop: 0, contentHeight: nil, fields: fields)
    return form
  }

  @Test func eachFieldComesTenPointsAboveTheKeyboard() {
    var form = form()
    form.setObstruction(rect(0, 220, 200, 180))
    let steps = (0..<4).map { _ in
      form.focusNext()
      return "\(form.focus.map { form.fields[$0].name } ?? "none") \(form.scroller.offset.y)"
    }
    #expect(steps == ["name 0.0", "town 30.0", "note 190.0", "none 190.0"])
    form.setObstruction(nil)
    #expect(form.scroller.offset.y == 0 && form.scroller.inset == 0)
  }

  @Test func previousStopsAtTheFirstField() {
    var form = form()
    let order = (0..<4).map { _ in
      form.focusPrevious()
      return form.focus
    }
    #expect(order == [2, 1, 0, 0])
  }

  @Test func theFocusStaysWithItsField() {
    var form = form()
    form.setFocus(1)
    form.update(frame: rect(0, 0, 400, 150), scrollTop: 0, contentHeight: 500, fields: Array(form.fields[1...]))
    #expect(form.focus == 0 && form.scroller.offset.y == 90)
    form.update(frame: rect(0, 0, 400, 150), scrollTop: 0, contentHeight: 500, fields: [])
    #expect(form.focus == nil)
  }
}
