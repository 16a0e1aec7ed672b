import CaretKit

/// All of a text view but its pixels. Offsets count UTF-16 units, as NSRange does.
///
/// This one lays its text on a grid. With a proportional font, ask your layout for `caretRect` and `closestPosition`,
/// and hand its rows to `Editor.setRows` after each change.
final class TextView {
  static let cell = (width: 10.0, height: 20.0)
  static let frame = Frame(x: 0, y: 0, width: 160, height: 100)

  private(set) var editor: Editor
  private(set) var area: ScrollArea
  private var rows: [Range<Int>] = []
  private unowned let document: TextDocument

  init(_ editor: Editor, in document: TextDocument) throws {
    self.editor = editor
    self.document = document
    area = try ScrollArea(frame: Self.frame, contentHeight: 0)
    var settings = editor.settings
    settings.wrapColumn = Int(Self.frame.width / Self.cell.width)
    settings.rowsPerPage = Int(Self.frame.height / Self.cell.height) - 1
    try self.editor.configure(settings)
    try layOut()
  }

  /// Every action goes through here: the editor acts, and then this view and the others catch up.
  func edit(_ action: (inout Editor) throws -> Editor.Update?) throws {
    guard let update = try action(&editor) else { return }
    try document.publish(update, from: self)
    if !update.edits.isEmpty { try layOut() }
    if let caret = update.reveal { try area.reveal(caret: caretRect(for: caret, affinity: editor.affinity)) }
  }

  /// All that `actions` does is one step of undo.
  func grouping(_ actions: () throws -> Void) throws {
    editor.beginUndoGroup()
    defer { try? editor.endUndoGroup() }
    try actions()
  }

  func follow(_ update: Editor.Update) throws {
    if try !editor.follow(update).edits.isEmpty { try layOut() }
  }

  func keyboardDidChange(to frame: Frame?) throws { try area.setKeyboard(frame) }

  /// In the content's space.
  func caretRect(for offset: Int, affinity: Editor.Affinity) throws -> Frame {
    let row = rows.firstIndex(of: try editor.row(at: offset, affinity: affinity)) ?? 0
    let x = Double(try editor.column(at: offset, affinity: affinity)) * Self.cell.width
    return Frame(x: x, y: Double(row) * Self.cell.height, width: 2, height: Self.cell.height)
  }

  func selectionRects(for range: Range<Int>) throws -> [Frame] {
    try rows.enumerated().flatMap { number, row in
      try editor.columns(covering: range, inRowAt: row.lowerBound).map { columns in
        Frame(
          x: Double(columns.lowerBound) * Self.cell.width, y: Double(number) * Self.cell.height,
          width: Double(columns.count) * Self.cell.width, height: Self.cell.height)
      }
    }
  }

  func closestPosition(toX x: Double, y: Double) throws -> (offset: Int, affinity: Editor.Affinity) {
    let row = rows.indices.last { Double($0) * Self.cell.height <= y } ?? 0
    return try editor.position(atColumn: x / Self.cell.width, inRowAt: rows[row].lowerBound)
  }

  /// A view of a long text would lay out only the rows in sight.
  private func layOut() throws {
    rows = try editor.rows(from: 0, count: .max)
    try area.update(frame: Self.frame, contentHeight: Double(rows.count) * Self.cell.height, scrollTop: area.scrollTop)
  }

  /// The rows, parted by `|`. ‸ is a caret, ⟦ ⟧ a selection, and « » marked text.
  func drawing() throws -> String {
    let selected = selectedTextRange
    var signs =
      selected.isEmpty ? [(selected.lowerBound, "‸")] : [(selected.lowerBound, "⟦"), (selected.upperBound, "⟧")]
    if let marked = markedTextRange { signs = [(marked.lowerBound, "«")] + signs + [(marked.upperBound, "»")] }
    return try rows.map { row in
      var (drawn, done) = ("", row.lowerBound)
      for (offset, sign) in signs where try editor.row(at: offset, affinity: editor.affinity) == row {
        drawn += try text(in: done..<offset) + sign
        done = offset
      }
      return try drawn + text(in: done..<row.upperBound)
    }.joined(separator: "|")
  }
}
