import CaretLayout
import CaretRPC
import CaretWorkspace

/// The view that a form's field shows, as its client names it.
struct FieldName: Equatable {
  var uri: String
  var view: String
}

extension Method {
  static let forms: [Method] = [
    .request("caret/setForm", setForm),
    .request("caret/focusField", focusField),
    .request("caret/setFormObstruction") { call in
      let frame = try call.params.obstruction()
      return try call.updateForm { $0.setObstruction(frame) }
    },
    .request("caret/closeForm") { call in
      call.connection.forms[try call.formName()] = nil
      return .null
    },
  ]

  /// More forms on a connection, or more fields in one, are refused.
  private static let formLimit = 256
  private static let fieldLimit = 1_000

  private static func setForm(_ call: Call) throws -> JSON {
    let (params, name) = (call.params, try call.formName())
    let (frame, scrollTop) = try (params["frame"].rect(), params["scrollTop"].scrollOffset())
    let contentHeight = try params["contentHeight"].given?.number(in: 0...Viewport.farthestOffset)
    let insets = try params["contentInset"].given?.insets() ?? Insets()
    var fields: [Form<FieldName>.Field] = []
    for field in try params["fields"].elements(atMost: fieldLimit) {
      let entry = call.with(try field.object())
      let view = FieldName(uri: try entry.buffer().uri, view: try entry.viewName())
      guard !fields.contains(where: { $0.name == view }) else {
        throw field.error("names the view of an earlier field")
      }
      fields.append(Form.Field(name: view, frame: try field["frame"].rect(reach: Viewport.farthestOffset)))
      fields[fields.count - 1].isSingleLine = try field["singleLine"].given?.bool() ?? false
      fields[fields.count - 1].caret = call.caret(in: fields[fields.count - 1], ofForm: frame)
    }
    if call.connection.forms[name] == nil {
      guard call.connection.forms.count < formLimit else {
        throw WorkspaceError.tooMany("forms on a connection", limit: formLimit)
      }
      call.connection.forms[name] = Form()
    }
    return try call.updateForm {
      $0.update(frame: frame, scrollTop: scrollTop, contentHeight: contentHeight, insets: insets, fields: fields)
    }
  }

  private static func focusField(_ call: Call) throws -> JSON {
    let field = call.params["field"]
    return try call.updateForm { form in
      switch try field.orNull()?.value {
      case nil: form.setFocus(nil)
      case "current"?: form.setFocus(form.focus)
      case "next"?: form.focusNext()
      case "previous"?: form.focusPrevious()
      default:
        guard let index = try? field.integer(), index < form.fields.count else {
          throw field.error("must be \"next\", \"previous\", \"current\", null or an index below \(form.fields.count)")
        }
        form.setFocus(index)
      }
    }
  }
}

extension Call {
  fileprivate func formName() throws -> String { try params["form"].given?.string() ?? "main" }

  fileprivate func caret(in field: Form<FieldName>.Field, ofForm frame: Rect) -> Rect? {
    let view = connection.buffers[Location(field.name.uri)]?.views.first { $0.name == field.name.view }
    return view?.editor.caretRect(inField: field.frame, ofForm: frame)
  }

  /// Answers with the form as `change` leaves it.
  func updateForm(named name: String? = nil, _ change: (inout Form<FieldName>) throws -> Void) throws -> JSON {
    let name = try name ?? formName()
    guard var form = connection.forms[name] else {
      throw RPCError.requestFailed(
        "there is no form \(RPCError.quoted(name)): send caret/setForm first", reason: "unknownForm")
    }
    form.findCarets { [frame = form.scroller.frame] in caret(in: $0, ofForm: frame) }
    try change(&form)
    connection.forms[name] = form
    let focus = form.focus.map { index -> JSON in
      [
        "index": .int(index), "uri": .string(form.fields[index].name.uri),
        "view": .string(form.fields[index].name.view),
      ]
    }
    return JSON(form.scroller.position).adding(["focus": focus ?? .null])
  }
}
