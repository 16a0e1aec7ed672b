import CaretRebase

/// Whether a text still has the change that ended a hunk, though more was typed since.
///
///     kept      x = ⟦77⟧          The other side, 99, was taken.
///     closed    x = 77            The change is gone, so the hunk comes back.
///     renamed   x = 99 + 1        It is not.
extension TextChange {
  /// The ids of those hunks that must not come back in `after`.
  ///
  /// - Parameters:
  ///   - ended: hunks in `before` that an unsaved change had ended.
  ///   - arrived: what this change makes of them, and of any others.
  ///   - saved: the file's text, if `after` may have unsaved changes.
  func stillEnding(_ ended: [Hunk], arrivingAs arrived: [Hunk], saved: Rope?) -> Set<Int> {
    guard !ended.isEmpty else { return [] }
    let changed = edits.map(\.range)
    let touched = Dictionary(uniqueKeysWithValues: ended.filter { changed.touch($0.span) }.map { ($0.id, $0) })
    guard !touched.isEmpty else { return [] }
    let unsaved = saved.map { TextChange(from: after, to: $0.bytes[...]).edits.map(\.range) } ?? []
    let remaining = arrived.filter { hunk in
      guard let earlier = touched[hunk.id] else { return false }
      // An editor may also have saved the change while no daemon ran.
      return unsaved.touch(hunk.span) || (hunk.holdsOtherSide(in: after) && !earlier.holdsOtherSide(in: before))
    }
    return Set(remaining.map(\.id))
  }
}

extension Hunk {
  /// Whether the text of each piece starts or ends with its other text.
  fileprivate func holdsOtherSide(in text: Rope) -> Bool {
    pieces.allSatisfy { piece in
      let current = text.bytes(in: piece.range)
      return !piece.text.isEmpty && (current.starts(with: piece.text) || current.suffix(piece.text.count) == piece.text)
    }
  }
}
