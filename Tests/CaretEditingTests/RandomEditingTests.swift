import CaretLayout
import CaretText
import TestSupport
import Testing

@testable import CaretEditing

/// Plays random commands, gestures and others' changes over mixed scripts. `TestEditor` checks the selections' invariants
/// after each step.
struct RandomEditingTests {
  private static let commands = Command.names.compactMap(Command.init)
  private static let edits = commands.filter { !$0.name.hasPrefix("move") || $0.name.hasPrefix("moveLine") }

  private func editor(_ random: inout SeededRandom) -> TestEditor {
    var editor = TestEditor(
      random.text(pieces: random.below(40)), profile: random.pick(Profile.allCases),
      wrap: random.pick([nil, nil, 1, 7]))
    let text = editor.context.text
    let selections = (0...random.below(4)).map { _ in
      let anchor = random.offset(in: text)
      return Selection(anchor: anchor, active: random.below(2) == 0 ? anchor : random.offset(in: text))
    }
    editor.editor.setSelections(SelectionSet(selections, in: text))
    return editor
  }

  private func step(_ editor: inout TestEditor, _ random: inout SeededRandom) throws {
    let offset = random.offset(in: editor.context.text)
    let text = ArraySlice(random.text(pieces: random.below(3)).utf8)
    let (count, choice) = (random.pick([1, 1, 1, 2, 3]), random.below(24))
    let gesture = random.pick(PointerGesture.allCases + [.add, .add])
    let command = random.pick(random.below(3) == 0 ? Self.commands : Self.edits)
    try editor.act { state, context in
      switch choice {
      case 0, 1, 2: try state.press(at: Hit(offset), clicks: count, gesture: gesture, in: context)
      case 3, 4: state.drag(to: Hit(offset), in: context)
      case 5: count == 1 ? state.cancelPress(in: context) : state.cancelFloatingCursor(in: context)
      case 6 where state.floatingCursor == nil: state.beginFloatingCursor(in: context)
      case 6, 7: state.moveFloatingCursor(columns: Double(offset % 9) - 4.5, rows: Double(count - 2), in: context)
      case 8, 9: try state.setMarkedText(text, selection: count == 1 ? nil : Selection(0..<text.count), in: context)
      case 10: try count == 1 ? state.commitMarkedText(nil, in: context) : state.cancelMarkedText(in: context)
      case 11: try state.perform(.insertText, text: text, count: count, in: context)
      default: try state.perform(command, text: text, count: count, in: context)
      }
    }
    let bytes = editor.context.text.bytes
    #expect(Array(String(utf8: bytes).utf8) == bytes, "an edit cut a scalar")
    #expect(editor.state.markedRanges.allSatisfy { $0.upperBound <= bytes.count })
  }

  @Test(arguments: 0..<12) func undoingEverythingGivesTheFirstText(batch: Int) throws {
    for seed in batch * 10..<batch * 10 + 10 {
      var random = SeededRandom(seed: seed)
      var editor = editor(&random)
      let first = editor.context.text
      for _ in 0..<30 { try step(&editor, &random) }
      try editor.run("redo*100")
      let last = editor.context.text
      try editor.run("undo*100")
      #expect(editor.context.text == first, "seed \(seed)")
      try editor.run("redo*100")
      #expect(editor.context.text == last, "seed \(seed)")
    }
  }

  @Test(arguments: 0..<12) func invariantsHoldAmongOthersChanges(batch: Int) throws {
    for seed in batch * 10..<batch * 10 + 10 {
      var random = SeededRandom(seed: seed)
      var editor = editor(&random)
      for _ in 0..<40 {
        let text = editor.context.text
        switch random.below(8) {
        case 0, 1: editor.receive(TextChange(random.edits(in: text), in: text))
        case 2:
          let offset = random.offset(in: text)
          if offset > 0 && offset < text.count { editor.receiveRotation(at: offset) }
        case 3: try editor.run(random.pick(["undo", "undo", "redo"]))
        default: try step(&editor, &random)
        }
      }
    }
  }

  /// Others insert only digits here, and the view types only letters.
  @Test(arguments: 0..<20) func undoTakesBackOnlyTheViewsOwnText(seed: Int) throws {
    var random = SeededRandom(seed: seed)
    var (editor, digits) = (TestEditor("‸"), 0)
    for _ in 0..<60 {
      let offset = random.offset(in: editor.context.text)
      switch random.below(6) {
      case 0, 1:
        editor.receive(offset..<offset, "7")
        digits += 1
      case 2 where offset > 0 && offset < editor.context.text.count: editor.receiveRotation(at: offset)
      case 3: try editor.act { try $0.press(at: Hit(offset), in: $1) }
      case 4: try editor.run(random.pick(["undo", "redo"]))
      default: try editor.type(random.pick(["a", "bc"]))
      }
    }
    try editor.run("undo*100")
    #expect(editor.context.text.string == String(repeating: "7", count: digits))
  }
}
