import CaretLayout
import CaretText
import TestSupport
import Testing

@testable import CaretEditing

/// An `Editor` that is made from a picture and drawn as one. Its pages have two rows.
struct TestEditor {
  var editor: Editor
  private(set) var last: Outcome?

  init(_ drawing: String, profile: Profile = .cocoa, wrap: Int? = nil) {
    let picture = Picture(drawing)
    editor = Editor(text: picture.rope)
    if !picture.selections.isEmpty { editor.setSelections(SelectionSet(picture.selections, in: editor.text)) }
    editor.configure(rows: RowLayout(wrapColumn: wrap), padding: editor.display.padding)
    editor.profile = profile
  }

  var state: EditingState { editor.state }
  var context: EditingContext { editor.context }
  var drawing: String { editor.drawing }

  mutating func act(_ body: (inout EditingState, EditingContext) throws -> Outcome) rethrows {
    var context = context
    context.rowsPerPage = 2
    let outcome = try body(&editor.state, context)
    #expect(outcome.change?.before.isIdentical(to: context.text) != false)
    _ = editor.finish(outcome, .command)
    #expect(editor.selections.isValid(in: editor.text))
    last = outcome
  }

  /// Steps are parted by spaces: a command, a key, `command*count`, or `"text` to type.
  mutating func run(_ script: String) throws {
    for step in script.split(separator: " ") {
      if step.first == "\"" {
        try type(String(step.dropFirst()))
        continue
      }
      let parts = step.split(separator: "*").map(String.init)
      let bound = try Command(name: parts[0]) ?? editor.command(for: KeyStroke(parts[0]))
      let command = try #require(bound)
      try act { try $0.perform(command, count: parts.count > 1 ? Int(parts[1]) ?? 1 : 1, in: $1) }
    }
  }

  mutating func type(_ text: String) throws {
    try act { try $0.perform(.insertText, text: ArraySlice(text.utf8), in: $1) }
  }

  mutating func receive(_ change: TextChange) { _ = editor.follow(change, from: .other) }

  /// Someone else replaces some bytes.
  mutating func receive(_ range: Range<Int>, _ text: String) {
    receive(TextChange(EditList([Edit(range, text)]), in: context.text))
  }

  /// Someone else moves the text before `offset` to the end.
  mutating func receiveRotation(at offset: Int) {
    let (text, end) = (context.text, context.text.count)
    let segments: [PositionMap.Segment] = [
      .init(old: 0, new: 0, length: 0), .init(old: 0, new: end - offset, length: offset),
      .init(old: offset, new: 0, length: end - offset), .init(old: end, new: end, length: 0),
    ]
    let edits = EditList([Edit(0..<offset, ""), Edit(end..<end, text.string(in: 0..<offset))])
    receive(TextChange(edits, map: PositionMap(segments), in: text))
  }

  func expect(_ expected: String, sourceLocation: SourceLocation = #_sourceLocation) {
    #expect(drawing == expected, sourceLocation: sourceLocation)
    #expect(drawing.utf8.count == expected.utf8.count, "accents are composed otherwise", sourceLocation: sourceLocation)
  }
}

extension Editor {
  var drawing: String { Picture(text, selections.all).drawing }
}

func check(
  _ script: String, _ before: String, becomes after: String, _ profile: Profile = .cocoa, wrap: Int? = nil,
  sourceLocation: SourceLocation = #_sourceLocation
) {
  var editor = TestEditor(before, profile: profile, wrap: wrap)
  #expect(throws: Never.self, sourceLocation: sourceLocation) { try editor.run(script) }
  editor.expect(after, sourceLocation: sourceLocation)
}

extension TestEditor {
  /// Presses keys that are written as Emacs writes them. As a client does, it sends those that type as text.
  mutating func press(_ keys: String) throws {
    let names = ["C-": "ctrl+", "M-": "alt+", "S-": "shift+", "SPC": "space", "DEL": "backspace", "RET": "enter"]
    for key in keys.split(separator: " ").map(String.init) {
      if key.count == 1 || key == "SPC" {
        try type(key == "SPC" ? " " : key)
        continue
      }
      let written = names.reduce(key.replacing("<backspace>", with: "DEL")) { $0.replacing($1.key, with: $1.value) }
      _ = try editor.press(KeyStroke(written))
      #expect(editor.selections.isValid(in: editor.text))
    }
  }
}
