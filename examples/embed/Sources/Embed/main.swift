import CaretKit

/// Prints the text with a mark at its caret.
func show(_ title: String, _ editor: Editor) {
  var text = editor.text
  text.insert("‸", at: String.Index(utf16Offset: editor.selections[editor.primary].active, in: text))
  print("\(title): \(text.debugDescription)")
}

// Offsets count UTF-16 units, as NSRange does.
let saved = "// 🧾\nsum(price,tax)"
var editor = try Editor(saved, unit: .utf16)

try editor.perform("moveToEndOfDocument")
try editor.press("left")
try editor.insert(",tip")
show("typed", editor)

try editor.press("alt+left")
show("moved", editor)

// A formatter read the text before that typing. The typing stays, and so does the caret's place in it.
let update = try editor.rewrite(to: "// 🧾\n\nlet total =\n  sum(price, tax)", from: saved)
show("rewritten", editor)

// The view lays out its own text: here each line is a row of 20 points.
let lineHeight = 20.0
var area = try ScrollArea(frame: Frame(x: 0, y: 0, width: 320, height: 200), contentHeight: 4 * lineHeight)
if let caret = update.reveal {
  let row = editor.text.utf16.prefix(caret).count { $0 == 10 }
  try area.reveal(Frame(x: 0, y: Double(row) * lineHeight, width: 320, height: lineHeight))
}

try area.setKeyboard(Frame(x: 0, y: 60, width: 320, height: 140))
print("keyboard up: scroll to \(area.scrollTop), inset \(area.bottomInset)")

try area.setKeyboard(nil)
print("keyboard down: scroll to \(area.scrollTop)")
