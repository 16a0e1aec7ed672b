import CaretText

/// Wrapped rows are counted when an answer first needs them. For a large text that is long work, so an owner who must
/// not be held up sets `countsInSlices`. It then calls `countRows` for as long as `hasRowsToCount`, and meanwhile only
/// tells the display of changes to the text.
extension Display {
  /// This many bytes are counted on the spot, in about a millisecond. A keystroke leaves fewer.
  private static let mostUncounted = 96 << 10
  private static let sliceLength = 32 << 10

  /// Scrolling that waits for the rows to be counted.
  struct Postponed {
    /// What holds the present offset, and the one that a dismissal would restore.
    var pin: Pin?
    var savedPin: Pin?
    /// The inset that the client knows, if the obstruction is to be applied again.
    var oldInset: Double?
    var keepsCaretInSight = false
    var reveal: Reveal.Cause?
  }

  package var hasRowsToCount: Bool { postponed != nil || isBehind }

  var isBehind: Bool { countsInSlices && index.bytesUncounted > Self.mostUncounted }

  /// Counts a slice. After the last, it does the scrolling that has waited.
  package mutating func countRows(caret: Int, in text: Rope) -> [Event] {
    index.count(bytes: Self.sliceLength)
    return resume(caret: caret, in: text)
  }

  /// Adds to the scrolling that waits, and does it all now if the rows are known well enough.
  mutating func whenCounted(caret: Int, in text: Rope, _ add: (inout Postponed) -> Void) -> [Event] {
    if cell != nil { index.use(text, rows) }
    var work = postponed ?? Postponed()
    add(&work)
    postponed = work
    return resume(caret: caret, in: text)
  }

  private mutating func resume(caret: Int, in text: Rope) -> [Event] {
    guard let work = postponed, !isBehind else { return [] }
    postponed = nil
    var events = hold(by: work.pin, saved: work.savedPin, in: text)
    if let oldInset = work.oldInset { events += applyObstruction(insetWas: oldInset, caret: caret, in: text) }
    if let cause = work.reveal { return events + reveal(caret, in: text, cause: cause) }
    guard work.keepsCaretInSight, let rect = caretRect(caret, in: text), scroller?.showsAll(of: rect) == false else {
      return events
    }
    return events + reveal(caret, in: text, cause: .layout)
  }
}
