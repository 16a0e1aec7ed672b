import CaretText

/// Keeping the reader's place when the rows change and the text does not.
extension Display {
  /// A rotation comes as several messages in any order. This is what the later ones need to know of the earlier,
  /// until the user scrolls or moves the caret.
  struct Turn {
    var caretWasInSight: Bool
    /// The offset before the rows changed, which a client still reports if it has not waited for the new one.
    var topBeforeRewrap: Double?
  }

  /// A caret in sight keeps its row of the screen, and otherwise the top row's text stays on top.
  ///
  /// - Parameter anew: whether the same `wrapColumn` counts as a change, as in a rotation that happens to keep it.
  package mutating func rewrap(as wanted: RowLayout, anew: Bool, caret: Int, in text: Rope) -> [Event] {
    var next = rows
    next.tabWidth = wanted.tabWidth
    next.wrapColumn = wanted.wrapColumn
    next.breaksOnlyAtBlanks = wanted.breaksOnlyAtBlanks
    let isNew = !next.wrapsLike(rows) || (next.wrapColumn != nil && anew)
    // A pinch has its own place to keep.
    guard isNew, cell != nil, pinch == nil, let old = scroller else {
      rows = next
      return []
    }
    let wasInSight = turn?.caretWasInSight == true || isInSight(caret, in: text)
    let pins = [old.offset, old.saved].map { offset -> Pin? in
      // A text that rests at its start stays there.
      guard let offset, offset.y + old.visibleTop > 0 else { return nil }
      var pin = pin(at: offset, caret: caret, in: text)
      pin?.survives = false
      return pin
    }
    rows = next
    turn = Turn(caretWasInSight: wasInSight, topBeforeRewrap: old.offset.y)
    return whenCounted(caret: caret, in: text) {
      $0.pin = pins[0]
      $0.savedPin = pins[1]
      $0.oldInset = wasInSight ? old.inset : nil
      $0.keepsCaretInSight = wasInSight
    }
  }

  /// Whether any of the caret's row is known to be in sight.
  mutating func isInSight(_ caret: Int, in text: Rope) -> Bool {
    guard let scroller, let rect = caretRect(caret, in: text) else { return false }
    return scroller.shows(rect, at: scroller.offset)
  }
}
