import CaretEditing
import CaretLayout
import CaretRPC
import CaretText
import CaretWorkspace

/// A view that a form shows on one line.
struct SingleLineField {
  private let call: Call
  private let view: View
  private let form: String
  private let index: Int

  /// Nil for any other view. Of several forms that show it, the first by name counts.
  init?(_ view: View, in call: Call) {
    let name = FieldName(uri: view.buffer.uri, view: view.name)
    let places = call.connection.forms.compactMap { key, form in
      form.fields.firstIndex { $0.isSingleLine && $0.name == name }.map { (form: key, index: $0) }
    }
    guard let place = places.min(by: <) else { return nil }
    self.call = call
    self.view = view
    form = place.form
    index = place.index
  }

  /// If `command` is Enter, Tab or Shift-Tab, moves the focus in its place and gives the view with its `form`.
  func leave(by command: Command, text: ArraySlice<UInt8> = []) throws -> JSON? {
    guard view.editor.pending?.readsText != true else { return nil }
    // An on-screen keyboard sends its return key as a text.
    let isTypedKey = command.takesText && (text == [.tab] || LineEnding.allCases.contains { $0.bytes[...] == text })
    let goesBack = command.name == "insertBacktab"
    guard goesBack || isTypedKey || ["insertNewline", "insertTab"].contains(command.name) else { return nil }
    if view.editor.markedCount > 0 {
      try call.update(view) { try $0.commitMarkedText(nil) }
      call.server.spelling[view.document]?.refreshSoon()
    }
    let state = try call.updateForm(named: form) { $0.moveFocus(from: index, backward: goesBack) }
    return view.json.adding(["form": state.adding(["name": .string(form)])])
  }

  /// `text` with a space for each line break.
  func flattened(_ text: ArraySlice<UInt8>) -> ArraySlice<UInt8> {
    ArraySlice(LineEnding.lf.applied(to: text).map { $0 == .lf ? .space : $0 })
  }

  /// Where a selection of `text` lies once that is flattened.
  func flattened(_ selection: Selection, in text: ArraySlice<UInt8>) -> Selection {
    Selection(
      anchor: flattened(text.prefix(selection.anchor)).count, active: flattened(text.prefix(selection.active)).count)
  }
}
