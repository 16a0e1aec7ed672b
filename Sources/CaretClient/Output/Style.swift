/// Emphasis for a terminal, or none.
package struct Style: Sendable {
  package let isColoured: Bool

  package init(isColoured: Bool) { self.isColoured = isColoured }

  package func bold(_ text: String) -> String { wrap(text, in: "1") }
  package func dim(_ text: String) -> String { wrap(text, in: "2") }
  package func selected(_ text: String) -> String { wrap(text, in: "7") }
  package func added(_ text: String) -> String { wrap(text, in: "32") }
  package func removed(_ text: String) -> String { wrap(text, in: "31") }
  package func sign(_ text: String) -> String { wrap(text, in: "1;33") }

  /// `text` with nothing left that a terminal would obey: each control character becomes a visible one.
  package static func harmless(_ text: String) -> String { harmless(text, keeping: []) }

  /// The same, but for the scalars in `kept`.
  package static func harmless(_ text: String, keeping kept: Set<Unicode.Scalar>) -> String {
    String(String.UnicodeScalarView(text.unicodeScalars.map { kept.contains($0) ? $0 : standIn(for: $0) }))
  }

  private static func standIn(for scalar: Unicode.Scalar) -> Unicode.Scalar {
    switch scalar.value {
    case 0..<0x20: Unicode.Scalar(0x2400 + scalar.value) ?? "\u{FFFD}"
    case 0x7F: "␡"
    // The C1 controls, the line and paragraph separators, and the controls that reorder the rest of a line.
    case 0x80..<0xA0, 0x2028...0x202E, 0x2066...0x2069: "\u{FFFD}"
    default: scalar
    }
  }

  private func wrap(_ text: String, in code: String) -> String {
    isColoured && !text.isEmpty ? "\u{1B}[\(code)m\(text)\u{1B}[0m" : text
  }
}
