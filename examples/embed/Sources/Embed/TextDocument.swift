import CaretKit

/// One text and its views. It hands each view's update to the others.
final class TextDocument {
  private(set) var views: [TextView] = []

  init(_ text: String) throws { views = [try TextView(Editor(text, unit: .utf16), in: self)] }

  func addView() throws -> TextView {
    views.append(try TextView(views[0].editor.newView(), in: self))
    return views[views.count - 1]
  }

  func publish(_ update: Editor.Update, from source: TextView) throws {
    for view in views where view !== source { try view.follow(update) }
  }
}
