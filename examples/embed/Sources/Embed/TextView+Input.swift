import CaretKit

/// What `UITextInput` and the edit menu ask of a view, under UIKit's names. Each is a call or two of the editor.
extension TextView {
  var selectedTextRange: Range<Int> {
    let selection = editor.selections[editor.primary]
    return min(selection.anchor, selection.active)..<max(selection.anchor, selection.active)
  }

  var markedTextRange: Range<Int>? { editor.markedRanges.first }
  var endOfDocument: Int { editor.length }
  var tokenizer: Tokenizer { editor.tokenizer }

  func text(in range: Range<Int>) throws -> String { try editor.text(in: range) }
  func insertText(_ text: String) throws { try edit { try $0.insert(text) } }
  func deleteBackward() throws { try edit { try $0.perform(.deleteBackward) } }
  func replace(_ range: Range<Int>, withText text: String) throws { try edit { try $0.replace(range, with: text) } }

  func setMarkedText(_ text: String, selectedRange: Range<Int>) throws {
    let selection = Selection(anchor: selectedRange.lowerBound, active: selectedRange.upperBound)
    try edit { try $0.setMarkedText(text, selection: selection) }
  }

  func unmarkText() throws { try edit { try $0.commitMarkedText() } }

  func beginFloatingCursor(atX x: Double, y: Double) throws {
    try edit { try $0.float(.begin(column: x / Self.cell.width, row: y / Self.cell.height)) }
  }

  func updateFloatingCursor(atX x: Double, y: Double) throws {
    try edit { try $0.float(.update(column: x / Self.cell.width, row: y / Self.cell.height)) }
  }

  func endFloatingCursor() throws { try edit { try $0.float(.end) } }

  func tap(atX x: Double, y: Double, count: Int = 1) throws {
    let (offset, affinity) = try closestPosition(toX: x, y: y)
    try edit { try $0.track(.down(at: offset, clicks: count), affinity: affinity) }
    try edit { try $0.track(.up) }
  }

  /// A hardware key. One that is not bound types its `characters`.
  func press(_ key: String, characters: String? = nil) throws {
    try edit { editor in try editor.press(key) ?? characters.map { try editor.insert($0) } }
  }

  /// For a status bar: a prefix key, a count or an incremental search.
  var prompt: String? { editor.pending?.prompt }

  /// Returns the text for the pasteboard.
  func cut() throws -> String {
    let text = editor.selectedText
    try edit { try $0.cut() }
    return text
  }

  func paste(_ text: String) throws { try edit { try $0.paste(text) } }
}
