import CaretText

/// A text with its selections drawn in: ‸ is a caret, ⟦ an anchor and ⟧ an active end.
package struct Picture: Sendable {
  package var text: String
  /// In the order of the text.
  package var selections: [Selection]

  package init(_ drawing: String) {
    var scalars = String.UnicodeScalarView()
    var (offset, anchors, actives) = (0, [Int](), [Int]())
    selections = []
    for scalar in drawing.unicodeScalars {
      switch scalar {
      case "‸": selections.append(Selection(caret: offset))
      case "⟦": anchors.append(offset)
      case "⟧": actives.append(offset)
      default:
        scalars.append(scalar)
        offset += UTF8.width(scalar)
      }
    }
    text = String(scalars)
    selections = (selections + zip(anchors, actives).map(Selection.init)).sorted { $0.start < $1.start }
  }

  package init(_ text: Rope, _ selections: [Selection]) {
    self.text = text.string
    self.selections = selections
  }

  package var rope: Rope { Rope(text) }

  package var drawing: String {
    var bytes = Array(text.utf8)
    let marks = selections.flatMap { selection -> [(offset: Int, sign: String)] in
      if selection.isEmpty { return [(selection.active, "‸")] }
      return [(selection.anchor, "⟦"), (selection.active, "⟧")].sorted { $0.0 < $1.0 }
    }
    for mark in marks.sorted(by: { $0.offset < $1.offset }).reversed() {
      bytes.insert(contentsOf: mark.sign.utf8, at: mark.offset)
    }
    return String(utf8: bytes)
  }
}
