import CaretText

/// Lines that one side put somewhere, as the rules for two insertions see them.
struct NewLines {
  let text: Lines
  /// Those that are not blank.
  let written: [Int]
  let fingerprints: [UInt64]

  init(_ lines: Range<Int>, of text: Lines) {
    self.text = text
    written = lines.filter { !text.isBlank($0) }
    fingerprints = written.map { text[$0].fingerprint }
  }

  /// Whether each line stands alone, as in a list of imports, keys or bullet points.
  var isFlat: Bool {
    written.enumerated().allSatisfy {
      $1 == written[0] + $0 && text.depth($1) == text.depth(written[0]) && text.nesting($1..<$1 + 1) == .zero
    }
  }

  /// What its outermost lines define: `def area(`, `width =`, `"port":`.
  var definitions: [ArraySlice<UInt8>] {
    let depth = written.lazy.map(text.depth).min()
    return written.filter { text.depth($0) == depth }.compactMap { Self.definition(text.content($0)) }
  }

  static func definition(_ line: ArraySlice<UInt8>) -> ArraySlice<UInt8>? {
    // A row of a table defines its first cell.
    if line.first == UInt8(ascii: "|") { return line.dropFirst().firstIndex(of: UInt8(ascii: "|")).map { line[...$0] } }
    guard !Comments.fills(line), let end = line.firstIndex(where: \.endsDefinedName) else { return nil }
    let words = line[..<end].split(whereSeparator: \.isWhitespace)
    // One word before a bracket is a call, or `if`.
    return words.count >= (line[end].nesting == 0 ? 1 : 2) ? line[...end] : nil
  }

  /// Whether these are `other`'s lines but for one run of them.
  func isOneDeletion(from other: NewLines) -> Bool {
    let shared = zip(fingerprints, other.fingerprints).prefix { $0 == $1 }.count
    return other.fingerprints[shared...].suffix(fingerprints.count - shared) == fingerprints[shared...]
  }

  /// Whether all of these lines are among `other`'s, in order.
  func isSubsequence(of other: NewLines) -> Bool {
    var rest = other.fingerprints[...]
    return fingerprints.allSatisfy { fingerprint in
      rest = rest.drop { $0 != fingerprint }
      return rest.popFirst() != nil
    }
  }
}

extension UInt8 {
  fileprivate var endsDefinedName: Bool {
    self == UInt8(ascii: "(") || self == UInt8(ascii: "=") || self == UInt8(ascii: ":") || self == UInt8(ascii: "{")
  }
}
