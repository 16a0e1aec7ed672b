import CaretText

/// Some editors report whole lines, or everything from their first change to their last.
extension EditList {
  /// The same change of `text`, with each edit that `isWide` cut down to what differs.
  package func narrowed(in text: Rope, where isWide: (Edit) -> Bool) -> EditList {
    guard contains(where: isWide) else { return self }
    var result = EditList()
    for edit in self {
      guard isWide(edit) else {
        result.append(edit.range, text: edit.text)
        continue
      }
      for part in TextChange(from: Rope(text.bytes(in: edit.range)[...]), to: edit.text).edits {
        result.append(part.range.shifted(by: edit.range.lowerBound), text: part.text)
      }
    }
    return result
  }

  /// The same for each edit that rewrites a line or more.
  package func narrowingLines(of text: Rope) -> EditList {
    narrowed(in: text) {
      !$0.range.isEmpty && !$0.text.isEmpty && text.lineRange(at: $0.range.lowerBound).count <= $0.range.count
    }
  }
}
