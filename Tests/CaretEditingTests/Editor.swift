import CaretEditing
import CaretLayout
import CaretText
import TestSupport
import Testing

/// One view on one text, which commits each outcome as a workspace would.
struct Editor {
  var state = EditingState()
  var context: EditingContext
  private(set) var last: Outcome?

  init(_ drawing: String, profile: Profile = .cocoa, wrap: Int? = nil) {
    let picture = Picture(drawing)
    let text = picture.rope
    let selections = picture.selections.isEmpty ? SelectionSet() : SelectionSet(picture.selections, in: text)
    context = EditingContext(text: text, selections: selections, rows: RowLayout(wrapColumn: wrap), rowsPerPage: 2)
    state.profile = profile
  }

  var drawing: String { Picture(context.text, context.selections.all).drawing }

  mutating func act(_ body: (inout EditingState, EditingContext) throws -> Outcome) rethrows {
    let outcome = try body(&state, context)
    if let change = outcome.change {
      #expect(change.before.isIdentical(to: context.text))
      state.carry(through: change, by: .thisView)
      context.text = change.after
    }
    context.selections = outcome.selections
    #expect(context.selections.isValid(in: context.text))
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
      let bound = try Command(name: parts[0]) ?? state.keymap.command(for: KeyStroke(parts[0]), in: state.profile)
      let command = try #require(bound)
      try act { try $0.perform(command, count: parts.count > 1 ? Int(parts[1]) ?? 1 : 1, in: $1) }
    }
  }

  mutating func type(_ text: String) throws {
    try act { try $0.perform(.insertText, text: ArraySlice(text.utf8), in: $1) }
  }

  mutating func receive(_ change: TextChange) {
    state.carry(through: change, by: .other)
    context.selections = context.selections.carried(through: change)
    context.text = change.after
  }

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

func check(
  _ script: String, _ before: String, becomes after: String, _ profile: Profile = .cocoa, wrap: Int? = nil,
  sourceLocation: SourceLocation = #_sourceLocation
) {
  var editor = Editor(before, profile: profile, wrap: wrap)
  #expect(throws: Never.self, sourceLocation: sourceLocation) { try editor.run(script) }
  editor.expect(after, sourceLocation: sourceLocation)
}
