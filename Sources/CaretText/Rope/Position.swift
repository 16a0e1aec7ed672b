/// A place in a text as LSP gives it: a line, and a count of code units into that line, both from zero.
package struct Position: Hashable, Sendable {
  package var line: Int
  package var character: Int

  package init(line: Int, character: Int) {
    self.line = line
    self.character = character
  }
}

/// What a `Position` counts.
package struct PositionEncoding: Hashable, RawRepresentable, CaseIterable, Sendable {
  package enum Unit: String, Sendable {
    case utf8 = "utf-8"
    case utf16 = "utf-16"
    case utf32 = "utf-32"
  }

  package enum LineEnds: Sendable {
    /// LF, CRLF and CR, as in LSP.
    case any
    case lfAndCRLF
    /// The CR of a CRLF is the last character of its line.
    case lf
  }

  package static let utf8 = PositionEncoding(.utf8)
  package static let utf16 = PositionEncoding(.utf16)
  package static let utf32 = PositionEncoding(.utf32)
  package static let allCases = [utf8, utf16, utf32]

  package let unit: Unit
  package let lineEnds: LineEnds

  package init(_ unit: Unit, lineEnds: LineEnds = .any) {
    self.unit = unit
    self.lineEnds = lineEnds
  }

  package init?(rawValue: String) {
    guard let unit = Unit(rawValue: rawValue) else { return nil }
    self.init(unit)
  }

  package var rawValue: String { unit.rawValue }

  /// How many units a scalar of `length` UTF-8 bytes takes.
  package func units(ofScalarWithLength length: Int) -> Int {
    switch unit {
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
