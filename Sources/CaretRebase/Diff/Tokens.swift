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
  struct Extent {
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
    var (offset, breaks) = (first, first == 0 ? 2 : 0)
    while offset < text.count {
      let byte = text[offset]
      if byte.isWhitespace {
        offset &+= 1
        if byte == .lf || (byte == .cr && (offset == text.count || text[offset] != .lf)) { breaks &+= 1 }
        continue
      }
      let start = offset
      var hash = Self.mix(0, Folding.quote(byte))
      offset &+= 1
      if Self.isASCIILetter(byte) {
        while offset < text.count && Self.isASCIILetter(text[offset]) {
          hash = Self.mix(hash, text[offset])
          offset &+= 1
        }
      }
      if byte >= 0x80 || (offset < text.count && text[offset] >= 0x80) {
        offset = Self.endOfToken(in: text, from: start)
        hash = text[start..<offset].reduce(0, Self.mix)
      }
      ids.append(UInt32(truncatingIfNeeded: hash &>> 32))
      extents.append(Extent(start..<offset, breaksBefore: breaks, isLoneMark: byte < 0x80 && !Self.isASCIILetter(byte)))
      breaks = 0
    }
  }

  @inline(__always) private static func mix(_ hash: UInt64, _ byte: UInt8) -> UInt64 {
    (hash &+ UInt64(byte) &+ 1) &* multiplier
  }

  static var multiplier: UInt64 { 0x9E37_79B9_7F4A_7C15 }

  /// Letters, digits and `_`, by a bit for each of the 128 characters.
  @inline(__always) private static func isASCIILetter(_ byte: UInt8) -> Bool {
    let bits: UInt64 = byte < 64 ? 0x03FF_0000_0000_0000 : byte < 128 ? 0x07FF_FFFE_87FF_FFFE : 0
    return bits &>> UInt64(byte) & 1 == 1
  }

  @inline(never) private static func endOfToken(in text: ByteView, from start: Int) -> Int {
    let scalar = text.scalar(at: start)
    // Emoji and flags join by rules of their own.
    if (0x1F000..<0x20000).contains(scalar.value) { return Graphemes.boundary(in: text, after: start) }
    let isWord = CharacterClass(scalar) == .letter
    var end = start + text[start].scalarLength
    while end < text.count {
      let next = CharacterClass(text.scalar(at: end))
      guard next == .extending || (isWord && next == .letter) else { break }
      end += text[end].scalarLength
    }
    return end
  }
}
