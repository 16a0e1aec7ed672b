import CaretEditing
import CaretText

/// Why a call was refused. It has changed nothing.
public struct CaretError: Error, Equatable, Sendable, CustomStringConvertible {
  /// Names the argument or the limit at fault. The wording may change.
  public let description: String

  static let textTooLarge = CaretError("a text may have at most \(documentSizeLimit >> 20) MiB of UTF-8")

  init(_ description: String) { self.description = description }

  init(_ error: EditingError) {
    switch error {
    case .textTooLarge: self = .textTooLarge
    case .tooManySelections: self.init("there may be at most \(SelectionSet.limit) selections")
    case .tooManyMarks: self.init("there may be at most \(CaretEditing.Editor.markLimit) marks")
    case .tooMuchWork: self.init("the command is too much work: use a lower count, or select less")
    case .runawaySearch: self.init("the search took too many steps: use a simpler pattern")
    case .badQuery(let problem): self.init("the query \(problem)")
    case .badReplacement(let problem): self.init("the replacement \(problem)")
    }
  }
}

extension Int {
  /// Throws unless the argument of that name is in `range`.
  func check(_ name: String, isIn range: ClosedRange<Int>) throws(CaretError) {
    guard range.contains(self) else {
      throw CaretError("\(name) must be from \(range.lowerBound) to \(range.upperBound)")
    }
  }
}
