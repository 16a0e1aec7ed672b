import CaretEditing
import CaretText

/// Typing, corrections, the clipboard and input methods.
extension Editor {
  /// Types `text` at every selection, or in place of the marked text. Undo takes back a run of typing together.
  @discardableResult
  public mutating func insert(_ text: String) throws(CaretError) -> Update {
    let bytes = try text.documentBytes()
    return try act { (core) throws(EditingError) in try core.perform(.insertText, text: bytes) }
  }

  /// Puts `text` in place of `range` as one step of undo, as a correction does. A selection within the range, or a
  /// caret at one of its ends, becomes a caret after `text`. Any other stays on its own text.
  @discardableResult
  public mutating func replace(_ range: Range<Int>, with text: String) throws(CaretError) -> Update {
    let (place, bytes) = (try measured.bytes(range), try text.documentBytes())
    return try act { (core) throws(EditingError) in try core.correct(place, to: bytes) }
  }

  /// What to copy: the text of every selection that is not empty, a line each.
  public var selectedText: String { String(utf8: core.selectedText) }

  /// Removes `selectedText` as one step of undo. Read that first.
  @discardableResult
  public mutating func cut() throws(CaretError) -> Update {
    try act { (core) throws(EditingError) in try core.cut() }
  }

  /// Puts `text` in place of every selection, or after any marked text, as a step of undo of its own.
  @discardableResult
  public mutating func paste(_ text: String) throws(CaretError) -> Update {
    let bytes = try text.documentBytes()
    return try act { (core) throws(EditingError) in try core.paste(bytes) }
  }

  /// Where an input method's marked text lies, in the order of the text. Empty when there is none.
  public var markedRanges: [Range<Int>] { core.markedRanges.map(measured.units) }

  /// Puts `text` in place of the marked text, or at first of the selections, and marks it. A whole composition is one
  /// step of undo.
  ///
  /// - Parameters:
  ///   - selection: measured from the start of `text`. Without one, the caret goes to its end.
  ///   - range: what to replace instead, as for an accent menu.
  @discardableResult
  public mutating func setMarkedText(_ text: String, selection: Selection? = nil, replacing range: Range<Int>? = nil)
    throws(CaretError) -> Update
  {
    let (bytes, place) = (try text.documentBytes(), try range.map(measured.bytes))
    let selected = try selection.map(MeasuredText(Rope(bytes), unit).bytes)
    return try act { (core) throws(EditingError) in try core.setMarkedText(bytes, selection: selected, replacing: place)
    }
  }

  /// Ends the composition, and keeps the marked text as it stands. To end it with another text, `insert` that.
  @discardableResult
  public mutating func commitMarkedText() throws(CaretError) -> Update {
    try act { (core) throws(EditingError) in try core.commitMarkedText(nil) }
  }

  /// Removes the marked text, and brings back the text and the selections that it replaced.
  @discardableResult
  public mutating func cancelMarkedText() throws(CaretError) -> Update {
    try act { (core) throws(EditingError) in try core.cancelMarkedText() }
  }
}
