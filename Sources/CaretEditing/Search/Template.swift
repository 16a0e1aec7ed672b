import CaretText

/// What takes the place of a match. For a pattern, `$1` and `${name}` stand for its groups, and a backslash escapes.
struct Template {
  private enum Part {
    case text([UInt8])
    case group(Int)
  }

  private var parts: [Part] = []
  private let finder: Finder

  init(_ written: ArraySlice<UInt8>, for finder: Finder, lineEnding: LineEnding) throws(EditingError) {
    self.finder = finder
    var rest = lineEnding.applied(to: written)
    while finder.search.isPattern,
      let sign = rest.firstIndex(where: { $0 == UInt8(ascii: "$") || $0 == UInt8(ascii: "\\") })
    {
      let isGroup = rest[sign] == UInt8(ascii: "$")
      parts.append(.text(Array(rest[..<sign])))
      rest = rest[(sign + 1)...]
      parts.append(
        isGroup ? .group(try takeGroup(from: &rest)) : .text(try Self.unescaped(rest.popFirst(), lineEnding)))
    }
    parts.append(.text(Array(rest)))
  }

  /// For the match that the finder found last. It fails as soon as it has more than `room` bytes.
  func filled(room: Int) throws(EditingError) -> [UInt8] {
    var bytes: [UInt8] = []
    for part in parts {
      switch part {
      case .text(let text): bytes += text
      case .group(let number): bytes += finder.regex.range(ofGroup: number).map(finder.text.bytes) ?? []
      }
      guard bytes.count <= room else { throw .textTooLarge }
    }
    return bytes
  }

  /// Roughly the steps of filling it once.
  var partCount: Int { parts.count }

  private func takeGroup(from rest: inout ArraySlice<UInt8>) throws(EditingError) -> Int {
    var name = rest.prefix(1)
    var length = name.count
    if rest.first == UInt8(ascii: "{"), let close = rest.prefix(64).firstIndex(of: UInt8(ascii: "}")) {
      name = rest[rest.startIndex + 1..<close]
      length = name.count + 2
    }
    rest = rest.dropFirst(length)
    let written = String(decoding: name, as: UTF8.self)
    guard let number = Int(written) ?? finder.regex.group(named: written),
      (0...finder.regex.groupCount).contains(number)
    else { throw .badReplacement(#"has a $ that names no group of the pattern; write \$ for the sign itself"#) }
    return number
  }

  private static func unescaped(_ byte: UInt8?, _ lineEnding: LineEnding) throws(EditingError) -> [UInt8] {
    switch byte.map(Unicode.Scalar.init) {
    case "n": lineEnding.bytes
    case "t": [.tab]
    case "$": [UInt8(ascii: "$")]
    case "\\": [UInt8(ascii: "\\")]
    default: throw .badReplacement(#"may have a backslash only in \n, \t, \$ and \\"#)
    }
  }
}
