import CaretClient
import CaretText

/// The lines around a view's selections.
package enum Excerpt {
  /// A text of no more lines is drawn whole.
  private static let shortText = 8
  /// Further selections are only counted.
  private static let selectionLimit = 12
  /// A line of more bytes is cut, around its first selection.
  private static let lineLimit = 160

  package static func lines(of view: ViewSnapshot, style: Style) -> [String] {
    let text = view.text
    let drawn = view.selections.prefix(selectionLimit)
    let near = drawn.flatMap { [text.line(at: $0.start), text.line(at: $0.end)] }.flatMap { $0 - 1...$0 + 1 }
    let numbers = 0..<text.lineCount
    let shown = text.lineCount <= shortText ? Array(numbers) : Set(near).filter(numbers.contains).sorted()
    let width = String(text.lineCount).count

    var lines: [String] = []
    for (index, line) in shown.enumerated() {
      if index > 0 && shown[index - 1] != line - 1 {
        lines.append(style.dim(String(repeating: " ", count: width) + " ┊"))
      }
      let number = String(line + 1)
      let gutter = String(repeating: " ", count: width - number.count) + number + " │"
      let content = draw(line, of: view, style: style)
      lines.append(style.dim(gutter) + (content.isEmpty ? "" : " " + content))
    }
    let hidden = view.selections.count - drawn.count
    return hidden > 0 && text.lineCount > shortText
      ? lines + [style.dim("and " + counted(hidden, "more selection"))] : lines
  }

  private static func draw(_ line: Int, of view: ViewSnapshot, style: Style) -> String {
    let whole = view.text.lineStart(line)..<view.text.lineEnd(line)
    guard whole.count > lineLimit else { return view.draw(whole, style: style) }
    let focus = view.picture.signs(in: whole).first?.offset ?? whole.lowerBound
    let start = view.text.scalarStart(
      at: max(whole.lowerBound, min(focus - lineLimit / 2, whole.upperBound - lineLimit)))
    let end = view.text.scalarStart(at: min(whole.upperBound, max(focus, start + lineLimit)))
    let cut = style.dim("…")
    return (start > whole.lowerBound ? cut : "") + view.draw(start..<end, style: style)
      + (end < whole.upperBound ? cut : "")
  }
}
