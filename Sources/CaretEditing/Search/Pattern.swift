import CaretText

/// Rewrites ICU's patterns.
enum Pattern {
  /// The escapes that match one character, which may be an LF.
  private static let escapes = Set("nsvDHW".utf8)
  private static let (backslash, open, close) = (UInt8(ascii: "\\"), UInt8(ascii: "["), UInt8(ascii: "]"))

  /// The same pattern, but whatever matches an LF matches a whole CRLF, and nothing but `\r` matches half of one.
  static func takingCRLF(_ pattern: [UInt8]) -> [UInt8] {
    var (result, rest) = ([UInt8](), pattern[...])
    while let first = rest.first {
      let part = rest.prefix(length(ofFirstIn: rest))
      rest = rest.dropFirst(part.count)
      if first == open || first == .lf || (first == backslash && part.count == 2 && escapes.contains(part.last ?? 0)) {
        result += #"(?:\r\n(?<="#.utf8 + part + #")|(?!\r\n)"#.utf8 + part + ")".utf8
      } else {
        result += part
      }
    }
    return result
  }

  /// Of the quotation, escape, set or single byte that `pattern` begins with.
  private static func length(ofFirstIn pattern: ArraySlice<UInt8>) -> Int {
    if pattern.starts(with: #"\Q"#.utf8) {
      return zip(pattern, pattern.dropFirst()).enumerated().first { $1 == (backslash, UInt8(ascii: "E")) }.map {
        $0.offset + 2
      } ?? pattern.count
    }
    guard pattern.first == open else { return pattern.first == backslash ? 2 : 1 }
    // A bracket that comes first in a set is a member of it.
    var count = ["[]", "[^]"].first { pattern.starts(with: $0.utf8) }?.utf8.count ?? 1
    var depth = 1
    while depth > 0, case let rest = pattern.dropFirst(count), let next = rest.first {
      depth += next == open ? 1 : next == close ? -1 : 0
      count += next == backslash ? length(ofFirstIn: rest) : 1
    }
    return count
  }
}
