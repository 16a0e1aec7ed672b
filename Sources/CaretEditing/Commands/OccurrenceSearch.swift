import CaretText

/// Finds exact bytes in a rope in linear time, whatever they repeat (Knuth, Morris and Pratt).
struct OccurrenceSearch {
  /// What to do after a match.
  enum Verdict {
    /// Go on; the next match may overlap this one.
    case skip
    /// Go on after its end.
    case take
    case stop
  }

  private let pattern: [UInt8]
  /// For each prefix of the pattern, the length of the longest shorter prefix that it ends with.
  private var fallback: [Int32]

  /// `pattern` must not be empty.
  init(_ pattern: [UInt8]) {
    self.pattern = pattern
    fallback = Array(repeating: 0, count: pattern.count)
    for index in pattern.indices.dropFirst() {
      fallback[index] = Int32(advance(Int(fallback[index - 1]), by: pattern[index]))
    }
  }

  func forEachMatch(in range: Range<Int>, of text: Rope, _ body: (Range<Int>) -> Verdict) {
    var offset = range.lowerBound
    var matched = 0
    while offset < range.upperBound {
      let (start, bytes) = text.chunk(at: offset)
      for byte in bytes[offset - start..<min(bytes.count, range.upperBound - start)] {
        offset += 1
        matched = advance(matched, by: byte)
        guard matched == pattern.count else { continue }
        switch body(offset - matched..<offset) {
        case .skip: matched = Int(fallback[matched - 1])
        case .take: matched = 0
        case .stop: return
        }
      }
    }
  }

  @inline(__always) private func advance(_ matched: Int, by byte: UInt8) -> Int {
    var matched = matched
    while matched > 0 && pattern[matched] != byte { matched = Int(fallback[matched - 1]) }
    return pattern[matched] == byte ? matched + 1 : 0
  }
}
