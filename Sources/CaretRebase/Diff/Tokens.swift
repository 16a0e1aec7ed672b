import CaretText

/// A text cut into words and single punctuation marks. Whitespace is no token, and in scripts written without spaces
/// each letter is one.
struct Tokens {
  /// Borrowed, so tokens must not outlive the call that made them.
  let text: ByteView
  /// A hash of each token's bytes, the same for all ASCII quotes. Two tokens may share one by chance, so segments are checked against the bytes.
  private(set) var ids: [UInt32] = []
  private(set) var extents: [Extent] = []
  /// The indices of the tokens that stand for a whole equal stretch.
  private(set) var stretches: [Int] = []

  /// Where a token lies, and what comes before it.
  struct Extent: Equatable {
    private let first: UInt32
    private let packed: UInt32

    init(_ range: Range<Int>, breaksBefore: Int, isLoneMark: Bool = false) {
      first = UInt32(truncatingIfNeeded: range.lowerBound)
      packed = UInt32(truncatingIfNeeded: range.count &<< 3 | (isLoneMark ? 4 : 0) | min(breaksBefore, 2))
    }

    var start: Int { Int(first) }
    var length: Int { Int(packed &>> 3) }
    /// Whether it is one character of ASCII punctuation.
    var isLoneMark: Bool { packed & 4 != 0 }
    var end: Int { start &+ length }
    var range: Range<Int> { start..<end }
    /// How much a match of it says: more for a word than for a mark, and more for a long word than for a short one.
    var weight: Int { isLoneMark ? 2 : 4 + min(length, 12) }
    /// 0 on the line of the token before, 1 on the next line, 2 after a blank line or at the start of the text.
    var breaksBefore: Int { Int(packed & 3) }
  }

  var count: Int { ids.count }

  /// Each of `whole`, which must ascend, becomes one token that equals only its twin in the other text.
  init(_ text: ByteView, keepingWhole whole: [Range<Int>]) {
    self.text = text
    let expected = (text.count - whole.reduce(0) { $0 + $1.count }) / 3 + 16
    ids.reserveCapacity(expected)
    extents.reserveCapacity(expected)
    var done = 0
    for (number, range) in whole.enumerated() {
      cut(text.view(0..<range.lowerBound), from: done)
      stretches.append(count)
      ids.append(UInt32(truncatingIfNeeded: (number + 1) &* 0x9E37_79B1))
      extents.append(Extent(range, breaksBefore: 0))
      done = range.upperBound
    }
    cut(text, from: done)
  }

  /// The end of the text counts as a blank line.
  func breaks(before index: Int) -> Int { index < count ? extents[index].breaksBefore : 2 }

  /// A hash that is the same whatever the token's letter case, normalization or kind of quote.
  func looseID(_ index: Int) -> UInt32 {
    var hash: UInt64 = 0
    Folding.forEachScalar(of: text.view(extents[index].range)) { hash = (hash &+ UInt64($0) &+ 1) &* Self.multiplier }
    return UInt32(truncatingIfNeeded: hash &>> 32)
  }

  /// The character of a token that is one ASCII punctuation mark.
  func mark(_ index: Int) -> UInt8? { extents[index].isLoneMark ? text[extents[index].start] : nil }

  /// Whether no whitespace stands between a token and the one before it.
  func isAttached(_ index: Int) -> Bool { index > 0 && index < count && extents[index - 1].end == extents[index].start }

  /// Calls `body` with the tokens of each line that has any.
  @inline(__always) func forEachLine(_ body: (Range<Int>) -> Void) {
    var start = 0
    for index in 1..<max(1, count + 1) where breaks(before: index) > 0 {
      body(start..<index)
      start = index
    }
  }

  private mutating func cut(_ text: ByteView, from first: Int) {
    var cutter = TokenCutter(text, from: first)
    // Appending to an array costs more than cutting a token, so they are gathered first.
    withUnsafeTemporaryAllocation(of: Extent.self, capacity: 16 * TokenCutter.stride) { found in
      withUnsafeTemporaryAllocation(of: UInt32.self, capacity: found.count) { hashes in
        while !cutter.isDone {
          var count = 0
          while !cutter.isDone && count + TokenCutter.stride <= found.count {
            cutter.step {
              found.initializeElement(at: count, to: $0)
              count &+= 1
            }
          }
          for index in 0..<count { hashes.initializeElement(at: index, to: Self.id(of: found[index], in: text)) }
          extents.append(contentsOf: UnsafeBufferPointer(rebasing: found[..<count]))
          ids.append(contentsOf: UnsafeBufferPointer(rebasing: hashes[..<count]))
        }
      }
    }
  }

  /// Hashes eight bytes at a time.
  @inline(__always) private static func id(of token: Extent, in text: ByteView) -> UInt32 {
    let load = { UInt64(littleEndian: UnsafeRawBufferPointer(text).loadUnaligned(fromByteOffset: $0, as: UInt64.self)) }
    var (hash, start) = (UInt64(truncatingIfNeeded: token.length), token.start)
    while token.end &- start > 8 {
      hash = mix(hash, load(start))
      start &+= 8
    }
    var rest =
      start &+ 8 <= text.count
      ? load(start) & (.max &>> (64 &- 8 &* (token.end &- start)))
      : text[start..<token.end].reversed().reduce(0) { $0 &<< 8 | UInt64($1) }
    let folded = UInt64(Folding.quote(UInt8(truncatingIfNeeded: rest)))
    rest = token.length == 1 ? folded : rest
    return UInt32(truncatingIfNeeded: (mix(hash, rest) &* multiplier) &>> 32)
  }

  @inline(__always) private static func mix(_ hash: UInt64, _ bytes: UInt64) -> UInt64 {
    let product = ((hash &* multiplier) ^ bytes) &* multiplier
    return product ^ (product &>> 32)
  }

  static var multiplier: UInt64 { 0x9E37_79B9_7F4A_7C15 }
}
