import CaretEditing
import CaretRebase

/// One entry of a `didChange`, measured in the text that the entries before it left.
package struct ContentChange: Sendable {
  package enum Place: Sendable {
    case whole
    case range(start: Position, end: Position)
    /// All of the `HeldLines` but so many at the start and at the end. The text is whole lines, each with an LF.
    case lines(keepFirst: Int, keepLast: Int, hasFinalLineEnd: Bool)
  }

  package var place: Place
  package var text: ArraySlice<UInt8>

  package init(_ place: Place, text: ArraySlice<UInt8>) {
    self.place = place
    self.text = text
  }

  var isWhole: Bool { if case .whole = place { true } else { false } }
}

extension Collection<ContentChange> {
  /// Of applying them to `text`. One over many lines may take away all of it, or need a diff.
  package func cost(in text: Rope) -> Int {
    reduce(0) { cost, entry in
      let isLong =
        switch entry.place {
        case .whole: true
        case .range(let start, let end): abs(end.line - start.line) > 1000
        case .lines(let first, let last, _): text.lineCount - first - last > 3
        }
      return cost + 8 * Editor.stepCost + entry.text.count + (isLong ? text.count : 0)
    }
  }
}
