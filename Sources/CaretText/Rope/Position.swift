/// A place in a text as LSP gives it: a line, and a count of code units into that line, both from zero.
package struct Position: Hashable, Sendable {
  package var line: Int
  package var character: Int

  package init(line: Int, character: Int) {
    self.line = line
    self.character = character
  }
}

/// The code unit that `Position.character` counts.
package enum PositionEncoding: String, CaseIterable, Sendable {
  case utf8 = "utf-8"
  case utf16 = "utf-16"
  case utf32 = "utf-32"

  /// How many units a scalar of `length` UTF-8 bytes takes.
  func units(ofScalarWithLength length: Int) -> Int {
    switch self {
    case .utf8: length
    case .utf16: length == 4 ? 2 : 1
    case .utf32: 1
    }
  }
}

/// The neighbour that an offset stays with when text is inserted exactly there.
///
///     a‸b + "X"  →  .left: a‸Xb   .right: aX‸b
package enum Side: Sendable {
  case left, right
}
