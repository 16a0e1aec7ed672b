import CaretKit

// Plays the system's part: a keyboard, an input method, a spelling checker and a formatter.
func show(_ title: String, _ view: TextView) throws { print("\(title): \(try view.drawing())") }

let document = try TextDocument("🚲 teh well-worn road")
let view = document.views[0]
let second = try document.addView()

try view.tap(atX: 150, y: 30)
try view.insertText(" to ")
try show("typed", view)

try view.setMarkedText("なら", selectedRange: 2..<2)
try show("composing", view)
try view.setMarkedText("奈良", selectedRange: 2..<2)
try view.unmarkText()

if let word = view.tokenizer.range(enclosing: 4, of: .word, .forward) { try view.replace(word, withText: "the") }
try show("corrected", view)

try view.beginFloatingCursor(atX: 0, y: 0)
try view.updateFloatingCursor(atX: -40, y: -20)
try view.endFloatingCursor()
try show("floated", view)

try view.tap(atX: 10, y: 30, count: 2)
try show("tapped twice", view)
try view.grouping {
  let pasteboard = try view.cut()
  try view.deleteBackward()
  try view.press("cmd+down")
  try view.paste(" " + pasteboard)
}
try show("moved", view)
try view.press("cmd+z")
try show("undone", view)

try second.edit { try $0.find(Editor.Search("ROAD", ignoresCase: true)) }
try show("found in the second view", second)

// A formatter read the text before this typing. The typing stays, and so does each view's selection.
let saved = try view.text(in: 0..<view.endOfDocument)
try view.press("cmd+down")
try view.insertText("!")
try view.edit { try $0.rewrite(to: "Day one\n\n" + saved, from: saved) }
try show("rewritten", view)
try show("the second view", second)

try view.keyboardDidChange(to: Frame(x: 0, y: 60, width: 160, height: 40))
print("keyboard up: scroll to \(view.area.scrollTop), inset \(view.area.bottomInset)")
try view.keyboardDidChange(to: nil)
print("keyboard down: scroll to \(view.area.scrollTop)")
