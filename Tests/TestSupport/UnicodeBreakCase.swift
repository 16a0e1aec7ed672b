import CaretText
import Foundation

/// One line of the Unicode Consortium's break tests, which Debian's `unicode-data` installs.
package struct UnicodeBreakCase: Sendable {
  package var scalars: [Unicode.Scalar] = []
  /// Byte offsets, without the one at the start.
  package var breaks: [Int] = []
  package var text: Rope { Rope(String(String.UnicodeScalarView(scalars))) }

  /// `name` is Grapheme, Word, Sentence or Line.
  package static func all(_ name: String) throws -> [UnicodeBreakCase] {
    let file = try String(contentsOfFile: "/usr/share/unicode/auxiliary/\(name)BreakTest.txt", encoding: .utf8)
    return file.split(separator: "\n").filter { !$0.hasPrefix("#") }.compactMap { line in
      var (result, offset) = (UnicodeBreakCase(), 0)
      for field in line.prefix(while: { $0 != "#" }).split(whereSeparator: \.isWhitespace).dropFirst() {
        if field == "÷" {
          result.breaks.append(offset)
        } else if let value = UInt32(field, radix: 16) {
          // UTF-8 cannot hold a lone surrogate.
          guard let scalar = Unicode.Scalar(value) else { return nil }
          result.scalars.append(scalar)
          offset += UTF8.width(scalar)
        }
      }
      return result
    }
  }
}
